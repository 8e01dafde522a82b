// A view takes `{id, query, signal}` and gives `{title, element, topic?, shown?}`. The signal aborts when it is left.

import { ApiError } from "./api.js";
import { emit, on } from "./events.js";

const main = document.getElementById("view");
let routes, errorView, visit;

export function startRouter(table, onError) {
  [routes, errorView] = [table, onError];
  history.scrollRestoration = "manual";
  addEventListener("hashchange", redraw);
  on("account", redraw);
  redraw();
}

export function go(hash) {
  if (location.hash === hash) redraw();
  else location.hash = hash;
}

/** Notes a view's state in the address, for a reload or the back button. */
export function setQuery(values) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
  history.replaceState(null, "", location.hash.split("?")[0] + (query && `?${query}`));
}

export const placeOf = (documentId, index) => `#/documents/${documentId}${index === undefined ? "" : `?at=${index}`}`;

export async function redraw() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [path, query] = (location.hash.slice(1) || "/").split("?");
  const [pattern, view] = routes.find(([pattern]) => pattern.test(path)) ?? [];
  main.ariaBusy = "true";
  let page;
  try {
    if (!view) throw new ApiError(404, "There is no such page.");
    page = await view({ id: path.match(pattern)[1], query: new URLSearchParams(query), signal });
  } catch (error) {
    if (!signal.aborted) page = errorView(error, signal);
  }
  if (signal.aborted) return;

  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.title = `${page.title} · Evidesk`;
  main.replaceChildren(page.element);
  main.ariaBusy = null;
  scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  emit("shown", page);
  page.shown?.();
}
