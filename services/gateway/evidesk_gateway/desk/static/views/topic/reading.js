import { readerAddress } from "../../core/router.js";
import { say } from "../../ui/direction.js";
import { empty, facts, h, loading, section, tag } from "../../ui/dom.js";
import { useData, useEvents } from "../../ui/hooks.js";
import { count } from "../../ui/words.js";
import { TopicSearch } from "../search/topic.js";
import { sourceFlags } from "../source.js";
import { correctionsChart } from "./chart.js";
import { foundRow, matchFacts, repeatsFold, withDifferences } from "./found.js";
import { ModelOffer } from "./model-offer.js";
import { isQueued } from "./queue.js";
import { holdUp } from "./scores.js";

const BEST_SHOWN = 8;

/** @param {import("./frame.js").Tab} props */
export function ReadingTab({ topic, query }) {
  const queue = useData(`/topics/${topic.id}/queue`);
  const best = useData(`/topics/${topic.id}/best?limit=${BEST_SHOWN}`);
  const corrections = useData(`/topics/${topic.id}/corrections`);
  useEvents("outbox");
  return [
    h(ModelOffer, { topic }),
    h(TopicSearch, { topicId: topic.id, query }),
    h(
      ".halves",
      h(
        "div",
        section("Reading queue", queue ? drawQueue(topic, queue.items.filter(isQueued)) : loading()),
        section("Corrections per document", corrections && correctionsChart(corrections.items)),
      ),
      section("Best unread sentences", h("div", best && drawBest(topic, best))),
    ),
  ];
}

/**
 * @param {Api.TopicView} topic
 * @param {Api.Queued[]} items
 */
function drawQueue(topic, items) {
  const { progress } = topic;
  /** @type {(tab: string, label: string) => Desk.Child} */
  const link = (tab, label) => h("a", { href: `#/topics/${topic.id}/${tab}` }, label);
  if (items.length) return h("ol.rows", items.map(queueRow));
  if (progress.processing) return empty("The sources are being processed…");
  if (progress.documents === progress.failed)
    return empty("Nothing to read yet. ", link("sources", "Add sources"), ".");
  return empty(
    "You have been through every source. ",
    link("evidence", "Weigh the evidence"),
    ", or ",
    link("sources", "add more"),
    ".",
  );
}

/** @param {Api.Queued} source */
function queueRow(source) {
  const expected = source.expected_evidence;
  const promise = expected !== null && expected >= 0.5 ? `about ${Math.round(expected)} to find` : "little to find";
  return h(
    "li",
    { key: source.id },
    h(
      ".grows",
      h("a.title", { href: readerAddress(source.id), dir: "auto" }, source.title),
      facts(
        source.state === "reading" && tag("Started"),
        source.publisher,
        count(source.sentence_count, "sentence"),
        sourceFlags(source),
      ),
    ),
    h("span.aside", expected === null ? "not scored yet" : promise),
  );
}

/**
 * @param {Api.TopicView} topic
 * @param {Api.BestSentences} answer
 */
function drawBest(topic, answer) {
  const { items, repeats, stale, match } = answer;
  const delay = holdUp(answer);
  const isSearching = stale || topic.progress.processing > 0;
  return [
    delay,
    match === "no_match" &&
      items.length > 0 &&
      h("p.muted", "No sentence is a good match for the claim. These come nearest."),
    items.length > 0
      ? h("ol.rows", items.map(bestRow))
      : !delay && empty(isSearching ? "Scoring…" : "No unread sentence stands out."),
    repeatsFold(repeats),
    items.length > 0 &&
      topic.role !== "viewer" &&
      h("p.sift-link", h("a", { href: `#/topics/${topic.id}/sift` }, "Sift them one at a time")),
  ];
}

/** @param {Api.Best} found */
function bestRow(found) {
  const elsewhere = found.duplicates.map((other, at) =>
    h("a", { href: readerAddress(other.document_id, other.index) }, at ? other.title : say`Also in ${other.title}`),
  );
  return foundRow(found, [...matchFacts(found), ...elsewhere], withDifferences(found));
}
