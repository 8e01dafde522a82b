import { emit } from "./events.js";

export const API = "/api/v1";

const PATIENCE_MS = 30_000;
const UNREACHABLE = "Evidesk can’t be reached. Check the connection, and try again.";

export class ApiError extends Error {
  /** `status` is 0 when the gateway didn't answer. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get temporary() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export const connection = { reachable: true };

export const get = (path) => call("GET", path);
export const post = (path, body, key) => call("POST", path, body, key);
export const put = (path, body) => call("PUT", path, body);
export const patch = (path, body) => call("PATCH", path, body);
export const remove = (path) => call("DELETE", path);

/** Every item of a list, across its pages. */
export async function list(path) {
  const { items, next } = await get(path);
  return next ? items.concat(await list(next.slice(next.indexOf(API) + API.length))) : items;
}

/** crypto.randomUUID is missing on plain HTTP. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function call(method, path, body, key) {
  const isUpload = body instanceof FormData;
  const headers = { "X-Requested-With": "evidesk" };
  if (key) headers["Idempotency-Key"] = key;
  if (body && !isUpload) headers["Content-Type"] = "application/json";

  let response, answer;
  try {
    response = await fetch(API + path, {
      method,
      headers,
      body: isUpload ? body : body && JSON.stringify(body),
      signal: isUpload ? null : AbortSignal.timeout(PATIENCE_MS),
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

function setReachable(reachable) {
  if (connection.reachable === reachable) return;
  connection.reachable = reachable;
  emit("reachable", reachable);
}
