// Keeps users' text from reordering the words around it. Reports have the same rules in evidesk/text/direction.py.

const CONTROL = /[\u202a-\u202e\u2066-\u2069]/g;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// The end of a paragraph ends every control, ours too.
const PARAGRAPH = /[^\n\r\x85\u2029]+/g;
const WORD_JOINER = "\u2060";

/**
 * Blanks each direction control that has no partner. The length stays, so offsets still hold.
 * @param {string} text
 */
export const balanced = (text) => (text.search(CONTROL) < 0 ? text : text.replace(PARAGRAPH, paired));

/**
 * For a name or title within a line of ours. Left-to-right text needs nothing.
 * @param {string} text
 */
export const isolated = (text) =>
  balanced(text).replace(PARAGRAPH, (part) => (RIGHT_TO_LEFT.test(part) ? `\u2068${part}\u2069` : part));

/**
 * A line of ours with names in it, as in say`Written by ${name}`. Each is isolated.
 * @param {TemplateStringsArray} words
 * @param {...(string | number | null)} values
 */
export const say = (words, ...values) => String.raw({ raw: words }, ...values.map((value) => isolated(String(value))));

/**
 * Any string as it is shown. Messages put users' text in quotation marks, so what stands in them is isolated.
 * @param {string} text
 */
export const shown = (text) => balanced(text.replace(/“([^“”]*)”/g, (_, quoted) => `“${isolated(quoted)}”`));

/** @param {string} text */
function paired(text) {
  // The places of the open controls: an isolate, then the embeddings within it.
  const levels = [[-1]];
  const kept = new Set();
  for (const { 0: sign, index } of text.matchAll(CONTROL)) {
    const level = levels[levels.length - 1];
    if (sign === "\u202c") {
      if (level.length > 1) kept.add(level.pop()).add(index);
    } else if (sign === "\u2069") {
      if (levels.length > 1) kept.add(levels.pop()?.[0]).add(index);
    } else if (sign >= "\u2066") levels.push([index]);
    else level.push(index);
  }
  return text.replace(CONTROL, (sign, index) => (kept.has(index) ? sign : WORD_JOINER));
}
