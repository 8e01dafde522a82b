import { say } from "../../ui/direction.js";
import { h, tag } from "../../ui/dom.js";

/** @param {{checker: string, left: boolean}} work */
export const signer = ({ checker, left }) => (left ? say`${checker} (has left)` : say`${checker}`);

/** @param {string[]} names */
const anyOf = (names) => new Intl.ListFormat("en", { type: "disjunction" }).format(names);

/**
 * Says that a stance, conclusion or verdict was made for an earlier wording, if it was.
 * @type {(work: {outdated: boolean, made_for: string | null} | undefined, ...actions: Desk.Child[]) => Desk.Child}
 */
export const outdatedNote = (work, ...actions) =>
  work?.outdated &&
  h(
    "p.caution",
    "Made for an earlier wording",
    work.made_for ? [": ", h("q", { dir: "auto" }, work.made_for)] : ".",
    " ",
    actions,
  );

/**
 * Where a topic is in its review. A plain draft needs no words.
 * @param {Api.Standing} standing
 */
export function standingTags({ status, edition, changed_since_edition, returned, waiting_for, waits_for_me }) {
  const whom = waits_for_me ? "you" : anyOf(waiting_for) || "an editor";
  const tone = waits_for_me ? "warn" : "neutral";
  if (status === "review") return [tag(say`Waits for ${whom} to review`, tone)];
  if (returned) return [tag(say`Returned to ${whom}`, tone)];
  if (!edition) return [];
  return [
    changed_since_edition
      ? tag(`Changed since edition ${edition}`, "warn")
      : tag(`Approved, edition ${edition}`, "good"),
  ];
}
