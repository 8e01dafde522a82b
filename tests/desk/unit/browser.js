// As much of a browser as the page's core needs, and a gateway with one account's labels.

const window = new EventTarget();
const later = setTimeout;

class Storage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

export const gateway = {
  /** Each as "GET /path". */
  requests: [],
  /** What a GET gives, by path. */
  answers: {},
  /** Of document 7, by index. */
  labels: new Map(),
  revision: 0,
  isDown: false,
  /** Answers wait for this, though they are worked out at once. */
  gate: null,
};

function answer(method, path, body) {
  const index = Number(path.match(/^\/documents\/7\/labels\/(\d+)/)?.[1]);
  if (path === "/documents/7/labels") return [200, { items: [...gateway.labels.values()] }];
  if (method === "GET") return path in gateway.answers ? [200, gateway.answers[path]] : [404, { detail: "Not here." }];
  if (path.startsWith("/documents/8")) return [404, { detail: "There is no document 8." }];
  if (Number.isNaN(index)) return [200, {}];
  const seen = body?.revision ?? Number(path.match(/revision=(\d+)/)[1]);
  if (seen !== (gateway.labels.get(index)?.revision ?? 0)) return [409, { detail: "Changed elsewhere." }];
  const revision = ++gateway.revision;
  if (body) gateway.labels.set(index, { ...body, index, revision });
  else gateway.labels.delete(index);
  return [200, { revision, suggestions: path.includes("include=suggestions") ? { scored: true, revision } : null }];
}

const globals = {
  localStorage: new Storage(),
  document: { hidden: false },
  navigator: {},
  addEventListener: window.addEventListener.bind(window),
  // The store's long timers must not keep a finished test running.
  setTimeout: (work, delay, ...rest) =>
    delay >= 2000 ? later(work, delay, ...rest).unref() : later(work, delay, ...rest),
  async fetch(url, { method, body }) {
    if (gateway.isDown) throw new TypeError("Failed to fetch");
    const path = url.replace("/api/v1", "");
    gateway.requests.push(`${method} ${path}`);
    const [status, content] = answer(method, path, body && JSON.parse(body));
    const text = JSON.stringify(content);
    await gateway.gate;
    return { status, ok: status < 400, json: async () => JSON.parse(text) };
  },
};
for (const [name, value] of Object.entries(globals)) Object.defineProperty(globalThis, name, { value });

const names = ["decisions", "events", "labels", "live", "outbox", "session", "store"];
const folder = "../../../services/gateway/evidesk_gateway/desk/static/core";
export const core = Object.assign({}, ...(await Promise.all(names.map((name) => import(`${folder}/${name}.js`)))));

core.session.account = { id: 1, name: "ann" };
localStorage.setItem("evidesk:account", JSON.stringify(core.session.account));
core.startLive();
core.startOutbox();

export function reset() {
  core.discard(core.unsaved());
  core.emit("account");
  Object.assign(gateway, { requests: [], answers: {}, labels: new Map(), isDown: false, gate: null });
}

/** Long enough for a burst of events to end, and for what it starts. */
export const rest = () => new Promise((resolve) => setImmediate(() => later(resolve, 150)));

/** Holds the gateway's answers, and gives the function that lets them go. */
export function hold() {
  let release;
  gateway.gate = new Promise((resolve) => (release = resolve));
  return release;
}

/** Watches the paths until they have been read, and forgets the requests that this took. */
export async function open(...paths) {
  for (const path of paths) core.watch(path, () => {});
  await rest();
  gateway.requests = [];
}

/** What the browser does when another tab has changed the storage. */
export const tellOfStorage = (key) => window.dispatchEvent(Object.assign(new Event("storage"), { key }));
