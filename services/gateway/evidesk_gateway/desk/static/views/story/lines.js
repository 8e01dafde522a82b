// The draft, one sentence a line, with its finding or its claim's state in the margin.

import { h, tag } from "../../ui/dom.js";
import { useMemo } from "../../vendor/hooks.js";
import { sentenceSigns } from "../writer/beside.js";
import { markedStatement } from "./findings/passage.js";
import { findingMark, isOpen } from "./findings/standing.js";
import { stateTag } from "./states.js";

/** @import { Stop } from "./stops.js" */

/** @param {{stops: Stop[], current?: Stop, select: (stop: Stop) => void}} props */
export function Lines({ stops, current, select }) {
  const bySentence = useMemo(() => Map.groupBy(stops, (stop) => stop.sentence), [stops]);
  const loose = bySentence.get(undefined) ?? [];
  /** @param {{target: Element}} event */
  function onclick({ target }) {
    const key = (
      target.closest("[data-stop]") ?? target.closest(".sentence")?.querySelector("[data-stop]")
    )?.getAttribute("data-stop");
    const stop = stops.find((each) => each.key === key);
    if (stop) select(stop);
  }
  return h(
    ".lines",
    { role: "group", "aria-label": "Draft and claims", onclick },
    [...bySentence].map(
      ([sentence, own]) => sentence && h(Sentence, { sentence, own, current: own.find((stop) => stop === current) }),
    ),
    loose.length > 0 &&
      h(
        "div",
        h("h2", loose[0].draft ? "Claims that are not in the draft" : "Claims"),
        loose.map((stop) => claimLine(stop, current)),
      ),
  );
}

/**
 * Drawn again only when it changes, so that moving through a long draft stays quick.
 * @param {{sentence: Api.DraftSentenceView, own: Stop[], current?: Stop}} props
 */
const Sentence = ({ sentence, own, current }) => useMemo(() => drawSentence(sentence, own, current), [own, current]);

/** @type {(stop: Stop | null, current: Stop | undefined, kind: string, margin: Desk.Child, text: Desk.Child) => Desk.Child} */
const line = (stop, current, kind, margin, text) =>
  h(
    `.line${kind}`,
    {
      "data-stop": stop?.key,
      tabindex: stop && (stop === current ? 0 : -1),
      "aria-current": stop === current && "true",
    },
    h("span.margin", margin),
    h("p", { dir: "auto" }, h("span.words", text)),
  );

/** @type {(stop: Stop, current?: Stop) => Desk.Child} */
const claimLine = (stop, current) =>
  stop.claim && line(stop, current, ".reworded", stateTag(stop.claim), stop.claim.claim);

/**
 * @param {Api.DraftSentenceView} sentence
 * @param {Stop[]} own
 * @param {Stop} [current]
 */
function drawSentence(sentence, own, current) {
  const { index, text, speaker, cues, warning } = sentence;
  const [first] = own;
  const [{ claim, finding }, previous] = [first, first.draft?.sentences[index - 1]];
  const kind = sentence.kind === "heading" ? ".heading" : "";
  const words = [
    sentence.label && `${sentence.label} `,
    speaker && speaker !== previous?.speaker && !text.startsWith(speaker) && h("b.speaker", `${speaker}: `),
    finding && own.some(isOpen)
      ? h("span", { "data-finding": finding.finding }, markedStatement(finding))
      : h(!claim && !finding?.finding && cues.length ? "span.offered" : "span", text),
    sentenceSigns(first),
    warning && [" ", tag(warning, "warn")],
  ];
  const isOneLine = !claim || (own.length === 1 && [text, claim.statement?.wording].includes(claim.claim));
  const mark = findingMark(own);
  const margin = claim ? [stateTag(claim), mark] : (mark ?? (cues.length > 0 && h("span.cue", `${cues[0]}?`)));
  return h(
    sentence.block === previous?.block ? ".sentence" : ".sentence.opens",
    isOneLine
      ? line(first, current, kind, margin, words)
      : [line(null, current, kind, mark, words), own.map((stop) => claimLine(stop, current))],
  );
}
