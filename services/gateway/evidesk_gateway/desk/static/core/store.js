// The gateway's state as this tab knows it, by API path. What a view watches is read again when an event changes it.

import { answerOrCopy, getAll } from "./api.js";
import { emit } from "./events.js";
import { changeCopy, keep, kept } from "./offline.js";
import { isChangedBy, resourceAt } from "./resources.js";

const BURST_MS = 80;
const BEHIND_MS = 5000;
const RETRY_MS = { first: 1000, longest: 15_000 };
// What nobody watches is kept for a while, so that going back is quick.
const UNWATCHED_MS = 60_000;
const READY = { kind: "ready" };
/** @type {Record<string, "story_id" | "topic_id" | "document_id">} */
const OWNERS = { stories: "story_id", topics: "topic_id", documents: "document_id" };

/**
 * @template [Data=any]
 * @typedef {object} State
 * @property {Data} [data]
 * @property {import("./api.js").ApiError} [error] Why the last reading failed. After an outage, the data stay.
 * @property {boolean} [isLost] It was there once, and is now not found.
 */

/** @type {Map<string, Slot>} */
const slots = new Map();

/** One path's state. Its readings take turns, so an older answer never replaces a newer. */
class Slot {
  /** @type {State} */
  state = {};
  /** @type {Set<() => void>} */
  watchers = new Set();
  /**
   * What has happened since the last reading began.
   * @type {Desk.ServerEvent[]}
   */
  events = [READY];
  /** @type {Promise<void> | null} */
  reading = null;
  hasCopy = false;
  /** Counts this tab's own changes to the data. An answer that was asked for before one is too old. */
  edits = 0;
  #timer = 0;
  #dueAt = Infinity;
  #retryMs = RETRY_MS.first;

  /** @param {string} path */
  constructor(path) {
    this.path = path;
    this.resource = resourceAt(path);
  }

  /** @param {State} state */
  show(state) {
    this.state = state;
    for (const watcher of this.watchers) watcher();
  }

  /** @param {unknown} data */
  take(data) {
    const { merge } = this.resource;
    this.show({ data: merge && this.state.data ? merge(this.state.data, data) : data });
    if (this.hasCopy && slots.get(this.path) === this) keep(this.path, this.state.data);
  }

  read() {
    this.reading ??= this.#read().finally(() => {
      this.reading = null;
      this.plan();
    });
    return this.reading;
  }

  /** Sets the time of the next reading, or of forgetting. */
  plan() {
    const { data, error } = this.state;
    const isBehind = data !== undefined && this.resource.isBehind?.(data);
    if (this.reading) return;
    if (this.watchers.size === 0) this.#wakeIn(this.events.length > 0 || error || isBehind ? 0 : UNWATCHED_MS);
    else if (this.events.length > 0) this.#wakeIn(BURST_MS);
    else if (error?.temporary) this.#wakeIn(this.#retryMs);
    else if (isBehind) this.#wakeIn(this.resource.pauseMs ?? BEHIND_MS);
    else this.#sleep();
  }

  forget() {
    this.#sleep();
    if (slots.get(this.path) === this) slots.delete(this.path);
  }

  #sleep() {
    clearTimeout(this.#timer);
    this.#dueAt = Infinity;
  }

  /**
   * An earlier time stands, so that a stream of events can't put the reading off for ever.
   * @param {number} delay
   */
  #wakeIn(delay) {
    if (this.#dueAt <= Date.now() + delay) return;
    clearTimeout(this.#timer);
    this.#dueAt = Date.now() + delay;
    this.#timer = setTimeout(() => {
      this.#sleep();
      if (this.watchers.size === 0) this.forget();
      // A hidden tab gets a `ready` when it is shown.
      else if (!document.hidden) this.read();
    }, delay);
  }

  async #read() {
    this.#sleep();
    const { edits, state } = this;
    const events = [...this.events.splice(0), ...(state.error ? [READY] : [])];
    const answer = this.resource.read?.(this.path, state.data, events) ?? getAll(this.path);
    const copying =
      this.hasCopy && state.data === undefined && answerOrCopy(answer, () => this.#showCopy()).catch(() => {});
    try {
      const data = await answer;
      this.#retryMs = RETRY_MS.first;
      if (edits === this.edits) this.take(data);
      else this.events.push(READY);
    } catch (error) {
      await copying;
      this.#fail(error);
    }
  }

  async #showCopy() {
    const data = await kept(this.path);
    if (data && this.state.data === undefined) this.show({ data });
    return data;
  }

  /** @param {import("./api.js").ApiError} error */
  #fail(error) {
    const { data, isLost, error: earlier } = this.state;
    if (earlier) this.#retryMs = Math.min(2 * this.#retryMs, RETRY_MS.longest);
    if (error.temporary) return this.show({ data, isLost, error });
    this.show({ error, isLost: error.status === 404 && (isLost || data !== undefined) });
    if (error.status === 404 && data !== undefined) emit("missing", this.path);
  }
}

