import { emit } from "./events.js";

export const API = "/api/v1";

const PATIENCE_MS = 30_000;
// How long the page waits for the gateway before it shows a copy, or gives up on one that is known to be away.
const SLOW_MS = 4000;
const SLOW_AGAIN_MS = 400;
const UNREACHABLE = "Evidesk can’t be reached. Check the connection, and try again.";

export class ApiError extends Error {
  /**
   * `status` is 0 when the gateway didn't answer.
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get temporary() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export const connection = { reachable: true };

/** @type {<Path extends string>(path: Path) => Promise<Desk.Answer<Path>>} */
export const get = (path) => call("GET", path);
/** @type {<Path extends string>(path: Path, body?: object, key?: string) => Promise<Api.PostAnswer<Path>>} */
export const post = (path, body, key) => write("POST", path, body, key);
/** @type {<Path extends string>(path: Path, body: object) => Promise<Api.PutAnswer<Path>>} */
export const put = (path, body) => write("PUT", path, body);
/** @type {<Path extends string>(path: Path, body: object) => Promise<Api.PatchAnswer<Path>>} */
export const patch = (path, body) => write("PATCH", path, body);
/** @type {(path: string) => Promise<unknown>} */
export const remove = (path) => write("DELETE", path);

/**
 * Like `get`, but a list has the items of all its pages.
 * @type {typeof get}
 */
export const getAll = async (path) => {
  const answer = await call("GET", path);
  for (let { next } = answer; next; ) {
    const page = await call("GET", next.slice(next.indexOf(API) + API.length));
    [answer.items, answer.next, next] = [answer.items.concat(page.items), null, page.next];
  }
  return answer;
};

/**
 * Has the store read again what is on screen, also after a refusal, which may mean that the page is behind.
 * @type {typeof call}
 */
const write = async (...request) => {
  try {
    return await call(...request);
  } finally {
    if (connection.reachable) emit("wrote");
  }
};

/**
 * The answer, or else the copy if there is one and the gateway is down or hangs.
 * The page is then offline, so whatever shows the copy reads again once the gateway answers.
 * @template Value
 * @param {Promise<Value>} answer
 * @param {() => Value | null | undefined | Promise<Value | undefined>} readCopy
 * @returns {Promise<Value>}
 */
export async function answerOrCopy(answer, readCopy) {
  const slow = new Promise((resolve) => setTimeout(resolve, connection.reachable ? SLOW_MS : SLOW_AGAIN_MS, "slow"));
  const outcome = await Promise.race([
    slow,
    answer.then(
      () => "settled",
      (error) => (error.temporary ? "down" : "settled"),
    ),
  ]);
  const copy = outcome !== "settled" && (await readCopy());
  if (!copy) return answer;
  if (outcome === "slow") setReachable(false);
  return copy;
}

/** crypto.randomUUID is missing on plain HTTP. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {string} [key]
 * @returns {Promise<any>}
 */
export async function call(method, path, body, key) {
  const isUpload = body instanceof FormData;
  /** @type {Record<string, string>} */
  const headers = { "X-Requested-With": "evidesk" };
  if (key) headers["Idempotency-Key"] = key;
  if (body && !isUpload) headers["Content-Type"] = "application/json";

  let response, answer;
  try {
    response = await fetch(API + path, {
      method,
      headers,
      body: isUpload ? body : body && JSON.stringify(body),
      signal: isUpload ? null : AbortSignal.timeout(method === "GET" && !connection.reachable ? SLOW_MS : PATIENCE_MS),
    });
    // Anything but JSON comes from a proxy or a captive portal, and must not pass for an answer.
    answer = response.status === 204 ? null : await response.json();
  } catch {
    if (response?.status === 413) throw new ApiError(413, "This is larger than the server accepts.");
    setReachable(false);
    throw new ApiError(0, UNREACHABLE);
  }
  setReachable(true);
  if (response.ok) return answer;
  if (response.status === 401 && path !== "/login") emit("unauthorized");
  throw new ApiError(response.status, answer.detail ?? `Evidesk answered ${response.status}.`);
}

/** @param {boolean} reachable */
function setReachable(reachable) {
  if (connection.reachable === reachable) return;
  connection.reachable = reachable;
  emit("reachable", reachable);
}
