import { getAll, post, put, remove } from "../../core/api.js";
import { stateOf } from "../../core/decisions.js";
import { readerAddress } from "../../core/router.js";
import { ask, confirm, inform } from "../../ui/dialogs.js";
import { action, empty, external, facts, h, loading, section, tag } from "../../ui/dom.js";
import { textarea } from "../../ui/forms.js";
import { useData, useEvents } from "../../ui/hooks.js";
import { count, STATES } from "../../ui/words.js";
import { showDetails, sourceFacts, sourceFlags } from "../source.js";
import { addSourcesForm, chooseFiles, fileForm } from "./add-sources.js";

/** @param {import("./frame.js").Tab} props */
export function SourcesTab({ topic }) {
  const mayEdit = topic.role !== "viewer";
  const rows = useData(`/topics/${topic.id}/documents`)
    ?.items.toReversed()
    .map((source) => sourceRow(source, mayEdit));
  useEvents("outbox");
  return [
    mayEdit && addSourcesForm(`/topics/${topic.id}`),
    section("Sources", !rows ? loading() : rows.length ? h("ul.rows", rows) : empty("No sources yet.")),
  ];
}

/**
 * @param {Api.Summary} source
 * @param {boolean} mayEdit
 */
function sourceRow(source, mayEdit) {
  const { id, title, status, error, url, withdrawn } = source;
  return h(
    "li",
    { key: id },
    h(
      ".grows",
      status === "ready" ? h("a.title", { href: readerAddress(id), dir: "auto" }, title) : h("span.title", title),
      facts(standing(source), sourceFacts(source), sourceFlags(source)),
      error && h("p.problem", error),
      status === "failed" && url && h("p.muted", external(url, url)),
      withdrawn && h("p.muted", { dir: "auto" }, withdrawn),
    ),
    h(".actions", sourceActions(source, mayEdit)),
  );
}

/**
 * @param {Api.Summary} source
 * @param {boolean} mayEdit
 */
export function sourceActions(source, mayEdit) {
  const { id, title, status, withdrawn } = source;
  return [
    mayEdit && recoveries(source),
    action(mayEdit ? "Edit" : "Details", title, () => showDetails(source, mayEdit)),
    mayEdit && source.older_reading && !withdrawn && action("Read again", title, () => readAgain(source)),
    source.replaces_id && status === "ready" && action("Not carried over", title, () => showLeftBehind(source)),
    mayEdit && withdrawn && action("Restore", title, () => remove(`/documents/${id}/withdraw`)),
    mayEdit && !withdrawn && status === "ready" && action("Withdraw", title, () => withdraw(source)),
    mayEdit && action("Remove", title, () => removeSource(source)),
  ];
}

/** @param {Api.Summary} source */
function standing(source) {
  const [{ status, progress, sentence_count, evidence }, state] = [source, stateOf(source)];
  if (status === "failed") return tag("Failed", "bad");
  if (status === "processing") return h("label", "Processing… ", h("progress", { value: progress }));
  const tone = state === "finished" ? "good" : "neutral";
  return [tag(STATES[state], tone), count(sentence_count, "sentence"), evidence && `${evidence} accepted`];
}

/**
 * What an editor can do about a source that failed.
 * @param {Api.Summary} source
 */
export function recoveries({ id, title, status, error }) {
  /** @param {File[]} files */
  const replace = async ([file]) => put(`/documents/${id}/original`, await fileForm(file));
  return [
    error && action("Try again", title, () => post(`/documents/${id}/retry`)),
    status === "failed" && action("Replace with a saved copy", title, () => chooseFiles(replace, false)),
  ];
}

/** @param {Api.Summary} source */
async function removeSource({ id, title }) {
  const warning =
    "Everyone’s labels and notes on it go too, for every claim that uses it, and only a line in the history is left. " +
    "This can’t be undone. To keep a cited source on record, withdraw it.";
  if (await confirm(`Remove “${title}”?`, warning, "Remove", { danger: true })) await remove(`/documents/${id}`);
}

/** @param {Api.Summary} source */
function withdraw({ id, title }) {
  const reason = textarea("Why? The report will show it.", "reason", { required: true, rows: 2, class: "short" });
  return ask(`Withdraw “${title}”?`, reason, (values) => post(`/documents/${id}/withdraw`, values), "Withdraw");
}

/** @param {Api.Summary} source */
async function readAgain({ id, title }) {
  const what =
    "An older release read this file, and may have missed or misread parts of it. " +
    "Labels move to the sentences that come out the same, and you get a list of the others.";
  if (await confirm(`Read “${title}” again?`, what, "Read again")) await post(`/documents/${id}/read-again`);
}

/** @param {Api.Summary} source */
async function showLeftBehind({ id }) {
  const { items: labels } = await getAll(`/documents/${id}/not-carried-over`);
  const rows = labels.map(({ document_id, index, text, checker, evidence, stance }) =>
    h(
      "li",
      h(
        ".grows",
        h("a", { href: readerAddress(document_id, index), dir: "auto" }, text),
        facts(checker, stance ?? (evidence ? "evidence" : "not evidence")),
      ),
    ),
  );
  return inform(
    "Labels that were not carried over",
    rows.length ? h("ul.rows", rows) : h("p", "Every label was carried over."),
  );
}
