// Tells the store what has happened. core/resources.js has what each kind of event changes.

import { on } from "./events.js";
import { session } from "./session.js";
import { forgetAll, invalidate } from "./store.js";
import { isEcho } from "./writes.js";

export function startLive() {
  on("change", hear);
  on("wrote", () => invalidate({ kind: "write" }));
  on("missing", () => invalidate({ kind: "missing" }));
  on("reachable", (reachable) => reachable && invalidate({ kind: "ready" }));
  on("account", forgetAll);
}

/** @param {Desk.ServerEvent} event */
async function hear(event) {
  const { kind, by } = event;
  const whose = by && by !== session.account?.id ? "team" : "own";
  if (kind === "label" && whose === "own" && (await isEcho(event))) return;
  const isSplit = kind === "label" || kind === "reading" || (kind === "model" && by);
  invalidate(isSplit ? { ...event, kind: `${whose} ${kind}` } : event);
}
