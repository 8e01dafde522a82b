import { facts, h, section, tag } from "../../ui/dom.js";
import { capital, count } from "../../ui/words.js";
import { assignmentFacts, byDueDate, isMine } from "../assignments.js";

/**
 * For the first page. Someone who has no story sees only one quiet line.
 * @param {Api.StoryView[]} stories
 */
export function storiesSection(stories) {
  const offer = h(
    "p.muted",
    "Checking a whole draft or speech? ",
    h("a", { href: "#/stories/new" }, "Start a story"),
    ".",
  );
  const others = stories.filter((story) => !waitsForMe(story)).toReversed();
  /** @param {Api.StoryView} story */
  const pressing = (story) => (story.last_review === "approve" ? {} : story);
  others.sort((one, other) => byDueDate(pressing(one), pressing(other)));
  return others.length ? section("Your stories", h("ul.rows", others.map(storyRow)), offer) : offer;
}

/**
 * Its writer has queries to answer, its checker has work or answers, or its reviewer has it to approve.
 * @param {Api.StoryView} story
 */
export function waitsForMe({ role, progress, assignment, last_review }) {
  if (role === "writer") return Boolean(progress?.open_queries);
  if (last_review === "submit") return isMine(assignment, "reviewer");
  if (last_review === "approve" || role === "viewer") return false;
  return assignment?.checker ? isMine(assignment, "checker") : Boolean(progress?.answered_queries);
}

/** @param {Api.StoryView} story */
export function storyFacts({ topic_ids, sources, role, progress, assignment, last_review }, withProgress = false) {
  const { decided = 0, open_queries: open = 0, answered_queries: answered = 0 } = progress ?? {};
  if (role === "writer") return facts(open > 0 && `${count(open, "query", "queries")} for you`, tag("Writer"));
  const claims = count(topic_ids.length, "claim");
  return facts(
    withProgress && topic_ids.length > 0 ? `${decided} of ${claims} decided` : claims,
    count(sources, "source"),
    open > 0 && count(open, "open query", "open queries"),
    answered > 0 && tag(`${answered} answered`, "warn"),
    assignmentFacts(assignment, last_review === "approve"),
    last_review === "submit" && tag("In review", "warn"),
    last_review === "return" && tag("Returned", "warn"),
    last_review === "approve" && "Has an approved edition",
    role !== "owner" && tag(capital(role)),
  );
}

/** @param {Api.StoryView} story */
export const storyRow = (story) =>
  h(
    "li",
    { key: `story-${story.id}` },
    h(".grows", h("a.title", { href: `#/stories/${story.id}`, dir: "auto" }, story.title), storyFacts(story, true)),
  );
