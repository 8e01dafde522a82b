// The team's verdict, and the steps of its review.

import { get, getAll, put } from "../../core/api.js";
import { ask } from "../../ui/dialogs.js";
import { say } from "../../ui/direction.js";
import { action, button, facts, h, section } from "../../ui/dom.js";
import { choice, textarea } from "../../ui/forms.js";
import { moment } from "../../ui/words.js";
import { reviewButtons } from "./review.js";
import { outdatedNote, standingTags } from "./words.js";

/** @import { BoardView } from "./board.js" */

/** @param {BoardView} view */
export function drawVerdict(view) {
  const { review } = view.board;
  const { verdict, review_comment } = review;
  const edit = () => editVerdict(verdict, view);
  const confirm = () =>
    save(view, { rating: verdict?.rating, summary: verdict?.summary, wording: view.topic.wording }, verdict?.revision);
  return section(
    "Verdict",
    h(
      verdict ? ".card.verdict" : ".verdict",
      verdict
        ? [
            outdatedNote(verdict, view.mayEdit && action("Still holds", "the verdict", confirm)),
            h(verdict.outdated ? "p.rating.outdated" : "p.rating", verdict.rating),
            verdict.summary && h("p.remark", { dir: "auto" }, verdict.summary),
          ]
        : h("p.muted", "None yet. When the evidence is in, rate the claim and have it approved."),
      facts(
        verdict && say`Written by ${verdict.by}, ${moment(verdict.at)}`,
        verdict?.confirmed_by && say`Confirmed by ${verdict.confirmed_by}`,
        standingTags(review),
      ),
      review_comment &&
        h(
          "p.note",
          { dir: "auto" },
          h("strong", review.status === "review" ? `${review.submitted_by}: ` : "Why it came back: "),
          review_comment,
        ),
      view.mayEdit &&
        h(".row", button(verdict ? "Change the verdict" : "Give a verdict", edit), reviewButtons(review, view)),
    ),
  );
}

/** @type {(view: BoardView, values: object, revision?: number) => Promise<unknown>} */
const save = ({ topic }, values, revision) => put(`/topics/${topic.id}/verdict`, { ...values, revision });

/**
 * @param {Api.VerdictView | null} verdict
 * @param {BoardView} view
 */
async function editVerdict(verdict, view) {
  const { items: scale } = await getAll("/ratings");
  const options = [{ value: "", label: "Choose…" }, ...scale.map((rating) => ({ value: rating, label: rating }))];
  const { wording } = view.topic;
  let revision = verdict?.revision ?? 0;
  return ask(
    "The team’s verdict",
    [
      choice("Rating", "rating", options, verdict?.rating),
      textarea(
        "Summary",
        "summary",
        { rows: 5, maxlength: 10_000, draft: `/topics/${view.topic.id}#verdict` },
        verdict?.summary,
      ),
    ],
    async (values) => {
      if (!values.rating) throw new Error("Choose a rating.");
      try {
        await save(view, { ...values, wording }, revision);
      } catch (error) {
        const theirs = error.status === 409 && (await get(`/topics/${view.topic.id}`)).verdict;
        if (!theirs || theirs.revision === revision) throw error;
        revision = theirs.revision;
        throw new Error(
          say`${theirs.by} has meanwhile made it “${theirs.rating}”. ${theirs.summary} Save again to replace that.`,
        );
      }
    },
  );
}
