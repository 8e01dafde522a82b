// Undo and redo on a screen. They keep to its topic, show the sentence, and say what they did.

import { nextStep, takeStep } from "../core/decisions.js";
import { isLabel } from "../core/labels.js";
import { go, readerAddress } from "../core/router.js";
import { toast } from "../ui/toast.js";
import { labelName, opening, STATES } from "../ui/words.js";

/**
 * @import { Step } from "../core/decisions.js"
 * @typedef {(documentId: number, index: number | undefined) => boolean} Show Gives false if the screen can't show it.
 */

/** When an undo or a redo last opened the reader. Keys typed straight after it were meant for the page before. */
export const opened = { at: -Infinity };

/** @type {(topicId: number, show?: Show) => {undo: () => void, redo: () => void}} */
export const undoKeys = (topicId, show) => ({
  undo: () => take("undo", nextStep("undo", topicId), show),
  redo: () => take("redo", nextStep("redo", topicId), show),
});

/**
 * A toast's button for one step. The toast may outlive its screen, and then the reader shows the result.
 * @param {Step | undefined} step
 * @param {Show} [show]
 */
export const undoOffer = (step, show) => step && { Undo: () => take("undo", step, show) };

/**
 * @param {"undo" | "redo"} way
 * @param {Step | undefined} step
 * @param {Show} [show]
 */
function take(way, step, show) {
  if (!step || !takeStep(way, step)) {
    return step?.isGone
      ? toast(`That can’t be ${way}ne, since its source has been removed.`, { error: true })
      : toast(`Nothing to ${way} for this claim.`);
  }
  const [change] = step.changes;
  if (!show?.(change.documentId, step.at)) {
    opened.at = performance.now();
    go(readerAddress(change.documentId, step.at));
  }
  const now = isLabel(change)
    ? labelName(way === "undo" ? change.before : change.after)
    : STATES[way === "undo" ? change.before : change.after];
  toast(`${way === "undo" ? "Undone" : "Redone"}. “${opening(change.text ?? "")}” is now: ${now.toLowerCase()}.`);
}
