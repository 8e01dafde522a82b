// A finding's words as the draft and the source have them.

import { facts, h } from "../../../ui/dom.js";
import { count } from "../../../ui/words.js";

const MOST_CELLS = 24;
const NEAR_LETTERS = 150;

/**
 * The text with these stretches marked. They count code points, and may overlap.
 * @param {string} text
 * @param {{start: number, end: number}[]} spans
 */
export function marked(text, spans) {
  const letters = [...text];
  const edges = [...new Set([0, letters.length, ...spans.flatMap(({ start, end }) => [start, end])])]
    .filter((edge) => edge >= 0 && edge <= letters.length)
    .sort((one, other) => one - other);
  return edges.slice(1).map((to, at) => {
    const part = letters.slice(edges[at], to).join("");
    return spans.some(({ start, end }) => start < to && to <= end) ? h("mark.in-question", part) : part;
  });
}

/**
 * A reason about the whole sentence marks nothing.
 * @param {Api.FindingView} finding
 */
export const markedStatement = ({ text, reasons }) =>
  marked(
    text,
    reasons.filter(({ start, end }) => end - start < [...text].length),
  );

/** @param {Api.FindingPassage} passage */
export function drawPassage(passage) {
  const { title, page, speaker, text, columns, marks, before, after, warning } = passage;
  /** @type {(near: Api.NearSentence | null, shorten: (letters: string[]) => string) => Desk.Child} */
  const neighbour = (near, shorten) =>
    near &&
    h(
      "p.near",
      { dir: "auto" },
      near.speaker && near.speaker !== speaker && !near.text.startsWith(near.speaker) && h("b", `${near.speaker}: `),
      [...near.text].length > NEAR_LETTERS ? shorten([...near.text]) : near.text,
    );
  return h(
    "figure.source-words",
    h("figcaption", facts(speaker && h("b", speaker), title, page && `p. ${page}`)),
    neighbour(before, (letters) => `…${letters.slice(-NEAR_LETTERS).join("")}`),
    columns ? drawRow(passage, columns) : h("blockquote.words", { dir: "auto" }, marked(text, marks)),
    neighbour(after, (letters) => `${letters.slice(0, NEAR_LETTERS).join("")}…`),
    warning && h("p.problem", warning),
  );
}

/**
 * Its cells wrap, so that the marked one is never out of sight.
 * @param {Api.FindingPassage} passage
 * @param {string[]} columns
 */
function drawRow({ text, marks }, columns) {
  let offset = 0;
  const cells = text.split("\t").flatMap((cell, at) => {
    const [from, to] = [offset, offset + [...cell].length];
    offset = to + 1;
    const isMarked = marks.some(({ start, end, column }) =>
      column === null ? start < to && from < end : column === at,
    );
    return cell.trim() || isMarked ? { header: columns[at], cell, isMarked } : [];
  });
  const shown = cells.filter(({ isMarked }, at) => isMarked || at < MOST_CELLS);
  return [
    h(
      "table.words",
      h(
        "tbody",
        shown.map(({ header, cell, isMarked }) =>
          h(
            "tr",
            h("th", { scope: "row", dir: "auto" }, header),
            h("td", { dir: "auto" }, isMarked ? h("mark.in-question", cell) : cell),
          ),
        ),
      ),
    ),
    cells.length > shown.length && h("p.muted", `And ${count(cells.length - shown.length, "more cell")}.`),
  ];
}
