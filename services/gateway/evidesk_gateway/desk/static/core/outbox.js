// Every label, finish and set-aside is stored in the browser first, then sent in order.
//
// An entry changes a label or a document's state. Each has its own storage key, so that two tabs can't overwrite
// each other's.

import { ApiError, newKey, post, remove } from "./api.js";
import { emit, on } from "./events.js";
import { Conflict, sameLabel, writeLabel } from "./labels.js";
import { isSignedIn, ownKey } from "./session.js";

/** @type {Record<string, string>} */
const STATE_PATHS = { finished: "finish", set_aside: "set-aside" };
const RETRY_MS = { first: 500, longest: 5000 };

/** @type {Promise<unknown> | null} */
let sending = null;
const retry = { timer: 0, delay: RETRY_MS.first };

/** @type {(entry: Desk.Change) => entry is Desk.LabelChange} */
export const isLabel = (entry) => entry.index !== undefined;
/** @param {string} state */
export const isClosed = (state) => state in STATE_PATHS;
/** @param {Desk.Change} entry */
const target = (entry) => `${entry.documentId}/${entry.index}`;

/**
 * Oldest first. One that can't be sent as it is has `conflict` or `refused`.
 * @param {number} [documentId]
 * @returns {Desk.Entry[]}
 */
export function unsaved(documentId) {
  const prefix = ownKey("outbox:");
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix))
    .map((key) => /** @type {Desk.Entry} */ (JSON.parse(localStorage.getItem(key) ?? "null")))
    .filter((entry) => entry && (documentId === undefined || entry.documentId === documentId))
    .sort((one, other) => one.order - other.order);
}

/** @param {Desk.Change} change */
export function send(change) {
  const order = Math.max(Date.now(), (unsaved().at(-1)?.order ?? 0) + 1);
  const entry = { ...change, order, key: ownKey(`outbox:${newKey()}`) };
  localStorage.setItem(entry.key, JSON.stringify(entry));
  emit("decided", change);
  emit("outbox", "stored");
  flush();
}

/**
 * Sends a refused entry again.
 * @param {Desk.Entry} entry
 */
export function insist({ refused, ...entry }) {
  store(/** @type {Desk.Entry} */ (entry));
  flush();
}

/**
 * The entry, and the later ones that build on it. The last of them holds the label as the checker left it.
 * @param {Desk.Entry & Desk.LabelChange} entry
 */
export function chainFrom(entry) {
  const chain = [entry];
  for (const later of unsaved(entry.documentId)) {
    const isLater = later.index === entry.index && later.order > entry.order;
    if (isLater && sameLabel(later.before, chain[chain.length - 1].after)) chain.push(later);
  }
  return chain;
}

/**
 * Ends a conflict with the label that the checker chose, in place of the entry's whole chain.
 * @param {Desk.Entry & Desk.LabelChange} entry
 * @param {Desk.Label | null} chosen
 */
export function settle(entry, chosen) {
  const chain = chainFrom(entry);
  const { conflict, ...change } = { ...entry, wording: chain[chain.length - 1].wording, before: entry.conflict?.theirs ?? null, after: chosen };
  if (sameLabel(change.before, chosen)) localStorage.removeItem(entry.key);
  else localStorage.setItem(entry.key, JSON.stringify(change));
  for (const { key } of chain.slice(1)) localStorage.removeItem(key);
  emit("decided", change);
  emit("outbox", "discarded");
  flush();
}

/**
 * Drops the entries, and the later ones that build on them.
 * @param {Desk.Entry[]} entries
 */
export function discard(entries) {
  const targets = new Set(entries.map(target));
  for (const entry of unsaved()) if (targets.has(target(entry))) localStorage.removeItem(entry.key);
  emit("outbox", "discarded");
}

/** Resolves when all that can be sent for now has been. */
export function flush() {
  clearTimeout(retry.timer);
  sending ??= inOneTab(drain).finally(() => {
    sending = null;
    if (!nextEntry()) return;
    flushIn(retry.delay);
    retry.delay = Math.min(2 * retry.delay, RETRY_MS.longest);
  });
  return sending;
}

/** @param {number} delay */
function flushIn(delay) {
  clearTimeout(retry.timer);
  retry.timer = setTimeout(flush, delay);
}

/**
 * Plain HTTP has no locks. Two tabs may then send the same entry, which the gateway takes as a retry.
 * @param {() => Promise<void>} work
 */
const inOneTab = (work) =>
  navigator.locks?.request("evidesk:outbox", { ifAvailable: true }, (lock) => lock && work()) ?? work();

async function drain() {
  for (let entry; (entry = nextEntry()); ) {
    try {
      await (isLabel(entry) ? writeLabel(entry) : writeState(entry));
      localStorage.removeItem(entry.key);
      retry.delay = RETRY_MS.first;
      emit("outbox", "saved");
    } catch (error) {
      // It was discarded, or erased with its topic, while it was on its way.
      if (localStorage.getItem(entry.key) === null) continue;
      if (error instanceof Conflict) store({ ...entry, conflict: { theirs: error.theirs } });
      else if (!(error instanceof ApiError)) throw error;
      else if (error.temporary || error.status === 401) return;
      else store({ ...entry, refused: error.message });
    }
  }
}

function nextEntry() {
  const entries = isSignedIn() ? unsaved() : [];
  const waiting = new Set(entries.filter((entry) => entry.conflict || entry.refused).map(target));
  return entries.find((entry) => !waiting.has(target(entry)));
}

/** @param {Desk.StateChange} change */
function writeState({ documentId, before, after, wording }) {
  /** @param {string} state */
  const path = (state) => `/documents/${documentId}/${STATE_PATHS[state]}`;
  return isClosed(after) ? post(path(after), after === "finished" ? { wording } : undefined) : remove(path(before));
}

/** @param {Desk.Entry} entry */
export function store(entry) {
  localStorage.setItem(entry.key, JSON.stringify(entry));
  emit("outbox", "stored");
}

on("account", flush);
on("reachable", (reachable) => reachable && flush());
addEventListener("online", flush);
addEventListener("storage", (event) => {
  if (!event.key?.startsWith(ownKey("outbox:"))) return;
  // The tab that stored it may close before it is sent.
  flushIn(RETRY_MS.longest);
  const wasStuck = /"(conflict|refused)":/.test(event.oldValue ?? "");
  emit("outbox", event.newValue ? "stored" : wasStuck ? "discarded" : "saved");
});
