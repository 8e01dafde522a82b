import { facts, h, section, tag } from "../../ui/dom.js";
import { capital, count } from "../../ui/words.js";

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
  return stories.length ? section("Your stories", h("ul.rows", stories.toReversed().map(storyRow)), offer) : offer;
}

/** @param {Api.StoryView} story */
export const storyFacts = ({ topic_ids, sources, role }) =>
  facts(count(topic_ids.length, "claim"), count(sources, "source"), role !== "owner" && tag(capital(role)));

/** @param {Api.StoryView} story */
const storyRow = (story) =>
  h(
    "li",
    { key: story.id },
    h(".grows", h("a.title", { href: `#/stories/${story.id}`, dir: "auto" }, story.title), storyFacts(story)),
  );
