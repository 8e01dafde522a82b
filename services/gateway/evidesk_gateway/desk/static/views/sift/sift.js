// Sifting: the likeliest sentence of all the sources, in its paragraph, and one key to judge it.

import { connection } from "../../core/api.js";
import { DECISIONS } from "../../core/labels.js";
import { go, readerAddress } from "../../core/router.js";
import { button, empty, facts, h, loading, tag } from "../../ui/dom.js";
import { useEvents, useTitle } from "../../ui/hooks.js";
import { keyButton, useKeys } from "../../ui/keys.js";
import { seen } from "../../ui/sight.js";
import { speak, toast } from "../../ui/toast.js";
import { labelClass, labelName, withHeaders } from "../../ui/words.js";
import { useLayoutEffect } from "../../vendor/hooks.js";
import { useSubject } from "../failure.js";
import { matchFacts, withDifferences } from "../topic/found.js";
import { topicKeys, useTopicNews } from "../topic/frame.js";
import { holdUp } from "../topic/scores.js";
import { undoKeys, undoOffer } from "../undo.js";
import { useCandidates } from "./candidates.js";
import { curve } from "./curve.js";

/** @typedef {ReturnType<typeof useCandidates>} Candidates */

const currentElement = () => document.querySelector(".around [aria-current]");

/** @param {Desk.Visit} visit */
export function SiftPage({ id }) {
  const { data: topic, instead } = useSubject(`/topics/${id}`);
  return topic ? h(Sifting, { topic }) : instead;
}

/** @param {{topic: Api.TopicView}} props */
function Sifting({ topic }) {
  const candidates = useCandidates(topic);
  const { answer, item, sentence, labels } = candidates;
  const mayJudge = topic.role !== "viewer";

  /** @param {keyof typeof DECISIONS} name */
  const judge = (name) => () => {
    const element = document.querySelector(".sift");
    if (!sentence || !seen(currentElement())) return;
    const step = candidates.judge(DECISIONS[name]);
    if (name === "clear" && labels?.get(sentence.index)?.note)
      toast("The label and its note are cleared.", {
        offers: undoOffer(step, (...sentence) => Boolean(element?.isConnected) && candidates.returnTo(...sentence)),
      });
  };
  /** @type {import("../../ui/keys.js").Handlers} */
  const keys = {
    ...topicKeys(topic),
    nextSentence: () => sentence && candidates.moveTo(sentence.index + 1),
    previousSentence: () => sentence && candidates.moveTo(sentence.index - 1),
    nextSuggestion: candidates.skip,
    previousSuggestion: candidates.back,
    read: () => item && go(readerAddress(item.document_id, sentence?.index)),
    ...(mayJudge &&
      Object.fromEntries(
        Object.keys(DECISIONS).map((name) => [name, judge(/** @type {keyof typeof DECISIONS} */ (name))]),
      )),
    ...(mayJudge && undoKeys(topic.id, candidates.returnTo)),
  };
  useKeys(keys);
  useTitle(topic.claim);
  useTopicNews(topic, { wording: true });
  useEvents("reachable");
  useLayoutEffect(() => {
    if (sentence) speak(sentence.text);
    bringIntoView();
  }, [item?.document_id, item?.index, sentence?.index]);

  /** @type {(name: import("../../ui/keys.js").Shortcut, label: string, look?: string) => Desk.Child} */
  const command = (name, label, look) => keys[name] && keyButton(name, label, keys[name], { class: look });
  return h(
    ".page.sift",
    h(
      "section",
      { "aria-label": "Sentence to judge" },
      h(
        "header",
        h("p.eyebrow", "Sifting for ", h("a", { href: `#/topics/${topic.id}` }, "the claim")),
        h("h1.excerpt", { dir: "auto" }, topic.claim),
      ),
      mayJudge &&
        h(
          ".row.controls",
          { inert: !item },
          command("accept", "Evidence", "primary"),
          command("reject", "Not evidence"),
          command("supports", "Supports"),
          command("contradicts", "Contradicts"),
        ),
      h(
        ".actions",
        command("context", "Context", "plain"),
        command("repeats", "Repeat", "plain"),
        command("clear", "Clear", "plain"),
        command("undo", "Undo", "plain"),
      ),
      h(
        ".actions",
        command("previousSentence", "Sentence before", "plain"),
        command("nextSentence", "Sentence after", "plain"),
        command("nextSuggestion", "Skip", "plain"),
        command("previousSuggestion", "Back", "plain"),
      ),
      answer && holdUp(answer),
      h(".sifted", item ? drawItem(candidates, item) : drawPause(candidates, topic)),
    ),
    h("aside", { "aria-label": "Progress" }, answer && curve(answer)),
  );
}

