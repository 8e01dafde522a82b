// How a sentence stands. A decision always comes before a suggestion.

import { isKept } from "../../core/labels.js";
import { labelClass, labelName } from "../../ui/words.js";

/**
 * @import { Reader } from "./reader.js"
 * @typedef {Omit<Desk.Label, "note"> & {note?: string | null, checker?: string, left?: boolean}} ShownLabel
 */

const STRENGTHS = ["Not suggested", "Weak match", "Possible match", "Strong match"];
const RANKS = { weak: 1, possible: 2, strong: 3 };
const HINTS = { supports: "may support", contradicts: "may contradict" };

/**
 * Finishing a document decides against all that isn't marked in it.
 * @type {(reader: Reader, index: number) => boolean}
 */
const isOpen = ({ labels, state, team }, index) => !team.isShown && !labels.has(index) && state !== "finished";

/**
 * 0 for a sentence that isn't an open suggestion, else 1 to 3.
 * @type {(reader: Reader, index: number) => number}
 */
export const openStrength = (reader, index) => {
  const suggestion = reader.suggestions.sentences.get(index);
  return suggestion?.suggested && isOpen(reader, index) ? RANKS[suggestion.strength] : 0;
};

/** @param {Reader} reader */
export const undecided = (reader) =>
  [...reader.suggestions.sentences.keys()].filter((index) => reader.text.node(index) && openStrength(reader, index));

/** @type {(reader: Reader, index: number) => boolean} */
const isEcho = (reader, index) => Boolean(reader.suggestions.sentences.get(index)?.repeats) && isOpen(reader, index);

/** @param {Reader} reader */
export const repeats = (reader) => [...reader.suggestions.sentences.keys()].filter((index) => isEcho(reader, index));

/**
 * The labels that are shown on a sentence: the checker's own, and the team's if they are on.
 * @type {(reader: Reader, index: number) => ShownLabel[]}
 */
export const labelsAt = ({ labels, team }, index) =>
  [labels.get(index) ?? [], (team.isShown && team.marks.get(index)) || []].flat();

/** @type {(reader: Reader, index: number) => boolean} */
const hasOpenComment = ({ team }, index) => team.comments.get(index)?.some((comment) => !comment.resolved) ?? false;

/**
 * Where a reviewer has something to look at.
 * @param {Reader} reader
 */
export const teamStops = (reader) =>
  [...reader.text.sentences.keys()].filter(
    (index) => labelsAt(reader, index).some(isKept) || hasOpenComment(reader, index),
  );

/**
 * Accepting with no stance agrees with either stance.
 * @param {ShownLabel[]} labels
 */
function agreedClass(labels) {
  const classes = new Set(labels.map(labelClass));
  if (classes.has("supports") || classes.has("contradicts")) classes.delete("accepted");
  const [first] = classes;
  if (classes.size === 1) return first;
  return labels.some((label) => label.evidence) ? "disputed" : labelClass(labels.find(isKept) ?? labels[0]);
}

/**
 * The sentence's CSS classes, the chief one first.
 * @type {(reader: Reader, index: number) => string}
 */
export function markOf(reader, index) {
  const [labels, strength] = [labelsAt(reader, index), openStrength(reader, index)];
  return [
    labels.length > 0 && agreedClass(labels),
    strength && `suggested strength-${strength}`,
    isEcho(reader, index) && "echo",
    labels.length > 0 && labels.filter(isKept).every((label) => label.quote) && labels.some(isKept) && "in-part",
    labels.some((label) => label.outdated) && "outdated",
    hasOpenComment(reader, index) ? "commented" : reader.labels.get(index)?.note && "noted",
    reader.unsaved.has(index) && "unsaved",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * The sentences that may have a mark. A long document has far more that don't.
 * @param {Reader} reader
 */
const markable = ({ text, labels, unsaved, suggestions, team }) =>
  text.sentences.filter(({ index }) =>
    [labels, unsaved, suggestions.sentences, team.marks, team.comments].some((each) => each.has(index)),
  );

/**
 * Each sentence's CSS classes.
 * @param {Reader} reader
 */
export function marksOf(reader) {
  const marks = reader.text.sentences.map(() => "");
  for (const { index } of markable(reader)) marks[index] = markOf(reader, index);
  return marks;
}

/**
 * The stance that the model suggests. It is only ever shown.
 * @type {(reader: Reader, index: number) => Desk.Stance | null}
 */
export const hintAt = (reader, index) =>
  (openStrength(reader, index) && reader.suggestions.sentences.get(index)?.stance) || null;

/** @type {(reader: Reader, index: number) => string} */
export function describe(reader, index) {
  const [labels, suggestion, hint] = [
    labelsAt(reader, index),
    reader.suggestions.sentences.get(index),
    hintAt(reader, index),
  ];
  if (labels.length > 0) {
    const agreed = agreedClass(labels);
    return agreed === "disputed"
      ? "Checkers disagree"
      : labelName(labels.find((label) => labelClass(label) === agreed));
  }
  if (reader.team.isShown) return "Not marked";
  if (reader.state === "finished") return "Not evidence";
  if (!reader.suggestions.scores) return "Not scored yet";
  if (suggestion?.repeats) return "Repeats the claim";
  return STRENGTHS[openStrength(reader, index)] + (hint ? ` · ${HINTS[hint]}` : "");
}

/**
 * The parts of sentences to highlight, in code points of each sentence's own text.
 * @param {Reader} reader
 */
export function partsOf(reader) {
  /** @type {Record<string, (Api.Span & {index: number})[]>} */
  const parts = { quoted: [], differs: [] };
  for (const { index, start } of markable(reader)) {
    for (const { quote } of labelsAt(reader, index)) {
      if (quote) parts.quoted.push({ index, start: quote.start - start, end: quote.end - start });
    }
    for (const difference of differencesAt(reader, index)) parts.differs.push({ ...difference, index });
  }
  return parts;
}

/** @type {(reader: Reader, index: number) => Api.Suggestion["differences"]} */
export const differencesAt = ({ suggestions }, index) => suggestions.sentences.get(index)?.differences ?? [];
