// Every label, finish and set-aside is stored in the browser first, then sent in order.
//
// An entry changes a label or a document's state. Each has its own storage key, so that two tabs can't overwrite
// each other's.

import { ApiError, newKey } from "./api.js";
import { emit, on } from "./events.js";
import { isLabel, sameLabel } from "./labels.js";
import { isSignedIn, ownKey } from "./session.js";
import { Conflict, takeAsSaved, writeChange } from "./writes.js";

const RETRY_MS = { first: 500, longest: 5000 };

/** @type {Promise<unknown> | null} */
let sending = null;
const retry = { timer: 0, delay: RETRY_MS.first };
/** @type {Desk.Entry[]} */
let known = [];

/** @param {Desk.Change} entry */
const target = (entry) => `${entry.documentId}/${entry.index}`;
/** @param {Desk.Entry} entry */
const isStuck = (entry) => Boolean(entry.conflict || entry.refused);

/**
 * Oldest first. One that can't be sent as it is has `conflict` or `refused`.
 * Without `documentId`, it is the same array until the outbox changes.
 * @param {number} [documentId]
 */
export const unsaved = (documentId) =>
  documentId === undefined ? known : known.filter((entry) => entry.documentId === documentId);

/** Reads the browser's storage, which other tabs change too. */
function load() {
  const prefix = ownKey("outbox:");
  const stored = Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix))
    .map((key) => /** @type {Desk.Entry} */ (JSON.parse(localStorage.getItem(key) ?? "null")))
    .filter(Boolean)
    .sort((one, other) => one.order - other.order);
  const keys = new Set(stored.map(({ key }) => key));
  const left = known.filter(({ key }) => key.startsWith(prefix) && !keys.has(key));
  // Another tab has sent these. Without them, this one would show the old label until it had read the new.
  const stuck = new Set(left.filter(isStuck).map(target));
  for (const entry of left) if (!stuck.has(target(entry))) takeAsSaved(entry);
  known = stored;
  emit("outbox");
}

/** @param {Desk.Entry} entry */
export function store(entry) {
  localStorage.setItem(entry.key, JSON.stringify(entry));
  load();
}

/** @param {Desk.Entry[]} entries */
function drop(entries) {
  for (const { key } of entries) localStorage.removeItem(key);
  known = known.filter((entry) => !entries.some(({ key }) => key === entry.key));
  load();
}

/** @param {Desk.Change} change */
export function send(change) {
  const order = Math.max(Date.now(), (known.at(-1)?.order ?? 0) + 1);
  store({ ...change, order, key: ownKey(`outbox:${newKey()}`) });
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
 * The entry, and the later ones that build on it. The last of them holds what the checker left.
 * @param {Desk.Entry} entry
 */
export function chainFrom(entry) {
  const chain = [entry];
  for (const later of known.filter((other) => target(other) === target(entry) && other.order > entry.order)) {
    const last = chain[chain.length - 1];
    if (!isLabel(later) || !isLabel(last) || sameLabel(later.before, last.after)) chain.push(later);
  }
  return chain;
}

/**
 * Ends a conflict with the label or state that the checker chose, in place of the entry's whole chain.
 * @param {Desk.Entry} entry
 * @param {any} chosen
 */
export function settle(entry, chosen) {
  const chain = chainFrom(entry);
  const { conflict, ...change } = {
    ...entry,
    wording: chain[chain.length - 1].wording,
    before: entry.conflict?.theirs,
    after: chosen,
  };
  const isSaved = isLabel(entry) ? sameLabel(change.before, chosen) : change.before === chosen;
  drop(chain);
  if (!isSaved) store(change);
  flush();
}

/**
 * Drops the entries, and the later ones that build on them.
 * @param {Desk.Entry[]} entries
 */
export function discard(entries) {
  const targets = new Set(entries.map(target));
  drop(known.filter((entry) => targets.has(target(entry))));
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
  load();
  for (let entry; (entry = nextEntry()); ) {
    try {
      await writeChange(entry, { isLast: entry === known.at(-1) });
      drop([entry]);
      retry.delay = RETRY_MS.first;
    } catch (error) {
      // It was discarded, or erased with its topic, while it was on its way.
      if (localStorage.getItem(entry.key) === null) load();
      else if (error instanceof Conflict) store({ ...entry, conflict: { theirs: error.theirs } });
      else if (!(error instanceof ApiError)) throw error;
      else if (error.temporary || error.status === 401) return;
      else store({ ...entry, refused: error.message });
    }
  }
}

function nextEntry() {
  const entries = isSignedIn() ? known : [];
  const waiting = new Set(entries.filter(isStuck).map(target));
  return entries.find((entry) => !waiting.has(target(entry)));
}

export function startOutbox() {
  const start = () => {
    load();
    flush();
  };
  on("account", start);
  on("reachable", (reachable) => reachable && flush());
  addEventListener("online", flush);
  addEventListener("storage", (event) => {
    if (!event.key?.startsWith(ownKey("outbox:"))) return;
    // The tab that stored it may close before it is sent.
    flushIn(RETRY_MS.longest);
    load();
  });
  start();
}
