// The address, and moving to another.

/** @type {(path: string, query: URLSearchParams) => void} */
let draw;
let drawn = "";

/** @param {typeof draw} drawPage */
export function startRouter(drawPage) {
  draw = drawPage;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => location.hash === drawn || redraw());
}

export function redraw() {
  drawn = location.hash;
  const [path, query] = (drawn.slice(1) || "/").split("?");
  draw(path, new URLSearchParams(query));
}

/**
 * Leaves the page at once, so that no later key acts on it.
 * @param {string} hash
 */
export function go(hash) {
  if (location.hash !== hash) history.pushState(null, "", hash);
  redraw();
}

/**
 * Notes a view's state in the address, for a reload or the back button. An empty value is left out.
 * @param {Record<string, string | number>} values
 */
export function setQuery(values) {
  if (location.hash !== drawn) return;
  const [path, given] = drawn.split("?");
  const query = new URLSearchParams(given);
  for (const [name, value] of Object.entries(values)) {
    if (value) query.set(name, String(value));
    else query.delete(name);
  }
  history.replaceState(null, "", path + (query.size > 0 ? `?${query}` : ""));
  drawn = location.hash;
}

/** @type {(documentId: number, index?: number | null) => string} */
export const readerAddress = (documentId, index) =>
  `#/documents/${documentId}${typeof index === "number" ? `?at=${index}` : ""}`;
