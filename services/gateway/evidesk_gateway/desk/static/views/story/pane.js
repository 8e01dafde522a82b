// What stands above the passages: the selected sentence or claim, and what can be done with it.

import { button, facts, h } from "../../ui/dom.js";
import { keyButton } from "../../ui/keys.js";
import { count } from "../../ui/words.js";
import { repeatsFold } from "../topic/found.js";
import { holdUp } from "../topic/scores.js";
import { hasFix } from "../writer/query.js";
import { markedStatement } from "./findings/passage.js";
import { isOpen } from "./findings/standing.js";
import { stateTag } from "./states.js";

/** @typedef {Partial<Record<"pick" | "reword" | "link" | "query", () => unknown>> & {remove?: () => unknown}} Commands */

const CUES = {
  figure: "a figure",
  date: "a date",
  name: "a name",
  quotation: "a quotation",
  comparison: "a comparison",
};

/**
 * @param {import("./stops.js").Stop} stop
 * @param {Api.StoryView} story
 * @param {Commands} commands
 */
export function drawSelected(stop, story, commands) {
  const { sentence, claim, finding } = stop;
  const mayEdit = story.role !== "viewer";
  if (sentence && hasFix(stop)) return [h("p.eyebrow", "Revised as proposed"), h("h2", { dir: "auto" }, sentence.text)];
  const query = sentence && keyButton("query", "Query", commands.query, { class: "plain" });
  if (claim) return drawClaim(claim, story, mayEdit && commands, query);
  if (!sentence) return null;
  if (finding && isOpen(stop))
    return [
      h("h2", { dir: "auto", "data-finding": finding.finding }, markedStatement(finding)),
      mayEdit &&
        facts(
          query,
          keyButton("pick", "Make it a claim", commands.pick, { class: "plain" }),
          keyButton("reword", "Reword or split", commands.reword, { class: "plain" }),
        ),
    ];
  const cues = new Intl.ListFormat("en").format(sentence.cues.map((cue) => CUES[cue]));
  return [
    h("p.eyebrow", "Not a claim yet"),
    h("h2", { dir: "auto" }, sentence.text),
    cues && !finding?.finding && h("p.muted", `It seems to have ${cues}.`),
    mayEdit &&
      h(
        ".row",
        keyButton("pick", "Make it a claim", commands.pick, { class: "primary" }),
        keyButton("reword", "Reword or split", commands.reword),
        story.topic_ids.length > 0 && keyButton("link", "Tie a claim to it", commands.link),
        query,
      ),
  ];
}

/**
 * @param {Api.ChecklistItem} claim
 * @param {Api.StoryView} story
 * @param {Commands | false} commands
 * @param {Desk.Child} query
 */
function drawClaim(claim, story, commands, query) {
  const { statement, outdated } = claim;
  return [
    h("p.eyebrow", "Claim"),
    h("h2", { dir: "auto" }, claim.claim),
    facts(
      stateTag(claim),
      commands && query,
      h("a", { href: `#/topics/${claim.topic_id}` }, "Open its topic"),
      commands &&
        keyButton(
          "reword",
          statement?.change === "changed" ? "Review the change" : "Reword or split",
          commands.reword,
          { class: "plain" },
        ),
      commands && button("Remove", () => commands.remove?.(), { class: "plain", "aria-label": "Remove this claim" }),
    ),
    statement?.change === "changed" &&
      notice("The draft has changed since this was checked. It now says: ", h("q", { dir: "auto" }, statement.text)),
    statement?.change === "context" &&
      notice(
        "It leans on words that have changed. They were ",
        h("q", { dir: "auto" }, statement.leaned_on),
        " If it still holds, press W and save.",
      ),
    statement?.stood_under &&
      notice(
        "It was checked under the heading ",
        h("q", { dir: "auto" }, statement.stood_under),
        ", and has been moved. If it still holds, press W and save.",
      ),
    statement?.change === "removed" &&
      notice(
        "The draft no longer says ",
        h("q", { dir: "auto" }, statement.wording),
        " If it was rewritten, select the new sentence and press L.",
      ),
    outdated > 0 &&
      notice(
        `${count(outdated, "sentence was", "sentences were")} accepted for an earlier wording. Decide again to confirm.`,
      ),
    claim.undecided_sources > 0 &&
      notice(
        `${count(claim.undecided_sources, "source contains", "sources contain")} the draft, and can’t count as evidence yet. `,
        h("a", { href: `#/stories/${story.id}/sources` }, "Say whether it is a copy"),
        ".",
      ),
    progress(claim, story),
    repeatsFold(claim.repeats),
  ];
}

/**
 * @param {Api.ChecklistItem} claim
 * @param {Api.StoryView} story
 */
function progress({ state, best, failed_sources, download, notice: outage }, story) {
  /** @param {string} label */
  const addSources = (label) => h("a", { href: `#/stories/${story.id}/sources` }, label);
  if (!story.sources) return notice("This story has no sources yet. ", addSources("Add some"), ".");
  if (state !== "no_match" && (download || outage)) return holdUp({ download, notice: outage });
  if (state === "searching") return h("p.muted", "Searching the sources…");
  if (state !== "no_match") return null;
  return notice(
    "The model found nothing in the sources that bears on this claim. ",
    failed_sources > 0 && `${count(failed_sources, "source")} could not be read, and so not searched. `,
    addSources("Add a source"),
    ".",
    best.length > 0 && " The nearest sentences are below.",
  );
}

/** @type {(...children: Desk.Child[]) => Desk.Child} */
const notice = (...children) => h("p.caution", children);
