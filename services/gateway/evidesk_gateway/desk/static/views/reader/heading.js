import { useClaimInBar } from "../../ui/bar.js";
import { action, facts, h } from "../../ui/dom.js";
import { useTitle } from "../../ui/hooks.js";
import { count, languageName } from "../../ui/words.js";
import { originalLink, showDetails, sourceFacts, sourceWarnings } from "../source.js";
import { recoveries } from "../topic/sources.js";

const MULTILINGUAL = ["scout"];

/** @type {(source: Api.Summary, topic: Api.TopicView) => Desk.Child} */
const languageWarning = ({ language }, { model }) =>
  language &&
  language !== "en" &&
  !MULTILINGUAL.includes(model) &&
  `This seems to be ${languageName(language)}. This topic’s model is made for English, so suggestions may be poor. Its Model tab has one for many languages.`;

/** @param {import("./reader.js").Reader} reader */
export function drawHeading({ source, topic, text, mayEdit }) {
  const hasOwnHeadline = text.sentences[0]?.kind === "heading";
  return [
    h(hasOwnHeadline ? "h1.modest" : "h1", { dir: "auto" }, source.title),
    facts(
      sourceFacts(source),
      count(source.sentence_count, "sentence"),
      originalLink(source),
      action("Details", source.title, () => showDetails(source, mayEdit)),
    ),
    [...sourceWarnings(source), languageWarning(source, topic)]
      .filter(Boolean)
      .map((warning) => h("p.warning", { dir: "auto" }, warning)),
  ];
}

/**
 * Stands in for the reader, and gives way to it when the source is ready.
 * @param {{source: Api.Summary, topic: Api.TopicView}} props
 */
export function NotReady({ source, topic }) {
  useTitle(source.title);
  useClaimInBar(topic);
  const progress = h("progress", { value: source.progress, "aria-label": "Processing" });
  const content =
    source.status === "failed"
      ? [h("p.problem", source.error), topic.role !== "viewer" && h(".actions", recoveries(source))]
      : [h("p.lede", "This source is being processed. It opens here when it is ready."), progress];
  return h(".page.column", h("h1", source.title), content);
}
