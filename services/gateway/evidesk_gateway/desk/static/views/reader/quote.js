// Choosing the part of a sentence, or the cell of a row, that is quoted.

import { dialog } from "../../ui/dialogs.js";
import { button, h } from "../../ui/dom.js";
import { isInSight } from "../../ui/sight.js";
import { useLayoutEffect, useRef, useState } from "../../vendor/hooks.js";
import { labelSentence } from "./labelling.js";
import { length, selectedIn, slice } from "./parts.js";

/**
 * @import { Reader } from "./reader.js"
 * @typedef {Api.Span & {word: string, header?: string}} Piece
 */

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const FIGURE_OR_REST = /[-−+<>$€£¥]*\p{Nd}+(?:[.,]\p{Nd}+)*[%％]?|./gsu;

/**
 * Where words have no spaces, a figure with its sign is one word, and the browser finds the others.
 * @param {string} run
 */
function unspacedWords(run) {
  const starts = new Set(
    [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(run)].map(({ index }) => index),
  );
  const words = [];
  for (const { 0: piece, index } of run.matchAll(FIGURE_OR_REST)) {
    if (starts.has(index)) words.push(piece);
    else words[words.length - 1] += piece;
  }
  return words;
}

/**
 * The cells of a row, or else the words. A quote never cuts one, since "2%" out of "12%" says something else.
 * @param {Api.SentenceView} sentence
 */
function piecesOf({ text, columns }) {
  const runs = columns ? text.split(/(\t)/) : text.split(/([^\S\u00a0\u202f\u2009]+)/);
  let end = 0;
  return runs
    .flatMap((run, at) =>
      (!columns && UNSPACED.test(run) ? unspacedWords(run) : [run]).map((word) => ({
        word,
        header: columns?.[at / 2],
      })),
    )
    .map((piece) => ({ ...piece, start: end, end: (end += length(piece.word)) }))
    .filter(({ word }) => word.trim());
}

/**
 * The first and last of the pieces that a span touches.
 * @param {Piece[]} pieces
 * @param {Api.Span | null | undefined} span
 */
function touched(pieces, span) {
  /** @param {Piece} piece */
  const touches = ({ start, end }) => span && start < span.end && span.start < end;
  return pieces.some(touches) ? [pieces.findIndex(touches), pieces.findLastIndex(touches)] : undefined;
}

/**
 * Quotes what is selected in the current sentence, or else asks which part.
 * @param {Reader} reader
 */
export async function chooseQuote(reader) {
  const { text, cursor, labels } = reader;
  const sentence = text.sentences[cursor.index];
  const { index, start: offset, columns } = sentence;
  const [pieces, label] = [piecesOf(sentence), labels.get(index)];
  const current = touched(pieces, label?.quote && { start: label.quote.start - offset, end: label.quote.end - offset });
  const selected = isInSight(text.node(index)) ? selectedIn(text.node(index)) : undefined;
  /** @type {number[] | undefined} */
  const chosen =
    touched(pieces, selected) ??
    (await dialog(columns ? "Quote one cell" : "Quote a part", (close) =>
      h(Pieces, { pieces, isRow: columns !== null, current, close }),
    ));
  getSelection()?.removeAllRanges();
  if (!chosen) return;
  const isWhole = chosen[0] === 0 && chosen[1] === pieces.length - 1;
  const [start, end] = [pieces[chosen[0]].start, pieces[chosen[1]].end];
  const words = slice(sentence.text, start, end);
  const quote = {
    start: offset + start,
    end: offset + start + length(columns ? words : words.replace(/(?<=.)[,;:，、]$/u, "")),
  };
  const isRejected = label && !label.evidence && !label.context && !label.repeats;
  labelSentence(reader, index, { quote: isWhole ? null : quote, ...(isRejected && { evidence: true }) });
}

/**
 * Closes with the first and last piece. Arrows move and Shift extends; with a pointer, one click sets each end.
 * @param {{pieces: Piece[], isRow: boolean, current?: number[], close: (ends?: number[]) => void}} props
 */
function Pieces({ pieces, isRow, current, close }) {
  const [picked, setPicked] = useState(current);
  const [problem, setProblem] = useState("");
  const isHalfChosen = useRef(false);
  const [anchor, head] = picked ?? [0, 0];
  const ends = [Math.min(anchor, head), Math.max(anchor, head)];
  useLayoutEffect(() => document.getElementById(`piece-${head}`)?.scrollIntoView({ block: "nearest" }), [head]);

  const save = () =>
    picked ? close(ends) : setProblem(isRow ? "Pick the cell to quote." : "Pick the words to quote.");
  /** @type {(at: number, extend: boolean) => void} */
  const moveTo = (at, extend) => {
    const to = Math.max(0, Math.min(pieces.length - 1, at));
    setPicked([extend && !isRow ? anchor : to, to]);
    setProblem("");
  };

  /** @type {(at: number, event: MouseEvent) => void} */
  const click = (at, { shiftKey }) => {
    moveTo(at, shiftKey || isHalfChosen.current);
    isHalfChosen.current = !isHalfChosen.current && !shiftKey;
  };

  /** @param {KeyboardEvent & {currentTarget: Element}} event */
  function onkeydown(event) {
    const forwards = event.currentTarget.matches(":dir(rtl)") ? -1 : 1;
    /** @type {Record<string, number | undefined>} */
    const to = {
      ArrowRight: head + forwards,
      ArrowLeft: head - forwards,
      j: head + 1,
      k: head - 1,
      " ": head,
      Home: 0,
      End: pieces.length,
    };
    const at = to[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (at === undefined && event.key !== "Enter") return;
    event.preventDefault();
    if (at === undefined) save();
    else moveTo(at, event.shiftKey);
  }

  const options = pieces.map(({ word, header, start }, at) => [
    at > 0 && start > pieces[at - 1].end && " ",
    h(
      "span",
      {
        role: "option",
        id: `piece-${at}`,
        class: at === head && "head",
        "aria-selected": String(Boolean(picked) && ends[0] <= at && at <= ends[1]),
        onclick: (event) => click(at, event),
      },
      header && h("small", header),
      word,
    ),
  ]);
  return [
    h(
      isRow ? ".pieces.cells" : ".pieces",
      {
        role: "listbox",
        tabindex: 0,
        autofocus: true,
        dir: "auto",
        onkeydown,
        "aria-activedescendant": `piece-${head}`,
        "aria-label": isRow ? "Cells" : "Words",
        "aria-multiselectable": String(!isRow),
        "aria-orientation": "horizontal",
      },
      options,
    ),
    h(
      "p.muted",
      isRow
        ? "Click a cell, or use ← and →. "
        : "Click the first word and the last, or use ← and → with Shift to extend. ",
      "Enter saves.",
    ),
    h("p.problem", { role: "alert" }, problem),
    h(
      ".buttons",
      button("Cancel", () => close()),
      current && button(isRow ? "Whole row" : "Whole sentence", () => close([0, pieces.length - 1])),
      button("Quote", save, { class: "primary" }),
    ),
  ];
}
