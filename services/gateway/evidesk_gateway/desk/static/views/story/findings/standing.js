// Which findings still need a person, and how they are put into words.

import { h } from "../../../ui/dom.js";
import { hasFix } from "../../writer/query.js";
import { standingOf } from "../states.js";

/** @import { Stop } from "../stops.js" */

/** In the margin, above its passages, and for a count. The question mark sets a model's view apart from a decision. */
export const WORDS = {
  differs: ["differs?", "The sources seem to say otherwise", "may differ"],
  not_found: ["not found?", "No source seems to say this", "not found"],
  unsure: ["unsure", "The model can’t tell", "unsure"],
  agrees: ["agrees?", "The sources seem to agree", "may agree"],
  nothing_to_check: ["–", "There seems to be nothing to check", ""],
};
const DECIDED = ["supported", "contradicted", "partly", "disputed", "no_stance", "verdict"];

/**
 * A finding is open until it is dismissed or its claim is decided. A difference stays open beside "Supported",
 * since it may come from a source that was added later. A fix that waits to be confirmed comes first.
 * @param {Stop} stop
 */
export function isOpen(stop) {
  const { finding, claim } = stop;
  if (hasFix(stop)) return false;
  if (!finding?.finding || finding.finding === "nothing_to_check" || finding.dismissed_by) return false;
  const standing = claim ? standingOf(claim) : "";
  return !DECIDED.includes(standing) || (standing === "supported" && finding.finding === "differs");
}

/**
 * One stop for each sentence that has a finding, riskiest first. Of a sentence's claims, it is an undecided one.
 * @param {Stop[]} stops
 */
export const byRisk = (stops) =>
  [
    ...Map.groupBy(
      stops.filter(({ finding }) => finding?.finding),
      ({ finding }) => finding,
    ).values(),
  ]
    .map((own) => own.find(isOpen) ?? own[0])
    .sort((one, other) => (other.finding?.risk ?? 0) - (one.finding?.risk ?? 0));

/**
 * For the margin.
 * @param {Stop[]} own A sentence's stops.
 */
export function findingMark(own) {
  const [{ finding, claim }] = own;
  if (!finding?.finding || (claim && !own.some(isOpen))) return null;
  if (finding.dismissed_by) return h("span.finding-mark", "dismissed");
  const [short, long] = WORDS[finding.finding];
  return h(
    "span.finding-mark",
    { "data-finding": finding.finding, title: long },
    short,
    !finding.current && finding.finding !== "nothing_to_check" && h("small", "so far"),
  );
}
