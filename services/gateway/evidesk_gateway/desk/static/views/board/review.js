// Submitting, returning and approving.

import { get, getAll, post } from "../../core/api.js";
import { session } from "../../core/session.js";
import { ask } from "../../ui/dialogs.js";
import { say } from "../../ui/direction.js";
import { button, h } from "../../ui/dom.js";
import { choice, textarea } from "../../ui/forms.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { saveAll } from "./exports.js";

/** @import { BoardView } from "./board.js" */

/** @param {string | null} name */
const isMe = (name) => name === session.account?.name;

/**
 * @param {Api.Standing} review
 * @param {BoardView} view
 */
export function reviewButtons({ status, verdict, edition, submitted_by, waits_for_me, returned, correction }, view) {
  const primary = { class: "primary" };
  if (status === "review") {
    const mayApprove = waits_for_me || !isMe(submitted_by);
    return [
      button(isMe(submitted_by) ? "Take it back" : "Return", () => sendBack(view, submitted_by)),
      mayApprove && button("Approve", () => approve(view), primary),
    ];
  }
  return [
    edition !== null && (returned || correction) && button("Drop the correction", () => step(view, { action: "drop" })),
    verdict &&
      !verdict.outdated &&
      button(
        edition ? "Submit a correction" : "Submit for approval",
        () => submit(view),
        status === "draft" ? primary : {},
      ),
  ];
}

/** @type {(view: BoardView, body: object, key?: string) => Promise<Api.Outcome>} */
const step = (view, body, key) => post(`/topics/${view.topic.id}/reviews`, body, key);

/** @type {(view: BoardView, name: string, label: string, attributes?: {required?: boolean}, value?: string) => Desk.Child} */
const commentField = (view, name, label, attributes = {}, value = "") =>
  textarea(label, "comment", { maxlength: 10_000, draft: `/topics/${view.topic.id}#${name}`, ...attributes }, value);

/** @type {(view: BoardView, edition: number, value: string) => Desk.Child} */
const correctionField = (view, edition, value) => [
  commentField(view, "correction", `What was wrong in edition ${edition}?`, { required: true }, value),
  h("p.muted", `The new edition prints this as a dated correction. Edition ${edition} stays as it is.`),
];

/** @param {string} missing */
const unsavedNote = (missing) => missing && h("p.caution", `This leaves out ${missing}.`);

/** @param {BoardView} view */
async function submit(view) {
  const [{ items: members }, missing] = await Promise.all([
    getAll(`/topics/${view.topic.id}/members`),
    saveAll(view.topic.id),
  ]);
  const reviewers = members.filter(({ name, role, disabled }) => role !== "viewer" && !disabled && !isMe(name));
  if (!reviewers.length) return approve(view, { alone: true });
  const edition = view.board.review.edition;
  const options = [
    { value: "", label: "Any editor on the team" },
    ...reviewers.map(({ name }) => ({ value: name, label: name })),
  ];
  return ask(
    "Submit for approval",
    [
      reviewers.length > 1
        ? choice("Reviewer", "reviewer", options, "")
        : h("p", say`${reviewers[0].name} will find it in their list of topics.`),
      edition
        ? correctionField(view, edition, view.board.review.correction ?? "")
        : commentField(view, "submission", "A word to the reviewer (optional)"),
      unsavedNote(missing),
    ],
    (values, key) => step(view, { action: "submit", ...values }, key),
    "Submit",
  );
}

/**
 * @param {BoardView} view
 * @param {string | null} submitter
 */
function sendBack(view, submitter) {
  if (isMe(submitter)) return step(view, { action: "return" });
  return ask(
    say`Return it to ${submitter}`,
    commentField(view, "return", "What is still needed?", { required: true }),
    (values, key) => step(view, { action: "return", ...values }, key),
    "Return it",
  );
}

/**
 * Approves the board as it is on screen. If it has changed by then, the gateway refuses.
 * @param {BoardView} view
 */
async function approve(view, { alone = false } = {}) {
  const shown = view.board;
  const missing = await saveAll(view.topic.id);
  const board = await get(`/topics/${view.topic.id}/evidence?scope=team`);
  const passages = [...board.passages, ...board.context, ...board.repeats];
  const othersWork = [...board.conclusions, ...passages.flatMap(({ votes }) => votes)].some(
    ({ checker }) => !isMe(checker),
  );
  if (othersWork && (shown.scope !== "team" || shown.revision !== board.revision)) {
    view.showTeam();
    return toast("This is the team’s work as it stands now. Look it over, and then approve it.");
  }
  if (board.verdict?.outdated)
    return toast("The verdict was made for an earlier wording. Confirm or change it first.", { error: true });

  const { edition, correction, submitted_by } = board.review;
  const ownWork = alone || isMe(submitted_by);
  const outcome = await ask(
    `Approve edition ${(edition ?? 0) + 1}`,
    [
      h(
        "p",
        "This freezes the verdict “",
        board.verdict?.rating,
        "” with ",
        count(board.passages.length, "passage"),
        " and the sources, as a report that never changes. Notes and comments stay out of it.",
      ),
      ownWork &&
        h("p", "Nobody else on the team can review it, so the edition will say that you approved your own work."),
      looseEnds(board, passages).map((words) => h("p.caution", words)),
      unsavedNote(missing),
      edition ? correctionField(view, edition, correction ?? "") : null,
    ],
    async ({ comment }, key) => {
      if (alone) await step(view, { action: "submit", comment }, `${key}-submit`);
      return step(view, { action: "approve", comment, revision: board.revision }, key);
    },
    "Approve and freeze",
  );
  if (outcome) toast(`Edition ${outcome.edition} is approved.`);
}

/**
 * @param {Api.Board} board
 * @param {Api.Passage[]} passages
 */
function looseEnds({ conclusions, comments, sources }, passages) {
  /** @type {Record<string, [unknown[], string, string?]>} */
  const ends = {
    "for an earlier wording": [
      [...passages, ...conclusions].filter((work) => work.outdated),
      "passage or conclusion",
      "passages or conclusions",
    ],
    "that checkers disagree on": [passages.filter((passage) => passage.disputed), "passage"],
    "still open": [comments, "comment"],
    "still being processed": [
      sources.filter((source) => source.status === "processing" && !source.withdrawn),
      "source",
    ],
  };
  return Object.entries(ends)
    .filter(([, [items]]) => items.length)
    .map(([words, [items, one, many]]) => `${count(items.length, one, many)} ${words}.`);
}
