// One query, with its replies and what can be done with it.

import { patch, post } from "../../core/api.js";
import { reread } from "../../core/store.js";
import { ask } from "../../ui/dialogs.js";
import { action, facts, h, tag } from "../../ui/dom.js";
import { textarea } from "../../ui/forms.js";
import { capital } from "../../ui/words.js";
import { editQuery } from "./ask.js";
import { queriedWords } from "./words.js";

/** @type {Record<string, string>} */
const TONES = { open: "neutral", answered: "warn", fixed: "good", dropped: "quiet" };

/** @param {Api.QueryView} query */
export const isUnsettled = ({ state }) => state === "open" || state === "answered";
/** @param {Api.QueryView} query */
export const awaitsConfirming = (query) => isUnsettled(query) && query.as_proposed;
/** @param {import("../story/stops.js").Stop} stop */
export const hasFix = ({ queries }) => Boolean(queries?.some(awaitsConfirming));

/**
 * `draftId` is the version that the checker has before them.
 * @type {(storyId: number, query: Api.QueryView, state: string, draftId: number | null | undefined) => Promise<unknown>}
 */
export const settle = async (storyId, { id }, state, draftId) => {
  await patch(`/stories/${storyId}/queries/${id}`, { state, draft_id: draftId });
  await reread(`/stories/${storyId}/queries`);
};

/**
 * @param {Api.StoryView} story
 * @param {Api.QueryView} query
 * @param {number | null | undefined} draftId
 * @param {Desk.Child} [more]
 */
export function drawQuery({ id: storyId, role }, query, draftId, more) {
  const { id, number, state, now, wording, text, by, sent_at, replies } = query;
  const [name, isChecker, isLive] = [`Query ${number}`, role === "owner" || role === "editor", isUnsettled(query)];
  const reply = () =>
    ask(
      `Reply to query ${number}`,
      [
        queriedWords(query),
        textarea("Your reply", "text", { class: "short", required: true, autofocus: true, maxlength: 10_000 }),
        isChecker &&
          h("p.muted", sent_at ? "The writer sees this." : "The writer will see this once the query is sent."),
      ],
      (values, key) => post(`/stories/${storyId}/queries/${id}/replies`, values, key),
      "Reply",
    );
  /** @type {(label: string, state: string) => Desk.Child} */
  const turn = (label, next) => action(label, name, () => settle(storyId, query, next, draftId));
  return h(
    "article.query",
    { key: id, "aria-label": name },
    facts(h("b", name), tag(capital(state), TONES[state]), isLive && !sent_at && "Not sent", by, more),
    queriedWords(query),
    text && h("p.said", { dir: "auto" }, text),
    query.held_back && h("p.problem", "This quotes a source that is confidential. Edit it or drop it."),
    replies.map((each) =>
      h("p.said", { dir: "auto" }, h("b", each.by), each.from_file && " (in the file)", ": ", each.text),
    ),
    isLive &&
      now !== wording &&
      (query.as_proposed
        ? h("p.muted", "The draft now reads as proposed.")
        : h(
            "p.caution",
            now === null ? "The draft no longer has this sentence." : ["The draft now says ", h("q", now)],
          )),
    role !== "viewer" &&
      h(
        ".row",
        action("Reply", name, reply),
        isChecker &&
          isLive && [
            !sent_at && action("Edit", name, () => editQuery(storyId, query)),
            turn(query.as_proposed ? "Confirm the fix" : "Mark as fixed", "fixed"),
            turn("Drop", "dropped"),
          ],
        isChecker && !isLive && turn("Reopen", "open"),
      ),
  );
}
