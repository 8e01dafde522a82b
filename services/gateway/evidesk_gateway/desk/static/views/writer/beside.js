// What stands beside the selected sentence: its revision, the writer's notes, earlier checks and queries.

import { external, facts, h } from "../../ui/dom.js";
import { useData } from "../../ui/hooks.js";
import { keyButton } from "../../ui/keys.js";
import { clock } from "../../ui/words.js";
import { earlierRow } from "../search/similar.js";
import { awaitsConfirming, drawQuery, hasFix } from "./query.js";
import { revisedWords } from "./words.js";

/** @import { Stop } from "../story/stops.js" */

const KINDS = { note: "Note", comment: "Comment", link: "Link" };

/**
 * Gives each stop the queries on its sentence.
 * @param {Stop[]} stops
 * @param {Api.Queries | undefined} queries
 * @returns {Stop[]}
 */
export function withQueries(stops, queries) {
  if (!queries?.items.length || queries.draft_id !== stops[0]?.draft?.id) return stops;
  const bySentence = Map.groupBy(queries.items, (query) => query.sentence);
  return stops.map((stop) => ({ ...stop, queries: stop.sentence && bySentence.get(stop.sentence.index) }));
}

/**
 * Small signs after a sentence in the draft.
 * @param {Stop} stop
 */
export const sentenceSigns = ({ sentence, claim, queries = [] }) => [
  sentence?.annotations.some(({ kind }) => kind !== "link") && h("sup.sign", "note"),
  typeof sentence?.was === "string" && h("sup.sign", sentence.was ? "revised" : "new"),
  claim?.statement?.stood_under && h("sup.sign.asked", "moved"),
  queries
    .filter(({ state }) => state !== "dropped")
    .map((query) => h("sup.sign.asked", `Q${query.number} ${awaitsConfirming(query) ? "fixed?" : query.state}`)),
];

/** @param {{story: Api.StoryView, stop: Stop, confirmFix: () => unknown}} props */
export function BesideSentence({ story, stop, confirmFix }) {
  const { sentence, draft, claim, queries = [] } = stop;
  const mayEdit = story.role !== "viewer";
  const earlier = useData(Boolean(draft) && `/stories/${story.id}/earlier-checks`)?.items ?? [];
  const isCiting = sentence?.annotations.some(({ source_id }) => source_id);
  const sources = useData(Boolean(isCiting) && `/stories/${story.id}/documents`)?.items;
  if (!sentence) return null;

  const checks = earlier.filter((each) => each.sentence === sentence.index);
  const label = claim?.evidence ? "Fixed, on the evidence accepted" : "Fixed";
  return h(
    ".beside",
    hasFix(stop)
      ? mayEdit && h(".row", keyButton("confirmFix", label, confirmFix, { class: "primary" }))
      : sentence.was && [h("p.eyebrow", "Changed in this version"), revisedWords(sentence)],
    queries.map((each) => drawQuery(story, each, draft?.id)),
    sentence.annotations.map((note) => drawAnnotation(note, sources)),
    checks.length > 0 && [
      h("p.eyebrow", "Checked before"),
      h(
        "ul.rows",
        checks.map((each) => earlierRow(each)),
      ),
    ],
  );
}

/**
 * @param {Api.AnnotationView} annotation
 * @param {Api.PileSource[]} [sources]
 */
export function drawAnnotation({ kind, text, url, by, source_id, page, seconds }, sources) {
  const source = sources?.find(({ id }) => id === source_id);
  return h(
    ".annotation",
    h("p", { dir: "auto" }, h("b", KINDS[kind], by && [" by ", h("bdi", by)], ": "), text),
    facts(
      url && external(url, url),
      source && h("span", "In the sources as ", h("cite", source.title)),
      source && page && `p. ${page}`,
      source && seconds !== null && clock(seconds),
    ),
  );
}
