// The line of the draft that keys act on.

import { setQuery } from "../../core/router.js";
import { isDialogOpen } from "../../ui/dialogs.js";
import { useRedraw } from "../../ui/hooks.js";
import { toast } from "../../ui/toast.js";
import { useLayoutEffect, useRef } from "../../vendor/hooks.js";
import { claimKey, isOffered, sameStop } from "./stops.js";

/** @import { Stop } from "./stops.js" */

/**
 * It stays with its claim or its words, whatever changes around it.
 * @param {Stop[]} stops
 * @param {URLSearchParams} asked The `claim` or the `sentence` to start at.
 */
export function useCursor(stops, asked) {
  const redraw = useRedraw();
  const state = useRef({
    stop: stops.find(({ sentence }) => String(sentence?.index) === asked.get("sentence")),
    claim: Number(asked.get("claim")),
    moves: 0,
    wantsFocus: true,
  }).current;
  const last = state.stop;
  const same = stops.find(({ key }) => key === claimKey(state.claim)) ?? (last && sameStop(last, stops));
  const near =
    last?.sentence && (stops.find(({ sentence }) => sentence?.index === last.sentence?.index) ?? stops.at(-1));
  const stop = same ?? near ?? stops.find(isOffered) ?? stops.find(({ claim }) => claim) ?? stops[0];
  // A first draft takes the place of the form that had the focus, and its first offer that of a loose claim.
  const isFirstDraft = Boolean(stop?.draft) && !last?.draft;
  const hadFocus = Boolean(document.activeElement?.closest(".lines"));
  Object.assign(state, { stop, claim: 0, wantsFocus: state.wantsFocus || isFirstDraft });

  useLayoutEffect(() => {
    if (near && !same) toast("The draft has been revised, and the selected sentence is no longer in it.");
    const line = /** @type {HTMLElement | null} */ (document.querySelector(".line[aria-current]"));
    const isTyping = isDialogOpen();
    // The focus is also lost when the line or the passage that had it goes.
    const wasLost = document.activeElement === document.body && stop?.key !== last?.key;
    if (!isTyping && (state.wantsFocus || hadFocus || wasLost)) line?.focus({ preventScroll: true });
    if (!isTyping && (state.wantsFocus || (hadFocus && stop?.draft?.id !== last?.draft?.id)))
      line?.scrollIntoView({ block: "nearest" });
    state.wantsFocus = false;
  });
  useLayoutEffect(() => setQuery({ claim: stop?.claim?.topic_id ?? "", sentence: "" }), [stop?.claim?.topic_id]);

  return {
    stop: /** @type {Stop | undefined} */ (stop),
    position: stops.indexOf(stop),
    /** @param {Stop | undefined} next */
    select(next) {
      if (!next) return;
      Object.assign(state, { stop: next, moves: state.moves + Number(next.key !== state.stop?.key), wantsFocus: true });
      redraw();
    },
    /** Gives a function that selects a claim, unless the checker has moved since now. */
    unlessMoved() {
      const { moves } = state;
      return (/** @type {number} */ topicId) => {
        if (moves !== state.moves) return;
        Object.assign(state, { claim: topicId, wantsFocus: true });
        redraw();
      };
    },
  };
}
