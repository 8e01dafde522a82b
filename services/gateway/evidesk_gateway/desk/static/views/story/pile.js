import { post, put, remove } from "../../core/api.js";
import { confirm } from "../../ui/dialogs.js";
import { action, empty, facts, h, loading, section, tag } from "../../ui/dom.js";
import { useData } from "../../ui/hooks.js";
import { count } from "../../ui/words.js";
import { sourceFacts, sourceFlags } from "../source.js";
import { addSourcesForm, useDrops } from "../topic/add-sources.js";
import { sourceActions } from "../topic/sources.js";
import { MissingSources } from "../writer/missing.js";

/** @param {import("./frame.js").Tab} props */
export function PileTab({ story }) {
  const path = /** @type {const} */ (`/stories/${story.id}`);
  const mayEdit = story.role !== "viewer";
  const sources = useData(`${path}/documents`)?.items;
  // Most of what can be done to a source goes through a claim's document, and so waits for the first claim.
  const [first] = story.topic_ids;
  const documents = useData(first !== undefined && `/topics/${first}/documents`)?.items;
  const bySource = new Map(documents?.map((document) => [document.source_id, document]));
  useDrops(mayEdit && path);

  /** @param {Api.PileSource} source */
  function row(source) {
    const { id, title, error, withdrawn } = source;
    const document = bySource.get(id);
    return h(
      "li",
      { key: id },
      h(
        ".grows",
        h("span.title", { dir: "auto" }, title),
        facts(standing(source), sourceFacts(source), sourceFlags(document ?? source)),
        error && h("p.problem", error),
        withdrawn && h("p.muted", { dir: "auto" }, withdrawn),
        source.is_draft && h("p.muted", "A text is no evidence for itself, so this counts for no claim."),
        source.undecided &&
          h(
            "p.caution",
            "This contains the draft. Is it a copy of the writer’s own words, such as a full transcript? It counts for no claim until you say.",
          ),
        mayEdit &&
          (source.contains_draft || source.is_draft) &&
          h(
            ".row",
            !source.is_draft && action("It is a copy", title, () => answer(id, true)),
            (source.is_draft || source.undecided) && action("Count it as evidence", title, () => answer(id, false)),
          ),
      ),
      h(
        ".actions",
        document
          ? sourceActions(document, mayEdit)
          : mayEdit && [
              error && action("Try again", title, () => post(`${path}/documents/${id}/retry`)),
              !source.confidential &&
                action("Mark confidential", title, () =>
                  put(`${path}/documents/${id}/confidential`, { confidential: true }),
                ),
              action("Remove", title, () => removeSource(source)),
            ],
      ),
    );
  }

  /** @type {(id: number, isDraft: boolean) => unknown} */
  const answer = (id, isDraft) => put(`${path}/documents/${id}/copy`, { is_draft: isDraft });

  /** @param {Api.PileSource} source */
  async function removeSource({ id, title }) {
    const warning = "This can’t be undone.";
    if (await confirm(`Remove “${title}”?`, warning, "Remove", { danger: true }))
      await remove(`${path}/documents/${id}`);
  }

  const rows =
    !sources || (first && !documents)
      ? loading()
      : sources.length
        ? h("ul.rows", sources.toReversed().map(row))
        : empty("No sources yet. Each one that you add is searched for every claim.");
  return [mayEdit && addSourcesForm(path), h(MissingSources, { story }), section("Sources", rows)];
}

/** @param {Api.PileSource} source */
function standing({ status, progress, sentence_count, is_draft }) {
  if (status === "failed") return tag("Failed", "bad");
  if (status === "processing") return h("label", "Processing… ", h("progress", { value: progress }));
  return [is_draft && tag("Copy of the draft", "warn"), count(sentence_count, "sentence")];
}