/** The paragraph scrolls within the window. The sentence goes high up in it, since messages lie over its foot. */
function bringIntoView() {
  const [box, current] = [document.querySelector(".around"), currentElement()];
  if (!box || !current) return;
  const [outer, inner] = [box.getBoundingClientRect(), current.getBoundingClientRect()];
  box.scrollTop += inner.top - outer.top - Math.max(0, (outer.height - inner.height) / 4);
  current.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Candidates} candidates
 * @param {Api.Sifted} item
 */
function drawItem({ sentence: current, labels, moveTo }, item) {
  const label = current && labels?.get(current.index);
  /** @param {Api.Neighbour} sentence */
  function draw(sentence) {
    const [own, isItem] = [labels?.get(sentence.index), sentence.index === item.index];
    const mark = own && !own.outdated ? labelClass(own) : isItem ? "offered" : "near";
    const attributes = {
      "data-sentence": `${item.document_id}/${sentence.index}`,
      "aria-current": sentence === current && "true",
      onclick: () => moveTo(sentence.index),
    };
    return [h(`span.${mark}`, attributes, isItem ? withDifferences(item) : withHeaders(sentence)), " "];
  }
  /** @type {Api.Neighbour[][]} */
  const paragraphs = [];
  item.around.forEach((sentence, at) => {
    if (sentence.columns || sentence.block !== item.around[at - 1]?.block) paragraphs.push([]);
    paragraphs.at(-1)?.push(sentence);
  });
  const standing = label
    ? [labelName(label) + (label.outdated ? ", for an earlier wording" : "")]
    : current?.index === item.index
      ? matchFacts(item)
      : ["A neighbouring sentence"];
  return [
    facts(
      h("a", { href: readerAddress(item.document_id, current?.index), dir: "auto" }, item.title),
      item.page && `p. ${item.page}`,
      standing,
    ),
    current?.warning && h("p.muted", tag("Check", "warn"), " ", current.warning),
    label?.note && h("p.note.excerpt", { dir: "auto" }, label.note),
    h(
      ".around",
      { tabindex: 0, role: "group", "aria-label": "Its paragraph" },
      paragraphs.map((sentences) => h("p", { dir: "auto" }, sentences.map(draw))),
    ),
  ];
}

/**
 * It says only what is so, and never that there is nothing left to find.
 * @param {Candidates} candidates
 * @param {Api.TopicView} topic
 */
function drawPause({ answer, hasSkipped, unskip }, topic) {
  /** @type {(tab: string, label: string) => Desk.Child} */
  const link = (tab, label) => h("a", { href: `#/topics/${topic.id}/${tab}` }, label);
  if (answer?.untrained) return null;
  if (hasSkipped) return empty("You skipped some sentences. ", button("Go back to them", unskip, { class: "plain" }));
  if (!connection.reachable) return empty("The next sentences will come when the connection is back.");
  if (!answer) return loading();
  if (answer.stale || answer.items.length) return empty("Finding the next sentences…");
  if (!answer.sentences) return empty("No source is ready to sift yet. ", link("sources", "See the sources"), ".");
  if (answer.notice) return null;
  return empty(
    "Each sentence here has your label, or is in a source that you have closed. Other sources may hold more: ",
    link("sources", "add some"),
    ", or ",
    link("evidence", "weigh the evidence"),
    ".",
  );
}
