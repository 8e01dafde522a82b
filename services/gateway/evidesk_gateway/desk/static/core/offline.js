// Copies of the page and of the last few documents, for a reload while the gateway is down.
// Browsers allow them only on HTTPS and localhost, and may refuse them anyway, so failing to keep one is no error.

const DATA = "copies";
const MOST_COPIES = 30;
const ignore = () => {};

export async function keepPage() {
  if (!navigator.serviceWorker) return;
  // Earlier releases kept their copies here, and private text must not stay behind.
  caches.delete("data").catch(ignore);
  const seenByWorker = Boolean(navigator.serviceWorker.controller);
  await navigator.serviceWorker.register("/service-worker.js").catch(ignore);
  if (seenByWorker) return;
  const loaded = performance.getEntriesByType("resource").map((entry) => new URL(entry.name).pathname);
  const paths = new Set(["/", "/static/icon.svg", ...loaded.filter((path) => path.startsWith("/static/"))]);
  await caches
    .open("page")
    .then((cache) => cache.addAll([...paths]))
    .catch(ignore);
}

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Changes take turns, so that an older copy never replaces a newer, and none comes back after it was erased.
 * @param {(cache: Cache) => Promise<unknown>} change
 */
const inTurn = (change) => (last = last.then(() => globalThis.caches?.open(DATA).then(change)).catch(ignore));

/** @type {(path: string, value: unknown) => void} */
export const keep = (path, value) =>
  inTurn(async (cache) => {
    await cache.put(path, new Response(JSON.stringify(value)));
    for (const oldest of (await cache.keys()).slice(0, -MOST_COPIES)) await cache.delete(oldest);
  });

/**
 * Changes the copy, if there is one.
 * @type {(path: string, change: (value: any) => unknown) => void}
 */
export const changeCopy = (path, change) =>
  inTurn(async (cache) => {
    const copy = await cache.match(path);
    if (copy) await cache.put(path, new Response(JSON.stringify(change(await copy.json()))));
  });

/** @param {string} path */
export async function kept(path) {
  await last;
  return (await globalThis.caches?.match(path, { cacheName: DATA }).catch(ignore))?.json();
}

/** The paths that have a copy, oldest first. */
export async function keptPaths() {
  if (!(await globalThis.caches?.has(DATA).catch(ignore))) return [];
  return (await (await caches.open(DATA)).keys()).map(({ url }) => new URL(url).pathname);
}

/**
 * The documents that can be opened from their copies, the latest first.
 * @returns {Promise<Api.Summary[]>}
 */
export async function keptDocuments() {
  const paths = await keptPaths();
  const sources = await Promise.all(
    paths
      .filter((path) => path.endsWith("/summary"))
      .reverse()
      .map(kept),
  );
  /** @param {Api.Summary} source */
  const needs = ({ id, topic_id }) => [`/documents/${id}/compact`, `/documents/${id}/labels`, `/topics/${topic_id}`];
  return sources.filter((source) => source && needs(source).every((path) => paths.includes(path)));
}

/** @param {string} path */
export const forgetCopy = (path) => inTurn((cache) => cache.delete(path, { ignoreSearch: true }));

export const forgetData = () => inTurn(() => caches.delete(DATA));
