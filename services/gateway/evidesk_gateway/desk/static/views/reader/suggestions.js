import { patch } from "../../core/api.js";
import { reread } from "../../core/store.js";
import { useData, useResource } from "../../ui/hooks.js";
import { useMemo, useState } from "../../vendor/hooks.js";

export const LEVELS = { fewest: -2, most: 2 };

/**
 * The model's scores for one document, and the model's state.
 * @param {number} documentId
 * @param {Api.TopicView} topic
 */
export function useSuggestions(documentId, topic) {
  const { data: answer, error } = useResource(`/documents/${documentId}/suggestions?marked=true`, { copy: true });
  // Asking for the model's state hurries the trainer, so it is asked only while the scores are behind.
  const training = useData(Boolean(answer?.stale) && `/topics/${topic.id}/model`);
  const [chosen, setChosen] = useState(/** @type {{level: number} | null} */ (null));
  const scores = answer?.scored ? answer : undefined;
  /** @type {Api.ModelState["state"] | "unknown"} */
  const state = error ? "unknown" : (training?.state ?? "ready");

  return {
    answer,
    /** Undefined before any scores. */
    scores,
    /** By index. A sentence that is missing is neither suggested nor a repeat. */
    sentences: useMemo(() => new Map(scores?.sentences.map((each) => [each.index, each])), [scores]),
    /** A model that learns only from finished documents has nothing to find before the first. */
    isSearching: !answer?.untrained && (!scores || scores.match === "searching"),
    model: { ...training, model: topic.model, version: answer?.version ?? 0, state, stale: answer?.stale ?? true },
    level: chosen?.level ?? topic.suggestion_level,
    /** @param {number} wanted */
    async setLevel(wanted) {
      const own = { level: Math.max(LEVELS.fewest, Math.min(LEVELS.most, wanted)) };
      setChosen(own);
      try {
        await patch(`/topics/${topic.id}/me`, { suggestion_level: own.level });
        await reread(`/topics/${topic.id}`);
      } finally {
        setChosen((latest) => (latest === own ? null : latest));
      }
    },
  };
}
