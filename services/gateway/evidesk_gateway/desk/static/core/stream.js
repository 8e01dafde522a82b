// The gateway's event stream, which all of a browser's tabs share: browsers allow only six connections to a host.
// The tab that was shown last holds it and passes the events on. A hidden tab may be frozen, so it never does.

import { API, get } from "./api.js";
import { emit, on } from "./events.js";
import { session } from "./session.js";

const RETRY_MS = 3000;
// The gateway sends a ping every 15 seconds.
const SILENCE_MS = 35_000;

/** @typedef {{claim: number} | {released: true} | {change: Desk.ServerEvent} | {broken: true}} Message */

const tabs = new BroadcastChannel("evidesk:stream");
/** @type {EventSource | null} */
let source = null;
let [latestClaim, timer] = [0, 0];

export function startStream() {
  tabs.onmessage = ({ data }) => hear(data);
  document.addEventListener("visibilitychange", () => (document.hidden ? release() : hold()));
  addEventListener("pagehide", release);
  addEventListener("pageshow", (event) => event.persisted && hold());
  on("account", () => (session.account ? hold() : close()));
  on("reachable", (reachable) => reachable && source?.readyState === EventSource.CLOSED && hold());
  hold();
}

function hold() {
  close();
  if (document.hidden || !session.account) return;
  // The fraction settles which of two tabs that claim at once keeps the stream.
  latestClaim = Math.max(Math.floor(latestClaim) + 1, Date.now()) + Math.random();
  tabs.postMessage({ claim: latestClaim });
  source = new EventSource(`${API}/events`);
  source.addEventListener("ready", () => share({ change: { kind: "ready" } }));
  source.addEventListener("ping", () => share({ change: { kind: "ping" } }));
  source.addEventListener("change", (event) => share({ change: JSON.parse(event.data) }));
  source.addEventListener("error", () => {
    // The browser would give up for good after an error status, such as a proxy's 502.
    source?.close();
    share({ broken: true });
    holdIn(RETRY_MS);
  });
  holdIn(SILENCE_MS);
}

function close() {
  source?.close();
  source = null;
}

function release() {
  if (source) tabs.postMessage({ released: true });
  close();
}

/** @param {number} delay */
function holdIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (delay === SILENCE_MS) askWhy();
    hold();
  }, delay);
}

/** A stream doesn't say why it broke. A call does, and so the page learns that it is offline or signed out. */
function askWhy() {
  if (session.account && !document.hidden) get("/me").catch(() => {});
}

/** @param {Message} message */
function share(message) {
  tabs.postMessage(message);
  hear(message);
}

/** @param {Message} message */
function hear(message) {
  holdIn(SILENCE_MS);
  if ("released" in message) hold();
  else if ("change" in message) emit("change", message.change);
  else if ("broken" in message) askWhy();
  else if (message.claim > latestClaim) {
    latestClaim = message.claim;
    close();
  }
}
