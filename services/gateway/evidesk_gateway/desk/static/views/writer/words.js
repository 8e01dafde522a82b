// A sentence's words, and changes to them. Offsets count code points, as the gateway's do.

import { h } from "../../ui/dom.js";

/** @typedef {{start: number, end: number, text: string}} Change */

const IN_A_WORD = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{M}\p{Nd}]/u;

/** @type {(text: string, start?: number, end?: number) => string} */
export const cut = (text, start, end) => [...text].slice(start, end).join("");

/** @type {(text: string, change: Change) => string} */
export const changed = (text, change) => cut(text, 0, change.start) + change.text + cut(text, change.end);

/** @type {(letters: string[], at: number) => boolean} */
const cutsWord = (letters, at) =>
  (IN_A_WORD.test(letters[at - 1] ?? "") && IN_A_WORD.test(letters[at] ?? "")) ||
  [at - 2, at - 1].some((from) => from >= 0 && /^\d[.,]\d$/.test(letters.slice(from, from + 3).join("")));

/**
 * The one stretch of whole words in which two wordings differ, or null if they don't.
 * @param {string} before
 * @param {string} after
 * @returns {Change | null}
 */
export function changeBetween(before, after) {
  if (before === after) return null;
  const [old, fresh] = [[...before], [...after]];
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (cutsWord(old, head) || cutsWord(fresh, head)) head--;
  while (tail < most - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  while (tail > 0 && (cutsWord(old, old.length - tail) || cutsWord(fresh, fresh.length - tail))) tail--;
  return { start: head, end: old.length - tail, text: cut(after, head, fresh.length - tail) };
}

/**
 * The query's sentence, with its words marked or its change shown.
 * @param {Api.QueryView} query
 */
export function queriedWords(query) {
  const { wording } = query;
  const change = query.change && changeBetween(wording, changed(wording, query.change));
  const { start, end } = change ?? query;
  const words = cut(wording, start, end);
  const middle = change
    ? [words && h("del", words), change.text && h("ins", change.text)]
    : h(words === wording ? "span" : "mark", words);
  return h("blockquote.changes", { dir: "auto" }, cut(wording, 0, start), middle, cut(wording, end));
}

/**
 * The sentence with what its last revision took out and put in.
 * @param {Api.DraftSentenceView} sentence
 */
export const revisedWords = ({ text, edits }) =>
  h(
    "blockquote.changes",
    { dir: "auto" },
    edits.map(({ start, end, was }, at) => [
      cut(text, edits[at - 1]?.end ?? 0, start),
      was && [h("del", was), start === end && " "],
      start < end && h("ins", cut(text, start, end)),
    ]),
    cut(text, edits.at(-1)?.end ?? 0),
  );
