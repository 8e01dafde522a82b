// Sends one change from the outbox to the gateway, and lays the result into the store.

import { call } from "./api.js";
import { contentOf, isClosed, isLabel, sameLabel } from "./labels.js";
import { invalidate, peek, reread, update, watchedAs } from "./store.js";

/** @type {Record<string, string>} */
const STATE_PATHS = { finished: "finish", set_aside: "set-aside" };
const UNKNOWN = -1;

export class Conflict extends Error {
  /** @param {Desk.Label | string | null} theirs */
  constructor(theirs) {
    super("This was changed elsewhere.");
    this.theirs = theirs;
  }
}

/** The labels that this tab has saved, as "document/revision". */
const written = new Set();
/** @type {Promise<unknown>} */
let writing = Promise.resolve();

/**
 * Whether the event only tells of a label that this tab saved. It may come before the answer to the write.
 * @param {Desk.ServerEvent} event
 */
export async function isEcho({ document_id, revision }) {
  await writing.catch(() => {});
  return written.has(`${document_id}/${revision}`);
}

/**
 * Throws Conflict if the gateway has neither what the checker saw nor what they chose.
 * @param {Desk.Change} change
 * @param {{isLast: boolean}} options
 */
export const writeChange = (change, { isLast }) =>
  (writing = isLabel(change) ? writeLabel(change, isLast) : writeState(change));

/**
 * For a change that another tab has sent.
 * @param {Desk.Change} change
 */
export function takeAsSaved(change) {
  if (isLabel(change)) layLabel(change, UNKNOWN);
  else layState(change);
  invalidate(eventOf(change, isLabel(change) ? "own label" : "own reading"));
}

/** @type {(change: Desk.Change, kind: string) => Desk.ServerEvent} */
const eventOf = ({ topicId, documentId }, kind) => ({ kind, topic_id: topicId, document_id: documentId });

/**
 * Comparing contents lets a queued change follow others whose revisions weren't known when it was made.
 * @param {Desk.LabelChange} change
 * @param {boolean} isLast
 */
async function writeLabel(change, isLast) {
  const { documentId, index, before, after, wording } = change;
  /** @param {Api.Page_LabelView_ | undefined} labels */
  const labelIn = (labels) => labels?.items.find((label) => label.index === index) ?? null;

  async function write(revision = 0) {
    // The answer brings the scores that are on screen, so a label is one request.
    const shown = isLast
      ? (watchedAs(`/documents/${documentId}/suggestions`) ?? watchedAs(`/topics/${change.topicId}/sift`))
      : undefined;
    const [, include, limit] = shown?.match(/\/(\w+)\?(limit=\d+)?/) ?? [];
    const query = [include && `include=${include}`, limit, !after && `revision=${revision}`].filter(Boolean).join("&");
    const path = `/documents/${documentId}/labels/${index}${query && `?${query}`}`;
    const answer = await (after ? call("PUT", path, { ...contentOf(after), wording, revision }) : call("DELETE", path));
    written.add(`${documentId}/${answer.revision}`);
    layLabel(change, answer.revision);
    const scored = answer[include] ? shown : undefined;
    if (scored) update(scored, () => answer[include]);
    // The label teaches the model, and so changes the scores of the whole topic.
    invalidate({ kind: "saved label", topic_id: change.topicId }, scored);
  }

  const known = labelIn(peek(`/documents/${documentId}/labels`).data);
  try {
    if (sameLabel(known, before) && known?.revision !== UNKNOWN) return await write(known?.revision);
  } catch (error) {
    if (error.status !== 409) throw error;
  }
  const current = labelIn(await reread(`/documents/${documentId}/labels`));
  // `before` comes first, since putting the same label again confirms it for a reworded claim.
  if (sameLabel(current, before)) await write(current?.revision);
  else if (!sameLabel(current, after)) throw new Conflict(current);
}

/** @param {Desk.StateChange} change */
async function writeState(change) {
  const { documentId, before, after, wording } = change;
  const { state } = await reread(`/documents/${documentId}/summary`);
  /** @param {string} other */
  const isCurrent = (other) => other === state || (!isClosed(other) && !isClosed(state));
  if (!isCurrent(before) && !isCurrent(after)) throw new Conflict(state);
  const path = `/documents/${documentId}/${STATE_PATHS[isClosed(after) ? after : before]}`;
  if (isClosed(after)) await call("POST", path, after === "finished" ? { wording } : undefined);
  else if (isClosed(before)) await call("DELETE", path);
  layState(change);
  invalidate(eventOf(change, "own reading"));
}

/** @type {(change: Desk.LabelChange, revision: number) => void} */
const layLabel = ({ documentId, index, after, wording }, revision) =>
  update(`/documents/${documentId}/labels`, (labels) => {
    const others = labels.items.filter((label) => label.index !== index);
    const own = after && { ...contentOf(after), index, revision, wording: after.wording ?? wording };
    return { ...labels, items: own ? [...others, /** @type {Api.LabelView} */ (own)] : others };
  });

/** @param {Desk.StateChange} change */
const layState = ({ documentId, after }) =>
  update(`/documents/${documentId}/summary`, (summary) => ({ ...summary, state: after }));
