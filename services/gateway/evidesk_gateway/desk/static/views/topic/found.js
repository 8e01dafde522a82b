import { readerAddress } from "../../core/router.js";
import { facts, h, tag } from "../../ui/dom.js";
import { withHeaders } from "../../ui/words.js";

const STRENGTHS = { strong: "Strong match", possible: "Possible match", weak: "Weak match" };
const HINTS = { supports: "may support", contradicts: "may contradict" };

/**
 * A sentence from somewhere in the topic, which opens at its place.
 * @param {Api.Found} found
 * @param {Desk.Child} extra
 * @param {Desk.Child} [text]
 * @param {string} [href]
 */
export const foundRow = (
  found,
  extra,
  text = withHeaders(found),
  href = readerAddress(found.document_id, found.index),
) =>
  h(
    "li",
    { key: `${found.document_id}/${found.index}` },
    h(
      ".grows",
      h("a.found", { href, dir: "auto" }, text),
      facts(found.title, found.page && `p. ${found.page}`, extra),
      found.warning && h("p.muted", tag("Check", "warn"), " ", found.warning),
    ),
  );

/**
 * What the model makes of a sentence, in words.
 * @param {Api.Best} found
 */
export const matchFacts = ({ suggested, strength, repeats, stance, differences }) => [
  repeats ? "Repeats the claim" : suggested ? STRENGTHS[strength] : "Not suggested",
  stance && HINTS[stance],
  ...differences.map(({ kind, claim }) => (claim ? `the claim says “${claim}”` : `differs in a ${kind}`)),
];

/**
 * Sentences that only repeat the claim, folded away.
 * @param {Api.Best[]} repeats
 */
export const repeatsFold = (repeats) =>
  repeats.length > 0 &&
  h(
    "details.repeats",
    h("summary", "Repeats the claim"),
    h(
      "ol.rows",
      repeats.map((found) => foundRow(found, matchFacts(found), withDifferences(found))),
    ),
  );

/**
 * The sentence, marked where it differs from the claim.
 * @param {Pick<Api.Best, "text" | "columns" | "differences">} found
 */
export function withDifferences(found) {
  if (found.columns) return withHeaders(found);
  const letters = [...found.text];
  const parts = [];
  let done = 0;
  for (const { start, end } of found.differences.toSorted((one, other) => one.start - other.start)) {
    if (start < done || start === end) continue;
    parts.push(letters.slice(done, start).join(""), h("mark.differs", letters.slice(start, end).join("")));
    done = end;
  }
  return [...parts, letters.slice(done).join("")];
}
