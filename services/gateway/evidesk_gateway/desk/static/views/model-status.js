import { post } from "../core/api.js";
import { button, h } from "../ui/dom.js";

/**
 * The model, its version and whether it is up to date. `stale` says that suggestions lag behind it.
 * @param {Omit<Partial<Api.ModelState>, "state"> & {state: Api.ModelState["state"] | "unknown", stale?: boolean}} model
 * @param {Api.TopicView} topic
 */
export function modelStatus({ model, version, state, error, notice, fingerprint, stale }, topic) {
  const [tone, standing] =
    state === "failed"
      ? ["bad", "training failed"]
      : state === "unknown"
        ? ["warn", "out of reach"]
        : state !== "ready"
          ? ["busy", "learning…"]
          : stale
            ? ["busy", "scoring…"]
            : ["good", "up to date"];
  const retry = () => post(`/topics/${topic.id}/model/retry`);
  return [
    h(`p.state.${tone}`, `${model} · version ${version} · ${standing}`),
    error && h("p.problem", error),
    notice && h("p.muted", notice),
    state === "failed" && topic.role !== "viewer" && button("Train again", retry),
    fingerprint?.vectors?.includes("not GloVe") &&
      h("p.muted", "This BiLSTM uses the sentence encoder’s token table, not GloVe, so it differs from the paper’s."),
  ];
}
