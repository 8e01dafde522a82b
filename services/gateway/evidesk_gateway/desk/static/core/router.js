// Draws the view whose pattern matches the address.

import { isolated } from "../ui/direction.js";
import { ApiError } from "./api.js";
import { emit, on } from "./events.js";

const main = /** @type {HTMLElement} */ (document.getElementById("view"));
/** @type {[RegExp, Desk.View][]} */
let routes;
/** @type {(error: any, signal: AbortSignal) => Desk.Page} */
let errorView;
/** @type {AbortController | undefined} */
let visit;

/**
 * @param {typeof routes} table
 * @param {typeof errorView} onError
 */
export function startRouter(table, onError) {
  [routes, errorView] = [table, onError];
  history.scrollRestoration = "manual";
  addEventListener("hashchange", redraw);
  on("account", redraw);
  redraw();
}

/** @param {string} hash */
export function go(hash) {
  if (location.hash === hash) redraw();
  else location.hash = hash;
}

/**
 * Notes a view's state in the address, for a reload or the back button.
 * @param {Record<string, string | number>} values
 */
export function setQuery(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  const query = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  history.replaceState(null, "", location.hash.split("?")[0] + (query && `?${query}`));
}

/** @type {(documentId: number, index?: number) => string} */
export const placeOf = (documentId, index) => `#/documents/${documentId}${index === undefined ? "" : `?at=${index}`}`;

export async function redraw() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [path, query] = (location.hash.slice(1) || "/").split("?");
  const [pattern, view] = routes.find(([pattern]) => pattern.test(path)) ?? [];
  main.ariaBusy = "true";
  let page;
  try {
    if (!pattern || !view) throw new ApiError(404, "There is no such page.");
    page = await view({ id: path.match(pattern)?.[1] ?? "", query: new URLSearchParams(query), signal });
  } catch (error) {
    if (!signal.aborted) page = errorView(error, signal);
  }
  if (page && !signal.aborted) show(page, signal);
}

/**
 * Leaves the view for a page that has no address of its own. Gives the signal that aborts when that is left.
 * @param {Desk.Page} page
 */
export function showInstead(page) {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  show(page, signal);
  return signal;
}

/**
 * @param {Desk.Page} page
 * @param {AbortSignal} signal
 */
function show(page, signal) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.title = `${isolated(page.title ?? "")} · Evidesk`;
  main.replaceChildren(page.element);
  main.ariaBusy = null;
  scrollTo(0, 0);
  /** @type {HTMLElement} */ (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  emit("shown", { ...page, signal });
  page.shown?.();
}