/** @param {string} path */
function slotAt(path) {
  const slot = slots.get(path) ?? new Slot(path);
  slots.set(path, slot);
  return slot;
}

/** @type {<Path extends string>(path: Path) => State<Desk.Answer<Path>>} */
export const peek = (path) => slots.get(path)?.state ?? {};

/**
 * The path that a view watches, with its query, if there is one.
 * @param {string} path
 */
export const watchedAs = (path) =>
  [...slots.values()].find((slot) => slot.watchers.size > 0 && slot.path.split("?")[0] === path)?.path;

/**
 * Keeps the path up to date, and calls `watcher` after each change. Gives the function that ends this.
 * With `copy`, the browser keeps a copy, which stands in when the gateway is down.
 * @param {string} path
 * @param {() => void} watcher
 */
export function watch(path, watcher, copy = false) {
  const slot = slotAt(path);
  slot.watchers.add(watcher);
  if (copy && !slot.hasCopy && slot.state.data) keep(path, slot.state.data);
  slot.hasCopy ||= copy;
  if (slot.events.length > 0) slot.read();
  else slot.plan();
  return () => {
    slot.watchers.delete(watcher);
    slot.plan();
  };
}

/**
 * Reads the path from the gateway now, and gives its data. `event` may say which part of it has changed.
 * @template {string} Path
 * @param {Path} path
 * @param {Desk.ServerEvent} [event]
 * @returns {Promise<Desk.Answer<Path>>}
 */
export async function reread(path, event = READY) {
  await slots.get(path)?.reading;
  const slot = slotAt(path);
  slot.events.push(event);
  const { edits } = slot;
  await slot.read();
  if (edits !== slot.edits) return reread(path, event);
  if (slot.state.error) throw slot.state.error;
  return slot.state.data;
}

/**
 * Lays in what the gateway has just stored, so that it needn't be read again.
 * @template {string} Path
 * @param {Path} path
 * @param {(data: Desk.Answer<Path>) => Desk.Answer<Path>} change
 */
export function update(path, change) {
  const slot = slots.get(path);
  if (!slot?.hasCopy || slot.state.data === undefined) changeCopy(path, change);
  if (!slot) return;
  slot.edits += 1;
  if (slot.state.data === undefined) return;
  const { error } = slot.state;
  slot.take(change(slot.state.data));
  if (error) slot.events.push(READY);
  slot.plan();
}

/**
 * Has all that the event changes read again.
 * @param {Desk.ServerEvent} event
 * @param {string} [except] A path that is up to date already.
 */
export function invalidate(event, except) {
  for (const slot of [...slots.values()]) {
    if (
      slot.path === except ||
      !isChangedBy(slot.resource, slot.reading ? undefined : slot.state.data, event.kind) ||
      !isAbout(event, slot.path)
    )
      continue;
    if (slot.watchers.size === 0 && !slot.reading) slot.forget();
    // Many events say no more than that all of it has to be read.
    else if (slot.events.push(event) > 100) slot.events = [READY];
    if (slots.has(slot.path)) slot.plan();
  }
}

export function forgetAll() {
  for (const slot of [...slots.values()]) slot.forget();
}

/**
 * Compares the narrowest id that both have. With none in common, the event may be about the path.
 * @param {Desk.ServerEvent} event
 * @param {string} path
 */
function isAbout(event, path) {
  const [, sort, id] = path.match(/^\/(stories|topics|documents)\/(\d+)/) ?? [];
  /** @type {Omit<Desk.ServerEvent, "kind">} */
  const ids = sort ? { [OWNERS[sort]]: Number(id) } : {};
  ids.topic_id ??= ids.document_id && peek(`/documents/${ids.document_id}/summary`).data?.topic_id;
  const topic = peek(`/topics/${ids.topic_id ?? 0}`).data ?? peek(`/topics/${ids.topic_id ?? 0}#progress`).data;
  // A topic that moves is still listed under its old story, so `story` events reach every topic.
  if (event.kind !== "story") ids.story_id ??= topic?.story_id;
  const shared = /** @type {const} */ (["document_id", "topic_id", "story_id"]).find(
    (name) => ids[name] && event[name],
  );
  return !shared || ids[shared] === event[shared];
}
