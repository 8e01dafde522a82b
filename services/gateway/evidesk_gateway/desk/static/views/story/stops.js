// Where the cursor can stand in a draft, and where it stands after the draft or the claims have changed.

import { standingOf } from "./states.js";

/**
 * A claim, or a sentence that has none. `draft` is the one that `sentence` is of.
 * @typedef {{key: string, draft?: Api.DraftView | null, sentence?: Api.DraftSentenceView, queries?: Api.QueryView[], claim?: Api.ChecklistItem, finding?: Api.FindingView}} Stop
 */

/** @param {number} topicId */
export const claimKey = (topicId) => `claim-${topicId}`;

/**
 * In the order of the draft, and then the claims that are not in it.
 * @param {Api.DraftView | null} draft
 * @param {Api.ChecklistItem[]} claims
 * @param {Api.FindingView[]} [findings] One for each sentence of this draft.
 * @returns {Stop[]}
 */
export function stopsOf(draft, claims, findings = []) {
  const bySentence = Map.groupBy(claims, (claim) => claim.statement?.sentence ?? null);
  /** @type {(sentence?: Api.DraftSentenceView) => Stop[] | undefined} */
  const claimsAt = (sentence) =>
    bySentence
      .get(sentence?.index ?? null)
      ?.map((claim) => ({ key: claimKey(claim.topic_id), draft, sentence, claim }));
  const inDraft = (draft?.sentences ?? []).flatMap((sentence) =>
    (claimsAt(sentence) ?? [{ key: `sentence-${sentence.index}`, draft, sentence }]).map((stop) => ({
      ...stop,
      finding: findings[sentence.index],
    })),
  );
  return [...inDraft, ...(claimsAt() ?? [])];
}

/**
 * A sentence that is offered as a claim, or a statement that has changed or has another heading.
 * @param {Stop} stop
 */
export const isOffered = ({ sentence, claim }) =>
  claim
    ? ["changed", "context"].includes(standingOf(claim)) || Boolean(claim.statement?.stood_under)
    : Boolean(sentence?.cues.length);

/**
 * The stop's sentence in another version of the draft, if that still has its words.
 * Of several, it is the one with the same neighbours, and then the nearest.
 * @param {Stop} stop
 * @param {Api.DraftView | null | undefined} draft
 */
export function sentenceIn({ draft: old, sentence }, draft) {
  if (!sentence || !old || !draft) return;
  if (old.id === draft.id) return sentence;
  /** @param {Api.DraftSentenceView} other */
  const cost = ({ index }) =>
    Math.abs(index - sentence.index) +
    draft.sentences.length *
      [-1, 1].filter((by) => old.sentences[sentence.index + by]?.text !== draft.sentences[index + by]?.text).length;
  return draft.sentences.filter(({ text }) => text === sentence.text).sort((one, other) => cost(one) - cost(other))[0];
}

/**
 * The same stop among `stops`. A sentence's stop gives way to its claim's once it has one, and the other way round.
 * @param {Stop} stop
 * @param {Stop[]} stops
 */
export function sameStop(stop, stops) {
  const sentence = sentenceIn(stop, stops[0]?.draft);
  return (
    stops.find(({ claim, key }) => claim && key === stop.key) ??
    stops.find((other) => sentence && other.sentence?.index === sentence.index)
  );
}
