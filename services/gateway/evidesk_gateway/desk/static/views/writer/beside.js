// What stands beside the selected sentence: its revision, the writer's notes, earlier checks and queries.

import { external, facts, h } from "../../ui/dom.js";
import { useData } from "../../ui/hooks.js";
import { keyButton, useKeys } from "../../ui/keys.js";
import { seen } from "../../ui/sight.js";
import { toast } from "../../ui/toast.js";
import { clock } from "../../ui/words.js";
import { useLayoutEffect, useRef } from "../../vendor/hooks.js";
import { earlierRow } from "../search/similar.js";
import { askWriter } from "./ask.js";
import { awaitsConfirming, drawQuery, isUnsettled, settle } from "./query.js";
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
export const sentenceSigns = ({ sentence, queries = [] }) => [
  sentence?.annotations.some(({ kind }) => kind !== "link") && h("sup.sign", "note"),
  typeof sentence?.was === "string" && h("sup.sign", sentence.was ? "revised" : "new"),
  queries
    .filter(({ state }) => state !== "dropped")
    .map((query) => h("sup.sign.asked", `Q${query.number} ${awaitsConfirming(query) ? "fixed?" : query.state}`)),
];

/** @param {{story: Api.StoryView, stop: Stop, stops: Stop[], select: (stop?: Stop) => void}} props */
export function BesideSentence({ story, stop, stops, select }) {
  const { sentence, draft, queries = [] } = stop;
  const mayEdit = story.role !== "viewer";
  const earlier = useData(Boolean(draft) && `/stories/${story.id}/earlier-checks`)?.items ?? [];
  const isCiting = sentence?.annotations.some(({ source_id }) => source_id);
  const sources = useData(Boolean(isCiting) && `/stories/${story.id}/documents`)?.items;
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const asked = new URLSearchParams(location.hash.split("?")[1]).get("sentence");
    if (asked) select(stops.find((each) => each.sentence?.index === Number(asked)));
  }, []);

  /** @param {(query: Api.QueryView) => boolean} wanted */
  function following(wanted) {
    const at = stops.indexOf(stop);
    const others = [...stops.slice(at), ...stops.slice(0, at)].filter((each) => each.sentence !== sentence);
    return others.find((each) => each.queries?.some(wanted));
  }
  const query = () => (sentence ? askWriter(story.id, stop) : toast("This claim is on no sentence of the draft."));
  const fix = queries.find(awaitsConfirming);
  async function confirmFix() {
    if (!fix) return toast("This sentence has no fix to confirm. V goes to the next query.");
    if (!seen(box.current?.querySelector(`[aria-label="Query ${fix.number}"] .changes`))) return;
    select(following(awaitsConfirming));
    await settle(story.id, fix, "fixed", draft?.id);
    toast(`Query ${fix.number} is fixed.`);
  }
  function nextQuery() {
    const next = following(isUnsettled);
    return next ? select(next) : toast("No other sentence has an open query.");
  }
  useKeys({ nextQuery, ...(mayEdit && { query, confirmFix }) });
  if (!sentence) return null;

  const checks = earlier.filter((each) => each.sentence === sentence.index);
  return h(
    ".beside",
    { ref: box },
    sentence.was && !fix && [h("p.eyebrow", "Changed in this version"), revisedWords(sentence)],
    queries.map((each) => drawQuery(story, each, draft?.id)),
    mayEdit &&
      h(
        ".row",
        fix && keyButton("confirmFix", "Fixed, on the evidence accepted", confirmFix, { class: "primary" }),
        keyButton("query", "Query the writer", query),
      ),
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
