// The sentence being judged, and those that come next. It changes only by the checker's act.

import { decide, labelChange } from "../../core/decisions.js";
import { peek } from "../../core/store.js";
import { useData, useLabels, useLast, useRedraw } from "../../ui/hooks.js";
import { useRef } from "../../vendor/hooks.js";

// Enough to go on with while the model learns the last label, or the gateway is out of reach for a moment.
const AHEAD = 8;
const MOST_ASKED = 50;

/** @param {{document_id: number, index?: number}} item */
const keyOf = ({ document_id, index }) => `${document_id}/${index}`;

/** @param {Api.TopicView} topic */
export function useCandidates(topic) {
  const redraw = useRedraw();
  const state = useRef({
    /** @type {Api.Sifted | undefined} */
    item: undefined,
    /** The index that keys act on: the item's own, or a neighbour's. */
    at: 0,
    /** @type {Api.Sifted[]} */
    passed: [],
    /** @type {Set<string>} */
    skipped: new Set(),
  }).current;
  const limit = Math.min(MOST_ASKED, AHEAD + state.skipped.size);
  const answer = useLast(useData(`/topics/${topic.id}/sift?limit=${limit}`));
  const items = answer && !answer.untrained ? answer.items : [];
  const near = [...state.passed.slice(-AHEAD), ...(state.item ? [state.item] : []), ...items];
  const labels = useLabels(
    near.map((each) => each.document_id),
    topic.wording,
  );

  /** @param {Api.Sifted} each */
  const isUnreadable = ({ document_id }) =>
    !labels.has(document_id) && Boolean(peek(`/documents/${document_id}/labels`).error);
  /** @param {Api.Sifted} each */
  const isJudged = ({ document_id, index }) => labels.get(document_id)?.get(index)?.outdated === false;
  if (state.item && !isUnreadable(state.item)) {
    const key = keyOf(state.item);
    state.item = items.find((newer) => keyOf(newer) === key) ?? state.item;
  } else {
    const next = items.find((each) => !state.skipped.has(keyOf(each)) && !isJudged(each) && !isUnreadable(each));
    Object.assign(state, { item: next && labels.has(next.document_id) ? next : undefined, at: next?.index });
  }
  const own = state.item && labels.get(state.item.document_id);
  // Nothing is shown, and so nothing can be judged, before its labels are known.
  const [item, at] = [own && state.item, state.at];
  const sentence = item?.around.find(({ index }) => index === at);

  /** @type {(next: Api.Sifted | undefined, index?: number) => void} */
  const show = (next, index = next?.index) => {
    if (next) state.skipped.delete(keyOf(next));
    Object.assign(state, { item: next, at: index, passed: state.passed.filter((other) => other !== next) });
    redraw();
  };

  function advance() {
    if (item) state.passed.push(item);
    show(undefined);
  }

  return {
    answer,
    item,
    sentence,
    labels: own,
    hasSkipped: state.skipped.size > 0,
    /** @param {number} index */
    moveTo: (index) => item?.around.some((each) => each.index === index) && show(item, index),
    /**
     * Labels the sentence at the cursor, or with null clears its label. Judging the item itself brings the next.
     * @param {Partial<Desk.Label> | null} fields
     */
    judge(fields) {
      if (!item || !sentence) return;
      const step = decide(labelChange(topic, { ...sentence, document_id: item.document_id }, own?.get(at), fields));
      if (fields && at === item.index) advance();
      return step;
    },
    skip() {
      if (item && !isJudged(item)) state.skipped.add(keyOf(item));
      if (item) advance();
    },
    unskip() {
      state.skipped.clear();
      redraw();
    },
    back: () => state.passed.length > 0 && show(state.passed.at(-1)),
    /** @type {import("../undo.js").Show} */
    returnTo(document_id, index) {
      /** @param {Api.Sifted | undefined} each */
      const holds = (each) => each?.document_id === document_id && each.around.some((other) => other.index === index);
      const passed = state.passed.findLast((each) => keyOf(each) === keyOf({ document_id, index }));
      const found = passed ?? (holds(item) ? item : state.passed.findLast(holds));
      if (found) show(found, index);
      return Boolean(found);
    },
  };
}
