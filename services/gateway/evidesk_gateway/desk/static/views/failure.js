// What a page shows in place of a subject that can't be read, or is no longer open to the checker.

import { on } from "../core/events.js";
import { keptDocuments } from "../core/offline.js";
import { LOSSES } from "../core/resources.js";
import { readerAddress } from "../core/router.js";
import { invalidate } from "../core/store.js";
import { button, h, section } from "../ui/dom.js";
import { useEvents, useResource, useTitle } from "../ui/hooks.js";
import { useLayoutEffect, useState } from "../vendor/hooks.js";

/** @import { ApiError } from "../core/api.js" */

/** @type {Record<number, string>} */
const TITLES = { 0: "Evidesk can’t be reached", 403: "This isn’t open to you", 404: "Nothing here" };

/** @type {Desk.ServerEvent[]} */
let losses = [];
on("change", (event) => LOSSES.includes(event.kind) && (losses = [...losses.slice(-20), event]));

/**
 * The data that a page is about, or else what to show `instead`. The page comes back by itself when the data do.
 * @template {string} Path
 * @param {Path | undefined} path
 * @param {{copy?: boolean}} [options]
 */
export function useSubject(path, options) {
  const { data, error, isLost } = useResource(path, options);
  const instead = !data && error && (isLost && path ? h(Lost, { path }) : h(Failure, { error }));
  return { data, instead, isLost };
}

/**
 * The event that gives the reason may come just after the call that found the loss.
 * @param {{path: string}} props
 */
function Lost({ path }) {
  useEvents("change");
  const [noun, id] = [path.startsWith("/stories") ? "story" : "topic", Number(path.match(/\d+/))];
  const loss = losses.findLast((event) =>
    noun === "story" ? event.story_id === id && event.kind !== "topic_deleted" : (event.topic_id ?? id) === id,
  );
  const reason = !loss
    ? "It was deleted, or you were taken off its team."
    : loss.kind === "access_lost"
      ? "You were taken off its team. An owner can add you again."
      : "An owner deleted it.";
  return h(Closed, { title: `This ${noun} is no longer open to you`, reason });
}

/** @param {{title: string, reason: string, href?: string, onwards?: string}} props */
export function Closed({ title, reason, href = "#/", onwards = "All topics" }) {
  useTitle(title);
  useLayoutEffect(() => {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }, []);
  return h(".page.slim", h("h1", title), h("p.lede", reason), h("p", h("a", { href }, onwards)));
}

/** @param {{error: ApiError, retry?: () => unknown}} props */
export function Failure({ error, retry = () => invalidate({ kind: "ready" }) }) {
  const title = TITLES[error.status] ?? "This page didn’t load";
  useTitle(title);
  return h(
    ".page.slim",
    h("h1", title),
    h("p.lede", explanation(error)),
    h(".row", error.status !== 404 && button("Try again", retry), h("a", { href: "#/" }, "All topics")),
    error.temporary && h(Copies),
  );
}

/** @param {ApiError} error */
function explanation({ status, message }) {
  if (status === 0) return "This page will load by itself when the connection is back.";
  const noun = message.match(/^There is no (topic|story|document) \d+\.$/)?.[1];
  return noun ? `This ${noun} may have been deleted, or you may not be on its team.` : message;
}

function Copies() {
  const [sources, setSources] = useState(/** @type {Api.Summary[]} */ ([]));
  useLayoutEffect(() => void keptDocuments().then(setSources), []);
  const rows = sources.map(({ id, title }) => h("li", h("a.title", { href: readerAddress(id), dir: "auto" }, title)));
  return rows.length > 0 && section("You can still read and label these", h("ul.rows", rows));
}
