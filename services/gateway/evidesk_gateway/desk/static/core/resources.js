// What the store can hold, and which events make each thing out of date.
//
// The gateway's kinds are those of the history and of `announce`. core/live.js splits three of them by author, and
// the page adds some:
//   own label, own reading   made by this account in another tab or on another device
//   team label, team reading made by a teammate
//   saved label              saved by this tab, whose store has the label already
//   own model                this account's model has a new version
//   ready, write             events may have been missed; this tab has changed something. These two reach every row.
//   missing                  something on screen was not found
//   ping                     the stream's heartbeat

import { get, getAll } from "./api.js";

export const LOSSES = ["topic_deleted", "story_deleted", "access_lost"];

const ACCESS = [...LOSSES, "team", "story", "missing"];
const SOURCES = ["source", "source_details", "withdrawal", "read_again"];
const CLAIM = ["claim", "claim_details", "statement", "topic_model", "assignment"];
const RECORD = ["query", "conclusion", "verdict", "review", "edition"];
const OWN_WORK = ["own label", "saved label", "own reading"];
const ALL_WORK = [...OWN_WORK, "team label", "team reading"];
const SCORES = [...OWN_WORK, "model", "claim", "statement", "topic_model"];
// A writer hears only `for_writer`, whatever has changed for them.
const WITH_WRITER = ["draft", "query", "for_writer"];
const FEW_CLAIMS = 4;

/** @type {(answer: {stale: boolean, notice: string | null}) => boolean} */
const isBehind = ({ stale, notice }) => stale || Boolean(notice);
// A predictor that comes back announces nothing, and nor does a download that another story began.
const RANKED = { on: [...SCORES, ...SOURCES], isBehind };

/**
 * @typedef {object} Resource
 * @property {string[]} on The kinds of event that change it.
 * @property {string[]} [skips] Of `ready` and `write`, those that don't.
 * @property {(data: any) => boolean} [isBehind] While true, it is read again every few seconds, and after
 *   `own model` and `suggestions`.
 * @property {number} [pauseMs] Between those readings, if not the usual.
 * @property {(old: any, fresh: any) => unknown} [merge] Keeps what a fresh answer lacks.
 * @property {(path: string, old: any, events: Desk.ServerEvent[]) => Promise<unknown>} [read] In place of one GET.
 */

/**
 * By path, without its query. An event about another story, topic or document than the path's changes nothing.
 * @type {Record<string, Resource>}
 */
