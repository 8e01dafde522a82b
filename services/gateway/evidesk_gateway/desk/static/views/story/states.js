// How a claim's state is put into words.

import { h } from "../../ui/dom.js";

/**
 * The name, the tone, and the name for a count.
 * @type {Record<string, string[]>}
 */
const STATES = {
  changed: ["Changed", "warn", "changed"],
  context: ["Context changed", "warn", "whose context changed"],
  no_match: ["No match", "warn", "with no match"],
  searching: ["Searching…", "quiet", "being searched"],
  unread: ["To read", "neutral", "to read"],
  no_stance: ["No stance", "neutral", "with no stance"],
  contradicted: ["Contradicted", "bad", "contradicted"],
  partly: ["Partly", "warn", "partly supported"],
  disputed: ["Disputed", "bad", "disputed"],
  supported: ["Supported", "good", "supported"],
  removed: ["Removed", "quiet", "removed"],
};

/**
 * A changed statement doesn't show the state of its earlier wording, and a verdict outranks the labels.
 * @param {Api.ChecklistItem} claim
 */
export function standingOf({ state, statement, evidence, verdict }) {
  if (statement?.change) return statement.change;
  if (verdict && !verdict.outdated) return "verdict";
  return state === "unread" && evidence > 0 ? "no_stance" : state;
}

/** @param {Api.ChecklistItem} claim */
function wordsFor(claim) {
  const [standing, rating] = [standingOf(claim), claim.verdict?.rating];
  return standing === "verdict" ? [rating, "verdict", `rated ${rating}`] : STATES[standing];
}

/** @param {Api.ChecklistItem} claim */
export function stateTag(claim) {
  const [name, tone] = wordsFor(claim);
  return h(`span.tag.${tone}`, name);
}

/** @param {Api.ChecklistItem[]} claims */
export function tally(claims) {
  /** @param {Api.ChecklistItem} claim */
  const order = (claim) => Object.keys(STATES).indexOf(standingOf(claim));
  const groups = Map.groupBy(
    claims.toSorted((one, other) => order(one) - order(other)),
    (claim) => wordsFor(claim)[2],
  );
  return [...groups].map(([counted, own]) => `${own.length} ${counted}`);
}

/** @param {NonNullable<Api.EarlierClaim["state"]>} state */
export const labelledTag = (state) => h(`span.tag.${STATES[state][1]}`, STATES[state][0]);
