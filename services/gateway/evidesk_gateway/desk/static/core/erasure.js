// Erases what this browser holds of topics, stories and documents that are no longer open to the checker.
// The gateway is asked about each, since the browser may have been closed when the event was sent.

import { get } from "./api.js";
import { draftNames, dropDraft } from "./drafts.js";
import { emit, on } from "./events.js";
import { forgetCopy, kept, keptPaths } from "./offline.js";
import { discard, store, unsaved } from "./outbox.js";
import { LOSSES } from "./resources.js";
import { isSignedIn, ownKey, session } from "./session.js";

export function startErasure() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  // After an outage the stream sends `ready`, which brings the next try.
  const again = () =>
    (last = last.then(erase).catch((error) => error.temporary || error.status === 401 || reportError(error)));
  on("change", ({ kind }) => (kind === "ready" || LOSSES.includes(kind)) && again());
  on("missing", again);
  again();
}

/** @param {string} path */
const ownerOf = (path) => path.match(/^\/(topics|stories|documents)\/\d+/)?.[0] ?? "";

/** @param {string} owner */
async function isGone(owner) {
  try {
    await get(owner.startsWith("/documents") ? `${owner}/summary` : owner);
  } catch (error) {
    if (error.temporary) throw error;
    return error.status === 404;
  }
  return false;
}

/** Each thing that is held, with its owner and the way to erase it. */
async function holdings() {
  const prefix = ownKey("conclusion:");
  const conclusions = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return [
    ...(await keptPaths()).map((path) => ({ owner: ownerOf(path), erase: () => forgetCopy(path) })),
    ...draftNames().map((name) => ({ owner: ownerOf(name), erase: () => dropDraft(name) })),
    ...conclusions.map((key) => ({
      owner: `/topics/${key.slice(prefix.length)}`,
      erase: () => localStorage.removeItem(key),
    })),
  ];
}

async function erase() {
  if (!isSignedIn()) return;
  const held = await holdings();
  const owners = [...held.map(({ owner }) => owner), ...unsaved().map((entry) => `/documents/${entry.documentId}`)];
  const gone = new Set();
  for (const owner of new Set(owners)) if (owner && (await isGone(owner))) gone.add(owner);
  // To another account's cookie, everything would seem gone.
  if (gone.size === 0 || (await get("/me")).id !== session.account?.id) return;
  await eraseChanges(unsaved().filter((entry) => gone.has(`/documents/${entry.documentId}`)));
  await Promise.all(held.filter(({ owner }) => gone.has(owner)).map((each) => each.erase()));
}

/**
 * Drops the changes whose whole topic has gone. The others stay, for the checker to see and discard.
 * @param {Desk.Entry[]} entries
 */
async function eraseChanges(entries) {
  const dropped = [];
  for (const [documentId, first] of new Map(entries.map((entry) => [entry.documentId, entry]))) {
    const topicId = first.topicId ?? (await kept(`/documents/${documentId}/summary`))?.topic_id;
    if (topicId && (await isGone(`/topics/${topicId}`))) dropped.push(...unsaved(documentId));
    // Release 0.1.0 didn't note the topic, so the source's words go in any case.
    else
      for (const entry of unsaved(documentId))
        if (entry.text && !entry.topicId) store({ ...entry, topicId, text: topicId ? entry.text : "" });
  }
  if (dropped.length === 0) return;
  discard(dropped);
  emit("dropped", dropped.length);
}