const RESOURCES = {
  "/stories": { on: [...ACCESS, ...WITH_WRITER, "claim", "source", "verdict", "story_review"] },
  "/stories/{id}": { on: [...ACCESS, ...WITH_WRITER, "claim", "source", "story_review"] },
  "/stories/{id}/draft": { on: ["draft", "for_writer", "source", "source_details"], skips: ["write"] },
  "/stories/{id}/draft/missing-sources": { on: [...SOURCES, "draft"], skips: ["write"] },
  "/stories/{id}/earlier-checks": { on: ["draft"], skips: ["write"] },
  "/stories/{id}/queries": { on: WITH_WRITER },
  "/stories/{id}/queries/start": { on: [], skips: ["write"] },
  "/stories/{id}/supplied": { on: [] },
  "/stories/{id}/reviews": {
    on: [...ALL_WORK, ...SOURCES, ...CLAIM, ...WITH_WRITER, "verdict", "team", "story", "story_review"],
  },
  "/stories/{id}/editions": { on: ["story_review"] },
  "/stories/{id}/checklist": {
    on: [...ALL_WORK, ...SCORES, ...SOURCES, ...LOSSES, "suggestions", "own model", "story", "draft", "verdict"],
    pauseMs: 15_000,
    skips: ["write"],
    /** @param {Api.Checklist} checklist */
    isBehind: ({ items }) => items.some((claim) => claim.notice || claim.state === "searching"),
    read: readChecklist,
  },
  "/stories/{id}/findings": {
    on: [...SOURCES, "findings", "draft"],
    skips: ["write"],
    // A job that waits for a model or a server announces nothing.
    /** @param {Api.Findings} findings */
    isBehind: ({ pending, error }) => pending && !error,
  },
  "/stories/{id}/documents": { on: [...SOURCES, "draft"] },
  "/stories/{id}/members": { on: ["team"] },
  "/stories/{id}/claims/{id}/move": { on: ["team", "source"] },

  "/topics": { on: [...ACCESS, ...CLAIM, ...SOURCES, ...OWN_WORK, "verdict", "review", "edition"] },
  // The same answer twice, so that a label costs the reader no request for counts that it doesn't show.
  "/topics/{id}": { on: [...ACCESS, ...CLAIM] },
  "/topics/{id}#progress": { on: [...ACCESS, ...CLAIM, ...SOURCES, ...RECORD, ...ALL_WORK] },
  "/topics/{id}/documents": { on: [...SOURCES, ...OWN_WORK] },
  "/topics/{id}/members": { on: ["team", "story"] },
  "/topics/{id}/evidence": { on: [...ALL_WORK, ...SOURCES, ...CLAIM, ...RECORD, "comment", "team"] },
  "/topics/{id}/editions": { on: ["review", "edition"] },
  "/topics/{id}/history": { on: [...ALL_WORK, ...SOURCES, ...CLAIM, ...RECORD, "comment", "team", "story"] },
  "/topics/{id}/search": { on: [...SOURCES, "suggestions"] },
  "/topics/{id}/queue": RANKED,
  "/topics/{id}/best": RANKED,
  "/topics/{id}/sift": {
    ...RANKED,
    // With the predictor down, those already fetched are still worth judging.
    merge: (old, fresh) => (fresh.notice && !fresh.items.length ? { ...fresh, items: old.items } : fresh),
  },
  "/topics/{id}/corrections": { on: [...OWN_WORK, ...SOURCES, "model", "own model"] },
  "/topics/{id}/model": { on: ["model", "own model", "own label", "own reading", "claim", "topic_model"] },
  "/topics/{id}/model/versions": { on: ["model", "own model"] },

  "/documents/{id}/summary": { on: [...ACCESS, ...SOURCES, "own reading"] },
  "/documents/{id}/compact": { on: [], skips: ["ready", "write"] },
  "/documents/{id}/labels": { on: ["own label", "read_again"] },
  "/documents/{id}/marks": { on: ["team label", "team", "claim", "statement"] },
  "/documents/{id}/comments": { on: ["comment"] },
  "/documents/{id}/suggestions": {
    on: SCORES,
    isBehind,
    // The old scores stay until there are new ones.
    merge: (old, fresh) =>
      fresh.scored || !old.scored ? fresh : { ...fresh, scored: true, sentences: old.sentences, match: old.match },
  },
  "/documents/{id}/suggestions/{id}/similar": { on: [] },
  "/documents/{id}/place": { on: [] },

  "/search": { on: [...ACCESS, ...SOURCES, "claim", "verdict", "edition"], isBehind: ({ notice }) => Boolean(notice) },
  "/similar-claims": { on: [], skips: ["write"] },
  "/editions": { on: ["edition", "review"] },
  "/models": { on: [] },
  "/me": { on: ["admin_action"] },
  "/users": { on: [] },
  "/users/{id}/tokens": { on: ["admin_action"] },
  "/users/{id}/admin-actions": { on: ["admin_action"], skips: ["write"] },
  // A service that dies announces nothing, so the heartbeat is the time to ask.
  "/status": { on: ["ping"], skips: ["write"] },
};

/** @param {string} path */
export function resourceAt(path) {
  const resource = RESOURCES[path.split("?")[0].replace(/\/\d+/g, "/{id}")];
  if (!resource) throw new Error(`core/resources.js has no row for ${path}.`);
  return resource;
}

/**
 * `data` is undefined while it isn't known what the answer will be.
 * @type {(resource: Resource, data: any, kind: string) => boolean}
 */
export const isChangedBy = ({ on, skips = [], isBehind }, data, kind) =>
  on.includes(kind) ||
  (["ready", "write"].includes(kind) && !skips.includes(kind)) ||
  (["own model", "suggestions"].includes(kind) &&
    isBehind !== undefined &&
    (!data || isBehind(data) || Boolean(data.stances_pending)));

/**
 * Where only a few claims have changed, reads those alone, since each has to be ranked.
 * @param {string} path
 * @param {Api.Checklist | undefined} old
 * @param {Desk.ServerEvent[]} events
 */
async function readChecklist(path, old, events) {
  const ids = [...new Set(events.map((event) => event.topic_id ?? 0))];
  if (!old || ids.length === 0 || ids.length > FEW_CLAIMS || ids.includes(0)) return getAll(path);
  let { items } = old;
  for (const id of ids) {
    const some = /** @type {Api.Checklist} */ (
      await get(`${path}${path.includes("?") ? "&" : "?"}after=${id - 1}&limit=1`)
    );
    if (some.draft_id !== old.draft_id) return getAll(path);
    items = [...items.filter((claim) => claim.topic_id !== id), ...some.items.filter((claim) => claim.topic_id === id)];
  }
  return { ...old, items: items.toSorted((one, other) => one.topic_id - other.topic_id) };
}
