import { post } from "../core/api.js";
import { go } from "../core/router.js";
import { say } from "../ui/direction.js";
import { facts, h, section, tag } from "../ui/dom.js";
import { form, submitButton, textarea } from "../ui/forms.js";
import { useData, useTitle } from "../ui/hooks.js";
import { capital, moment } from "../ui/words.js";
import { assignmentFacts, byDueDate, isMine } from "./assignments.js";
import { editionAddress } from "./board/editions.js";
import { standingTags } from "./board/words.js";
import { useSubject } from "./failure.js";
import { SimilarClaims } from "./search/similar.js";
import { storiesSection, storyRow, waitsForMe } from "./story/list.js";
import { progressBar, progressFacts } from "./topic/progress.js";

const LATEST_SHARED = 10;

export function TopicsPage() {
  const { data, instead } = useSubject("/topics");
  const stories = useData("/stories")?.items;
  const shared = useData("/editions")?.items ?? [];
  useTitle(instead ? null : "Topics");
  if (!data || !stories) return instead;
  const isFirstVisit = data.items.length === 0 && stories.length === 0;
  return h(
    ".page.column",
    h("h1", "What are you checking?"),
    isFirstVisit &&
      h(
        "p.lede",
        "State a claim and add your sources. Evidesk marks the sentences that look like evidence, and learns from your corrections.",
      ),
    newTopic(isFirstVisit),
    h(".topic-lists", drawLists(data.items.toReversed(), shared.toReversed(), stories)),
    isFirstVisit && sampleOffer(true),
    storiesSection(stories),
    !isFirstVisit && sampleOffer(false),
  );
}

/**
 * A story lists its own claims, so they show here only while they wait for this checker.
 * @param {Api.TopicView[]} topics
 * @param {Api.EditionView[]} shared
 * @param {Api.StoryView[]} stories
 */
function drawLists(topics, shared, stories) {
  /** @param {Api.TopicView} topic */
  const waits = (topic) => topic.waits_for_me || (topic.status === "draft" && isMine(topic.assignment, "checker"));
  const waiting = [...stories.filter(waitsForMe), ...topics.filter(waits)].sort(byDueDate);
  const own = new Set(topics.map(({ id }) => id));
  /** @type {(title: string, items: Desk.Child[]) => Desk.Child} */
  const rows = (title, items) => items.length > 0 && section(title, h("ul.rows", items));
  return [
    rows(
      "Waiting for you",
      waiting.map((each) => ("claim" in each ? topicRow(each) : storyRow(each))),
    ),
    rows("Your topics", topics.filter((topic) => !waits(topic) && !topic.story).map(topicRow)),
    rows(
      "Shared by other teams",
      shared
        .filter(({ topic_id }) => !own.has(topic_id))
        .slice(0, LATEST_SHARED)
        .map(sharedRow),
    ),
  ];
}

/** @param {boolean} autofocus */
function newTopic(autofocus) {
  const placeholder = "One statement that could be true or false";
  const claim = textarea("Claim", "claim", {
    class: "short claim",
    rows: 1,
    required: true,
    maxlength: 2000,
    autofocus,
    placeholder,
  });
  return form(
    async (values, key) => go(`#/topics/${(await post("/topics", values, key)).id}/sources`),
    h(SimilarClaims, { field: h(".row.ends", claim, submitButton("Start a topic")) }),
  );
}

/** @param {boolean} isFirstVisit */
function sampleOffer(isFirstVisit) {
  /** @type {import("../ui/forms.js").Submit} */
  const create = async (_, key) => go(`#/topics/${(await post("/sample-topic", undefined, key)).id}`);
  /** @type {import("../ui/forms.js").Submit} */
  const createStory = async (_, key) => go(`#/stories/${(await post("/sample-story", undefined, key)).id}`);
  if (!isFirstVisit)
    return h(
      ".row",
      form(createStory, h("button.plain", "Open the sample story")),
      form(create, h("button.plain", "Add the sample topic")),
    );
  return h(
    ".card.offer.stack",
    h("h2", "New here?"),
    h("p", "Try a made-up draft that has errors in it, or a single claim. Their sources are already there."),
    h(
      ".row",
      form(createStory, h("button", "Open the sample story")),
      form(create, h("button", "Open the sample topic")),
    ),
  );
}

/** @param {Api.TopicView} topic */
const topicRow = (topic) =>
  h(
    "li",
    { key: topic.id },
    h(
      ".grows",
      h("a.title", { href: `#/topics/${topic.id}${topic.waits_for_me ? "/evidence" : ""}`, dir: "auto" }, topic.claim),
      facts(
        topic.story?.title,
        topic.status === "review" ? say`Submitted by ${topic.submitted_by}` : progressFacts(topic.progress),
        topic.verdict &&
          (topic.verdict.outdated ? tag("Verdict for an earlier wording", "warn") : tag(topic.verdict.rating)),
        standingTags(topic),
        assignmentFacts(topic.assignment, topic.status === "approved"),
        topic.role !== "owner" && tag(capital(topic.role)),
      ),
    ),
    progressBar(topic.progress),
  );

/** @param {Api.EditionView} edition */
const sharedRow = (edition) =>
  h(
    "li",
    h(
      ".grows",
      h("a.title", { href: editionAddress(edition), download: true, dir: "auto" }, edition.claim),
      facts(`Edition ${edition.number}`, moment(edition.approved_at), tag(edition.rating)),
    ),
  );
