// Going through the findings, and taking or dismissing one.

import { newKey, post, put, remove } from "../../../core/api.js";
import { reread } from "../../../core/store.js";
import { seen } from "../../../ui/sight.js";
import { speak, toast } from "../../../ui/toast.js";
import { useLayoutEffect, useRef } from "../../../vendor/hooks.js";
import { byRisk, isOpen } from "./standing.js";

/** @import { Stop } from "../stops.js" */

// A key that comes this soon after a finding changed was meant for the one before.
const READING_MS = 700;
// Undoing a take removes its claim, which by later may hold other work.
const UNDO_MS = 60_000;
const LINES_BELOW_PX = 48;

/**
 * @param {number} storyId
 * @param {Stop[]} stops
 * @param {{stop?: Stop, select: (stop: Stop) => void}} cursor
 * @param {(action: Promise<number | undefined>) => Promise<void>} showClaim
 */
export function useFindings(storyId, stops, { stop, select }, showClaim) {
  const path = /** @type {const} */ (`/stories/${storyId}/findings`);
  const finding = stop?.finding;
  const state = useRef({
    shown: finding,
    changedAt: 0,
    /** The sentence that the last step through the findings led to. */
    reached: -1,
    wantsSight: false,
    busy: new Set(),
    undo: /** @type {{run: () => unknown, until: number} | undefined} */ (undefined),
  }).current;
  if (state.shown?.sentence !== finding?.sentence) Object.assign(state, { changedAt: 0, undo: undefined });
  else if (state.shown?.id !== finding?.id) state.changedAt = performance.now();
  state.shown = finding;

  useLayoutEffect(showSourceWords, [finding?.id, stop && isOpen(stop)]);
  useLayoutEffect(() => {
    if (!state.wantsSight) return;
    state.wantsSight = false;
    document.querySelector(".pane")?.scrollIntoView({ block: "nearest" });
    document.querySelector(".line[aria-current]")?.scrollIntoView({ block: "nearest" });
  });

  /**
   * From anywhere but the finding that it last led to, it starts again with the riskiest.
   * @param {number} by
   */
  function step(by) {
    const order = byRisk(stops);
    const at = finding?.sentence === state.reached ? order.findIndex((each) => each.finding === finding) : -1;
    const open = [...order.slice(at + 1), ...order.slice(0, at + 1)].filter(isOpen);
    const next = by > 0 ? open[0] : (open.findLast((each) => each.finding !== finding) ?? open[0]);
    if (!next) return toast(order.length ? "No finding is left to decide." : "There are no findings yet.");
    Object.assign(state, { reached: next.finding?.sentence, wantsSight: true });
    select(next);
  }

  /**
   * Runs an action on the finding if the checker can have seen it, and not twice at once.
   * @param {string} part What has to be in sight.
   * @param {(id: string) => Promise<unknown>} action
   */
  async function act(part, action) {
    const id = finding?.id;
    if (!id || state.busy.has(id)) return;
    if (performance.now() - state.changedAt < READING_MS) return toast("This finding has just changed. Look again.");
    if (!seen(document.querySelector(`.finding ${part}`))) return;
    state.busy.add(id);
    await action(id).finally(() => state.busy.delete(id));
  }

  /** @type {(message: string, undo: () => unknown) => void} */
  function tell(message, undo) {
    speak(message);
    if (state.shown?.sentence === finding?.sentence) state.undo = { run: undo, until: performance.now() + UNDO_MS };
  }

  /** @param {"supports" | "contradicts" | null} [stance] The finding's own, unless given. */
  function take(stance) {
    if (!stop || !isOpen(stop)) return toast("This sentence has no open finding. F goes to the next.");
    if (!finding?.passages.length) return toast("This finding has no passage. M makes the sentence a claim.");
    /** @param {string} id */
    async function send(id) {
      const body = stance === undefined ? {} : { stance };
      const taken = /** @type {Api.Taken} */ (await post(`${path}/${id}/take`, body, newKey()));
      async function undo() {
        await remove(`/stories/${storyId}/claims/${taken.topic_id}`);
        await remove(`${path}/${id}/dismissal`);
      }
      const kept = () => toast("This claim was there before. Press Enter, and X on a passage to clear its label.");
      tell(`Taken as evidence${taken.stance ? ` that ${taken.stance} it` : ""}.`, taken.created ? undo : kept);
      return taken.topic_id;
    }
    return act(".words", (id) => showClaim(send(id)));
  }

  /** Restores one that is dismissed. */
  function dismiss() {
    if (!stop || !(isOpen(stop) || finding?.dismissed_by)) return toast("This sentence has no open finding.");
    return act(":is(summary, h3)", async (id) => {
      const dismissal = `${path}/${id}/dismissal`;
      await (finding?.dismissed_by ? remove(dismissal) : put(dismissal, {}));
      await reread(path);
      if (!finding?.dismissed_by) tell("Finding dismissed.", () => remove(dismissal));
    });
  }

  return {
    next: () => step(1),
    previous: () => step(-1),
    take,
    dismiss,
    /** Undoes the last act on this finding, or gives false. */
    undo() {
      const { undo } = state;
      state.undo = undefined;
      return undo !== undefined && performance.now() < undo.until && Promise.resolve(undo.run());
    },
    /** Once the claim has other work, taking it back would erase that too. */
    forgetUndo: () => (state.undo = undefined),
  };
}

/** Scrolls the pane, and not the page, just until the source's words in question clear the buttons. */
function showSourceWords() {
  const [pane, passage, buttons] = [".pane", ".finding .words", ".finding .acts"].map((part) =>
    document.querySelector(part),
  );
  if (pane) pane.scrollTop = 0;
  if (!pane || !passage || !buttons) return;
  const { top, bottom } = passage.getBoundingClientRect();
  const wanted = passage.querySelector("mark")?.getBoundingClientRect().bottom ?? top;
  const room = pane.getBoundingClientRect().bottom - buttons.clientHeight;
  pane.scrollTop = Math.min(bottom, wanted + LINES_BELOW_PX) - room;
}
