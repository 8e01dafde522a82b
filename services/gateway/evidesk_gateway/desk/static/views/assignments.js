// Who is to check and review a story or a topic, and what the first page makes of that.

import { patch } from "../core/api.js";
import { session } from "../core/session.js";
import { ask } from "../ui/dialogs.js";
import { say } from "../ui/direction.js";
import { button, facts, section, tag } from "../ui/dom.js";
import { choice, input } from "../ui/forms.js";
import { useData } from "../ui/hooks.js";

/** @typedef {Api.Assignment | null | undefined} Assignment */

/**
 * @param {Assignment} assignment
 * @param {boolean} [isDone]
 */
export function assignmentFacts(assignment, isDone) {
  const { checker, reviewer, due } = assignment ?? {};
  const day = due && new Date(`${due}T23:59:59`);
  const words = day && `Due ${day.toLocaleDateString(undefined, { dateStyle: "medium" })}`;
  return [
    checker && say`Checker: ${checker}`,
    reviewer && say`Reviewer: ${reviewer}`,
    day && (day < new Date() && !isDone ? tag(`${words}: late`, "bad") : words),
  ];
}

/**
 * Sorts what is due soonest to the front.
 * @type {(one: {assignment?: Assignment}, other: {assignment?: Assignment}) => number}
 */
export const byDueDate = (one, other) => (one.assignment?.due ?? "9").localeCompare(other.assignment?.due ?? "9");

/** @type {(assignment: Assignment, part: "checker" | "reviewer") => boolean} */
export const isMine = (assignment, part) => assignment?.[part] === session.account?.name;

/** @param {{owner: Desk.Owner, assignment: Assignment, mayEdit: boolean}} props */
export function AssignmentSection({ owner, assignment, mayEdit }) {
  const editors = useData(`${owner}/members`)?.items.filter(({ role }) => role === "owner" || role === "editor");
  const people = [{ value: "", label: "Nobody" }, ...(editors ?? []).map(({ name }) => ({ value: name, label: name }))];
  const assign = () =>
    ask(
      "Who and when",
      [
        choice("Checker", "checker", people, assignment?.checker ?? ""),
        choice("Reviewer", "reviewer", people, assignment?.reviewer ?? ""),
        input("Due", "due", { type: "date", value: assignment?.due }),
      ],
      (values) => patch(`${owner}/assignment`, { ...values, due: values.due || null }),
    );
  const given = assignmentFacts(assignment).filter(Boolean);
  if (!given.length && !mayEdit) return null;
  const label = given.length ? "Change…" : "Name a checker, a reviewer or a due date…";
  return section("Who and when", facts(...given, mayEdit && editors && button(label, assign, { class: "plain" })));
}
