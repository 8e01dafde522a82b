// How a view follows the store, the outbox and the page's events.

import { labelsOf } from "../core/decisions.js";
import { on } from "../core/events.js";
import { unsaved } from "../core/outbox.js";
import { peek, watch } from "../core/store.js";
import { useLayoutEffect, useMemo, useRef, useState } from "../vendor/hooks.js";
import { isolated } from "./direction.js";
import { toast } from "./toast.js";

/** @import { State } from "../core/store.js" */
/** @typedef {false | 0 | "" | null | undefined} None */

/** Gives a function that draws the view again. */
export function useRedraw() {
  const [, setCount] = useState(0);
  return useMemo(() => () => setCount((count) => count + 1), []);
}

/**
 * The value of the latest drawing, for a listener that outlives this one.
 * @template Value
 * @param {Value} value
 */
export function useCurrent(value) {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

/**
 * Like `useLayoutEffect`, with a signal that aborts when the inputs change or the view is left.
 * @param {(signal: AbortSignal) => unknown} effect
 * @param {unknown[]} inputs
 */
export function useListeners(effect, inputs) {
  useLayoutEffect(() => {
    const controller = new AbortController();
    effect(controller.signal);
    return () => controller.abort();
  }, inputs);
}

/**
 * Draws the view again after each of these events.
 * @param {...keyof Desk.Events} names
 */
export function useEvents(...names) {
  const redraw = useRedraw();
  useListeners((signal) => names.map((name) => on(name, redraw, signal)), []);
}

/**
 * Watches these paths in the store. With `copy`, they can be read while the gateway is down.
 * @template {string} Path
 * @param {Path[]} paths
 */
export function useStates(paths, { copy = false } = {}) {
  const redraw = useRedraw();
  const stops = useRef(/** @type {(() => void)[]} */ ([]));
  const stop = (/** @type {(() => void)[]} */ list) => list.map((each) => each());
  useLayoutEffect(() => {
    // The new ones first, so that a path in both lists is never unwatched.
    const old = stops.current;
    stops.current = paths.map((path) => watch(path, () => redraw(), copy));
    stop(old);
  }, [paths.join("\n")]);
  useLayoutEffect(() => () => stop(stops.current), []);
  return paths.map((path) => peek(path));
}

/**
 * The data at an API path, with the error if the last reading failed. Nothing is read without a path.
 * @type {<Path extends string>(path: Path | None, options?: {copy?: boolean}) => State<Desk.Answer<Path>>}
 */
export const useResource = (path, options) => useStates(path ? [path] : [], options)[0] ?? {};

/**
 * The data at an API path, kept up to date. It is undefined until they have arrived.
 * @template {string} Path
 * @param {Path | None} path
 * @param {{copy?: boolean}} [options]
 */
export function useData(path, options) {
  const { data, error } = useResource(path, options);
  // The page says for itself when the gateway is down, the login has ended or its subject is gone.
  const problem = error && !error.temporary && ![401, 404].includes(error.status) && error.message;
  useLayoutEffect(() => void (problem && toast(problem, { error: true })), [problem]);
  return data;
}

/**
 * The checker's labels by document and then by sentence, unsaved ones included. A document is missing until they have arrived.
 * @param {number[]} documentIds
 * @param {number} wording
 * @param {{copy?: boolean}} [options]
 */
export function useLabels(documentIds, wording, options) {
  const ids = [...new Set(documentIds)];
  const states = useStates(
    ids.map((id) => /** @type {const} */ (`/documents/${id}/labels`)),
    options,
  );
  useEvents("outbox");
  const inputs = [unsaved(), wording, ...ids, ...states.map(({ data }) => data)];
  return useMemo(
    () => new Map(states.flatMap(({ data }, at) => (data ? [[ids[at], labelsOf(ids[at], data.items, wording)]] : []))),
    inputs,
  );
}

/**
 * The value, or the last one that was given. For what stays on screen while its successor is read.
 * @template Value
 * @param {Value | false | undefined} value
 */
export function useLast(value) {
  const last = useRef(/** @type {Value | undefined} */ (undefined));
  if (value) last.current = value;
  return last.current;
}

/**
 * The value once it has stayed the same for a while. The first one is given at once.
 * @template Value
 * @param {Value} value
 * @param {number} delay
 */
export function useRested(value, delay) {
  const [rested, setRested] = useState(value);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setRested(value), delay);
    return () => clearTimeout(timer);
  }, [value]);
  return rested;
}

/** @param {string | null | undefined} title */
export function useTitle(title) {
  useLayoutEffect(() => {
    if (title) document.title = `${isolated(title)} · Evidesk`;
  }, [title]);
}
