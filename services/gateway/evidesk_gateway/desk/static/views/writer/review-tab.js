// Approving the whole story, and its editions.

import { API, post } from "../../core/api.js";
import { ask } from "../../ui/dialogs.js";
import { button, facts, h, loading, section, tag } from "../../ui/dom.js";
import { textarea } from "../../ui/forms.js";
import { useData } from "../../ui/hooks.js";
import { count, moment } from "../../ui/words.js";
import { isOpen } from "../story/findings/standing.js";
import { stopsOf } from "../story/stops.js";

/** @type {Record<string, string>} */
const STEPS = { submit: "submitted it", approve: "approved it", return: "returned it", drop: "dropped the review" };

/** @param {string[]} open */
const openList = (open) =>
  open.length
    ? h(
        "ul.effects",
        open.map((line) => h("li", line)),
      )
    : h("p.muted", "Nothing is open.");

/**
 * A warning of the errors that the model suspects and nobody has looked at. It is no part of the edition.
 * @param {Api.StoryView} story
 */
function useDoubts({ id, draft: newest }) {
  const checklist = useData(Boolean(newest) && `/stories/${id}/checklist?passages=1`);
  const draft = useData(Boolean(checklist?.draft_id) && `/stories/${id}/draft`);
  const findings = useData(Boolean(draft) && `/stories/${id}/findings`);
  if (!checklist || !draft || findings?.draft_id !== draft.id || !findings.sources) return null;
  const open = stopsOf(draft, checklist.items, findings.items).filter(isOpen);
  const doubted = open.filter(({ finding }) => finding?.finding === "differs" || finding?.finding === "not_found");
  const { size } = new Set(doubted.map(({ finding }) => finding));
  return (
    size > 0 &&
    h(
      "p.caution",
      `The model doubts ${count(size, "sentence")} that nobody has decided on. `,
      h("a", { href: `#/stories/${id}?sentence=${doubted[0].sentence?.index}` }, "See the findings"),
      ".",
    )
  );
}

/** @param {import("../story/frame.js").Tab} props */
export function ReviewTab({ story }) {
  const path = /** @type {const} */ (`/stories/${story.id}`);
  const review = useData(`${path}/reviews`);
  const editions = useData(`${path}/editions`)?.items ?? [];
  const doubts = useDoubts(story);
  if (!review) return loading();
  const { status, open, revision, edition, changed_since_edition: isChanged } = review;

  /** @type {(action: string, title: string, yes: string, more?: Desk.Child) => () => unknown} */
  const step = (action, title, yes, more) => () => {
    const label = edition && action !== "return" ? `What this corrects in edition ${edition}` : "Comment";
    return ask(
      title,
      [more, textarea(label, "comment", { class: "short", maxlength: 10_000, autofocus: true })],
      ({ comment }, key) => post(`${path}/reviews`, { action, comment, revision }, key),
      yes,
    );
  };
  const approve = step("approve", "Approve the whole story?", "Approve", [
    h(
      "p",
      "This freezes the draft, its statements, their evidence and the queries as they are. The edition will name what is open:",
    ),
    openList(open),
    doubts,
  ]);
  return h(
    ".measure.stack",
    facts(
      status === "review" && tag("In review", "warn"),
      edition && tag(`Edition ${edition} approved`, isChanged ? "neutral" : "good"),
      status === "review" && !review.can_approve && "It waits for another editor to approve it",
      isChanged && "Changed since",
      status === "draft" && !edition && "Not approved yet",
    ),
    section("Still open", openList(open)),
    doubts,
    story.role !== "viewer" &&
      h(
        ".row",
        review.can_approve && button("Approve…", approve, { class: "primary" }),
        status === "review" && button("Return it…", step("return", "Return the story", "Return it")),
        (status === "draft" || (status === "approved" && isChanged)) &&
          button("Submit for approval…", step("submit", "Submit the story for approval", "Submit"), {
            class: "primary",
          }),
      ),
    editions.length > 0 &&
      section(
        "Editions",
        h(
          "ul.rows",
          editions.toReversed().map(({ number, approved_by, approved_at }) => {
            /** @type {(format: string, label: string) => Desk.Child} */
            const file = (format, label) =>
              h("a", { href: `${API}${path}/editions/${number}?format=${format}`, download: true }, label);
            return h(
              "li",
              h(".grows", file("html", `Edition ${number}, to read or print`), facts(approved_by, moment(approved_at))),
              facts(file("md", "Markdown"), file("json", "JSON")),
            );
          }),
        ),
      ),
    review.steps.length > 0 &&
      section(
        "Steps",
        h(
          "ul.rows",
          review.steps
            .toReversed()
            .map(({ action, by, at, comment }) =>
              h(
                "li",
                h(
                  ".grows",
                  facts(h("b", by), STEPS[action], moment(at)),
                  comment && h("p.said", { dir: "auto" }, comment),
                ),
              ),
            ),
        ),
      ),
  );
}
