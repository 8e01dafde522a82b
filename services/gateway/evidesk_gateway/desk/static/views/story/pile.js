import { get, list, post, put, remove } from "../../core/api.js";
import { follow } from "../../core/changes.js";
import { on } from "../../core/events.js";
import { confirm } from "../../ui/dialogs.js";
import { action, empty, facts, h, live, section, tag } from "../../ui/dom.js";
import { count } from "../../ui/words.js";
import { sourceFacts, sourceFlags } from "../source.js";
import { acceptDrops, addSourcesForm } from "../topic/add-sources.js";
import { sourceActions } from "../topic/sources.js";

/**
 * @param {Api.StoryView} story
 * @param {Desk.Visit} visit
 */
export function pileTab(story, { signal }) {
  const path = `/stories/${story.id}`;
  const mayEdit = story.role !== "viewer";
  const element = h("div", empty("Loading…"));
  const show = live(element, (sources) =>
    sources.length ? h("ul.rows", sources.map(row)) : empty("No sources yet. Each one that you add is searched for every claim."));
  const kinds = ["source", "source_details", "withdrawal", "draft", "claim", "topic_deleted"];
  const again = follow({ story_id: story.id, kinds }, load, signal);
  on("sources", again, signal);

  // Most of what can be done to a source goes through a claim's document, and so waits for the first claim.
  async function load() {
    const [sources, { topic_ids: [first] }] = await Promise.all([list(`${path}/documents`), get(path)]);
    const documents = first ? await list(`/topics/${first}/documents`) : [];
    const bySource = new Map(documents.map((document) => [document.source_id, document]));
    show(sources.reverse().map((source) => ({ ...source, document: bySource.get(source.id) })));
  }

  /** @param {Api.PileSource & Api.Summary & {document?: Api.Summary}} source */
  function row(source) {
    const { id, title, error, withdrawn, document } = source;
    return h("li",
      h(".grows",
        h("span.title", { dir: "auto" }, title),
        facts(standing(source), sourceFacts(source), sourceFlags(document ?? source)),
        error && h("p.problem", error),
        withdrawn && h("p.muted", { dir: "auto" }, withdrawn),
        source.is_draft && h("p.muted", "A text is no evidence for itself, so this counts for no claim."),
        source.undecided && h("p.caution", "This contains the draft. Is it a copy of the writer’s own words, such as a full transcript? It counts for no claim until you say."),
        mayEdit && (source.contains_draft || source.is_draft) && h(".row",
          !source.is_draft && action("It is a copy", title, () => answer(id, true)),
          (source.is_draft || source.undecided) && action("Count it as evidence", title, () => answer(id, false)),
        ),
      ),
      h(".actions", document ? sourceActions(document, mayEdit) : mayEdit && [
        error && action("Try again", title, () => post(`${path}/documents/${id}/retry`).then(again)),
        action("Remove", title, () => removeSource(source)),
      ]),
    );
  }

  const answer = (id, isDraft) => put(`${path}/documents/${id}/copy`, { is_draft: isDraft }).then(again);

  async function removeSource({ id, title }) {
    const warning = "This can’t be undone.";
    if (await confirm(`Remove “${title}”?`, warning, "Remove", { danger: true })) await remove(`${path}/documents/${id}`).then(again);
  }

  if (mayEdit) acceptDrops(path, signal);
  return [mayEdit && addSourcesForm(path), section("Sources", element)];
}

/** @param {Api.PileSource} source */
function standing({ status, progress, sentence_count, is_draft }) {
  if (status === "failed") return tag("Failed", "bad");
  if (status === "processing") return h("label", "Processing… ", h("progress", { value: progress }));
  return [is_draft && tag("Copy of the draft", "warn"), count(sentence_count, "sentence")];
}
