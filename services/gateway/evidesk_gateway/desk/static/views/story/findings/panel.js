// The selected sentence's finding: why, where in the sources, and what can be done with it.

import { button, h } from "../../../ui/dom.js";
import { keyButton } from "../../../ui/keys.js";
import { count } from "../../../ui/words.js";
import { hasFix } from "../../writer/query.js";
import { drawPassage } from "./passage.js";
import { isOpen, WORDS } from "./standing.js";

/** @typedef {ReturnType<typeof import("./actions.js").useFindings>} Actions */

/**
 * @param {import("../stops.js").Stop} stop
 * @param {Actions} actions
 * @param {boolean} mayEdit
 */
export function drawFinding(stop, actions, mayEdit) {
  const { finding, claim } = stop;
  if (!finding?.finding) return null;
  const heading = WORDS[finding.finding][1];
  if (finding.finding === "nothing_to_check") return !claim && h("p.finding.muted", `${heading}.`);
  const others = finding.passages.filter(({ deciding }) => !deciding);
  const content = [
    finding.reasons.map(({ text }) => h("p.reason", { dir: "auto" }, text)),
    !finding.current && h("p.muted", "This may change: it was made without some sources, or for an earlier draft."),
    finding.warning && h("p.problem", finding.warning),
    finding.passages.filter(({ deciding }) => deciding).map(drawPassage),
    others.length > 0 &&
      h("details", { key: finding.id }, h("summary", count(others.length, "other passage")), others.map(drawPassage)),
    finding.notice && h("p.muted", finding.notice),
  ];
  const attributes = { "aria-label": "Finding", "data-finding": finding.finding };
  if (isOpen(stop)) {
    const buttons = [mayEdit && decisions(finding, actions), keyButton("nextFinding", "Next", actions.next)];
    return h("section.finding", attributes, h("h3", heading), content, h(".row.acts", buttons));
  }
  return h(
    "section.finding",
    attributes,
    h(
      "details",
      { key: finding.id },
      h(
        "summary",
        finding.dismissed_by ? ["Finding dismissed by ", h("b", finding.dismissed_by)] : "The model’s finding",
      ),
      h("h3", heading),
      content,
    ),
    h(
      ".row",
      mayEdit && finding.dismissed_by && button("Restore it", actions.dismiss),
      !hasFix(stop) && keyButton("nextFinding", "Next finding", actions.next),
    ),
  );
}

/**
 * @param {Api.FindingView} finding
 * @param {Actions} actions
 */
function decisions({ finding, passages }, { take, dismiss }) {
  /** @type {(stance: "supports" | "contradicts", label: string, suggestedBy: string) => Desk.Child} */
  const choice = (stance, label, suggestedBy) =>
    finding === suggestedBy
      ? keyButton("take", `Take: ${stance}`, () => take(), { class: "primary" })
      : keyButton(stance, label, () => take(stance));
  const both = [choice("supports", "Supports", "agrees"), choice("contradicts", "Contradicts", "differs")];
  return [
    passages.length > 0 && (finding === "differs" ? both.toReversed() : both),
    keyButton("dismiss", "Dismiss", dismiss),
  ];
}
