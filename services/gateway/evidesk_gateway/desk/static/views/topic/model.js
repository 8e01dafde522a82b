import { session } from "../../core/session.js";
import { empty, external, facts, h, loading, section, table } from "../../ui/dom.js";
import { form } from "../../ui/forms.js";
import { useData } from "../../ui/hooks.js";
import { moment } from "../../ui/words.js";
import { modelStatus } from "../model-status.js";
import { changeModel, ModelOffer } from "./model-offer.js";

const LEARNING = {
  labels: "Learns from each label.",
  "finished documents": "Retrains when you finish a document.",
  nothing: "Doesn’t learn from you.",
};

/** @param {string} text */
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));

/** @param {import("./frame.js").Tab} props */
export function ModelTab({ topic }) {
  const model = useData(`/topics/${topic.id}/model`);
  const versions = useData(`/topics/${topic.id}/model/versions`)?.items;
  const models = useData("/models")?.items;
  return [
    h(ModelOffer, { topic }),
    section(
      "Your model",
      h("p.muted", "It learns from your labels in this topic, and from nobody else’s."),
      model ? h("div", drawModel(model, topic)) : loading(),
    ),
    section("Versions", versions && drawVersions(versions)),
    section("Kind of model", models && modelChoice(topic, models)),
  ];
}

/** @type {(model: Api.ModelState, topic: Api.TopicView) => Desk.Child} */
const drawModel = (model, topic) => [
  modelStatus(model, topic),
  facts(Object.entries(model.fingerprint).map(([part, name]) => `${part}: ${name.split("@")[0]}`)),
];

/** @param {Api.Version[]} versions */
function drawVersions(versions) {
  if (!versions.length) return empty("None yet. The first is made when the model has something to learn from you.");
  return table(
    ["Version", "Made", "Model", "Documents", "Evidence", "Not evidence", "Training", "MLflow"],
    versions.map((each) => [
      each.version,
      moment(each.created_at),
      each.model,
      each.documents,
      each.positives,
      each.negatives,
      `${each.training_seconds.toFixed(2)} s`,
      registration(each),
    ]),
  );
}

/**
 * A link to the version in MLflow, or why there is none.
 * @param {Api.Version} version
 */
function registration({ mlflow_url, registration, finished_document_id }) {
  if (mlflow_url) return external(mlflow_url, "Open in MLflow");
  if (registration === "owed") return "Waiting to be registered";
  if (registration === "done")
    return session.account?.admin ? "Registered; MLflow’s address isn’t set" : "Registered; only admins get the link";
  return finished_document_id
    ? "Not registered: a newer version overtook it"
    : "Not registered: only finishing a document does that";
}

/**
 * @param {Api.TopicView} topic
 * @param {Api.ModelChoice[]} models
 */
function modelChoice(topic, models) {
  const isOwner = topic.role === "owner";
  /** @param {Api.ModelChoice} choice */
  const option = ({ name, summary, learns_from, unavailable }) =>
    h(
      "label.check.option",
      h("input", {
        type: "radio",
        name: "model",
        value: name,
        defaultChecked: name === topic.model,
        disabled: !isOwner || Boolean(unavailable),
      }),
      h(
        "span",
        h("strong", name),
        ` ${summary}`,
        h("small", unavailable ? withCode(unavailable) : LEARNING[learns_from]),
      ),
    );
  return form(
    ({ model }) => changeModel(topic, model),
    h("div", { role: "radiogroup", "aria-label": "Kind of model" }, models.map(option)),
    isOwner ? h("button", "Use this model") : h("p.muted", "An owner of the topic can change this."),
  );
}
