// Moving a topic into a story, after saying who gains and who loses access.

import { getAll, post } from "../../core/api.js";
import { go } from "../../core/router.js";
import { session } from "../../core/session.js";
import { dialog, inform } from "../../ui/dialogs.js";
import { button, h, section } from "../../ui/dom.js";
import { checkbox, form, select, submitButton } from "../../ui/forms.js";
import { useResource } from "../../ui/hooks.js";
import { count } from "../../ui/words.js";
import { useState } from "../../vendor/hooks.js";

const TITLE = "Move this topic into a story";

/**
 * For the topic's owners.
 * @param {Api.TopicView} topic
 */
export const moveSection = (topic) =>
  section(
    "Story",
    h(
      "p.muted",
      "In a story, this claim shares its team and its sources with others. It keeps its labels and history.",
    ),
    h(
      "p",
      button("Move into a story…", () => offerMove(topic)),
    ),
  );

/** @param {Api.TopicView} topic */
async function offerMove(topic) {
  const stories = (await getAll("/stories")).items
    .filter((story) => story.role !== "viewer" && story.id !== topic.story_id)
    .reverse();
  if (!stories.length)
    return inform(
      TITLE,
      h("p", "You have no story to move it into. ", h("a", { href: "#/stories/new" }, "Start one"), " first."),
    );
  return dialog(TITLE, (close) => h(MoveForm, { topic, stories, close }));
}

/** @param {{topic: Api.TopicView, stories: Api.StoryView[], close: () => void}} props */
function MoveForm({ topic, stories, close }) {
  const [story, setStory] = useState(stories[0]);
  const [wantsTeam, setWantsTeam] = useState(false);
  const keep_team = wantsTeam && story.role === "owner";
  const path = /** @type {const} */ (`/stories/${story.id}/claims/${topic.id}/move`);
  const { data: effects, error } = useResource(`${path}?keep_team=${keep_team}`);
  const options = stories.map(({ id, title }) => ({ value: id, label: title }));
  return form(
    async (_, key) => {
      if (!effects) throw new Error("Look first at who gains access.");
      await post(path, { keep_team }, key);
      go(`#/stories/${story.id}?claim=${topic.id}`);
    },
    h(
      "label.field",
      h("span", "Story"),
      select({ onchange: ({ target }) => setStory(stories[target.selectedIndex]) }, options),
    ),
    story.role === "owner" &&
      checkbox("Add this topic’s team to the story", {
        checked: keep_team,
        onchange: ({ target }) => setWantsTeam(target.checked),
      }),
    h(
      "div",
      { "aria-live": "polite" },
      effects
        ? drawEffects(effects)
        : error
          ? h("p.problem", error.message)
          : h("p.muted", "Working out who is affected…"),
    ),
    h(
      ".buttons",
      button("Cancel", () => close()),
      submitButton("Move"),
    ),
  );
}

/** @param {Api.Move} move */
const drawEffects = ({ access, sources }) =>
  h(
    "ul.effects",
    access.length ? access.map((change) => h("li", inWords(change))) : h("li", "Nobody’s access changes."),
    sources > 0 && h("li", `${count(sources, "source")} will join the story’s pile, for all its claims.`),
    h("li", "A topic can’t be taken out to stand alone again."),
  );

/** @param {Api.AccessChange} change */
function inWords({ user_id, name, before, after, joins_story }) {
  const who = h("strong", user_id === session.account?.id ? "You" : name);
  if (joins_story) return [who, ` will gain the whole story as ${after}: its draft, its sources and all its claims.`];
  if (!before) return [who, ` will gain this topic as ${after}: its sources, everyone’s labels and its history.`];
  if (!after) return [who, " will lose this topic. Their labels stay on its record."];
  return [who, ` will be ${after} of this topic, no longer ${before}.`];
}
