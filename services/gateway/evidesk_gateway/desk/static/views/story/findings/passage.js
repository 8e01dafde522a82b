// A finding's words as the draft and the source have them.

import { facts, h } from "../../../ui/dom.js";
import { count } from "../../../ui/words.js";

const FEW_CELLS = 6;
const NEAR_LETTERS = 110;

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
 * A reason about the whole sentence marks nothing, and nor does a mere doubt about the meaning.
 * @param {Api.FindingView} finding
 */
export const markedStatement = ({ text, finding, reasons }) =>
  marked(
    text,
    reasons.filter(
      ({ kind, start, end }) => end - start < [...text].length && (finding !== "unsure" || kind !== "meaning"),
    ),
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
    neighbour(
      before,
      (letters) =>
        `…${letters
          .slice(-NEAR_LETTERS)
          .join("")
          .replace(/^\S{0,20} /, "")}`,
    ),
    columns ? drawCells(passage, columns) : h("blockquote.words", { dir: "auto" }, marked(text, marks)),
    neighbour(
      after,
      (letters) =>
        `${letters
          .slice(0, NEAR_LETTERS)
          .join("")
          .replace(/ \S{0,20}$/, "")}…`,
    ),
    warning && h("p.problem", warning),
  );
}

/**
 * A wide row shows its key cells, and folds the rest, so that the marked one is never out of sight.
 * @param {Pick<Api.FindingPassage, "text" | "marks" | "key_cells">} passage
 * @param {string[]} columns
 */
export function drawCells({ text, marks, key_cells }, columns) {
  let offset = 0;
  const cells = text.split("\t").flatMap((cell, at) => {
    const [from, to] = [offset, offset + [...cell].length];
    offset = to + 1;
    const isMarked = marks.some(({ start, end, column }) =>
      column === null ? start < to && from < end : column === at,
    );
    return cell.trim() || isMarked
      ? { header: columns[at], cell, isMarked, isKey: isMarked || key_cells.includes(at) }
      : [];
  });
  const isNarrow = cells.length <= FEW_CELLS;
  const shown = cells.filter(({ isKey }, at) => isKey || isNarrow || (!key_cells.length && at < FEW_CELLS));
  const rest = cells.filter((each) => !shown.includes(each));
  /** @type {(tag: string, own: typeof cells) => Desk.Child} */
  const table = (tag, own) =>
    h(
      tag,
      h(
        "tbody",
        own.map(({ header, cell, isMarked }) =>
          h(
            "tr",
            h("th", { scope: "row", dir: "auto" }, header),
            h("td", { dir: "auto" }, isMarked ? h("mark.in-question", cell) : cell),
          ),
        ),
      ),
    );
  return [
    table("table.words", shown),
    rest.length > 0 && h("details", { key: text }, h("summary", count(rest.length, "more cell")), table("table", rest)),
  ];
}
