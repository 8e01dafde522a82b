// The checker's labels and reading states: the store with the outbox laid over it. Undo and redo are local steps.

import { on } from "./events.js";
import { changedLabel, isLabel, sameLabel } from "./labels.js";
import { send, unsaved } from "./outbox.js";

/**
 * Changes that one undo takes back together. `at` is the sentence to return to then.
 * @typedef {{changes: Desk.Change[], at?: number, isGone?: boolean}} Step
 */

/** @type {{done: Step[], undone: Step[]}} */
const steps = { done: [], undone: [] };

/**
 * A document's labels by sentence, for a claim at this wording.
 * @param {number} documentId
 * @param {(Desk.Label & {index: number})[]} saved
 * @param {number} wording
 * @returns {Map<number, Desk.Label>}
 */
export function labelsOf(documentId, saved, wording) {
  /** @type {Map<number, Desk.Label>} */
  const labels = new Map(saved.map((label) => [label.index, label]));
  for (const entry of unsaved(documentId).filter(isLabel)) {
    if (entry.after) labels.set(entry.index, { wording: entry.wording, ...entry.after });
    else labels.delete(entry.index);
  }
  return new Map(
    [...labels].map(([index, label]) => [index, { ...label, outdated: (label.wording ?? wording) < wording }]),
  );
}

/** @param {{id: number, state: string}} document */
export const stateOf = ({ id, state }) =>
  /** @type {Desk.ReadingState} */ (unsaved(id).findLast((entry) => !isLabel(entry))?.after ?? state);

/**
 * The change that `fields` make to a sentence's label, or none if they change nothing. Null clears it.
 * A decision confirms a label that was made for an earlier wording of the claim; a note or a quote doesn't.
 * @param {{id: number, wording: number}} topic
 * @param {{document_id: number, index: number, text: string}} sentence
 * @param {Desk.Label | null | undefined} label
 * @param {Partial<Desk.Label> | null} fields
 * @returns {Desk.LabelChange[]}
 */
export function labelChange({ id, wording }, { document_id, index, text }, label, fields) {
  const before = label ?? null;
  const outdated = Boolean(before?.outdated && fields && !("evidence" in fields));
  const after = fields && { ...changedLabel(before, fields), outdated, wording: outdated ? before?.wording : wording };
  if (sameLabel(before, after) && Boolean(before?.outdated) === outdated) return [];
  return [{ topicId: id, documentId: document_id, index, text, before, after, wording }];
}

/**
 * Sends the changes as one step, if there are any.
 * @param {Desk.Change[]} changes
 * @param {number} [at]
 * @returns {Step | undefined}
 */
export function decide(changes, at = changes[0]?.index) {
  if (changes.length === 0) return;
  const step = { changes, at };
  changes.forEach(send);
  steps.done.push(step);
  steps.undone = steps.undone.filter((other) => topicOf(other) !== topicOf(step));
  return step;
}

/** @param {Step} step */
const topicOf = (step) => step.changes[0].topicId;

/**
 * The step that undo or redo would take in this topic. Other topics' work is never touched.
 * @type {(way: "undo" | "redo", topicId: number) => Step | undefined}
 */
export const nextStep = (way, topicId) =>
  steps[way === "undo" ? "done" : "undone"].findLast((step) => topicOf(step) === topicId);

/**
 * Undoes or redoes a step. Gives false if that has been done already, or if its source is gone.
 * @param {"undo" | "redo"} way
 * @param {Step} step
 */
export function takeStep(way, step) {
  const [from, to] = way === "undo" ? [steps.done, steps.undone] : [steps.undone, steps.done];
  if (!from.includes(step)) return false;
  from.splice(from.indexOf(step), 1);
  if (step.isGone) return false;
  (way === "undo" ? step.changes.toReversed().map(reverse) : step.changes).forEach(send);
  to.push(step);
  return true;
}

/**
 * An outdated label comes back as outdated, not as confirmed for the claim's new wording.
 * @param {Desk.Change} change
 */
function reverse(change) {
  const wording = isLabel(change) && change.before?.outdated ? change.before.wording : change.wording;
  return /** @type {Desk.Change} */ ({ ...change, before: change.after, after: change.before, wording });
}

on("missing", (path) => {
  for (const step of [...steps.done, ...steps.undone])
    step.isGone ||= path.startsWith(`/documents/${step.changes[0].documentId}/`);
});
on("account", () => Object.assign(steps, { done: [], undone: [] }));
