import { list, post } from "../core/api.js";
import { onChange } from "../core/changes.js";
import { go } from "../core/router.js";
import { facts, h, live, section, tag } from "../ui/dom.js";
import { form, submitButton, textarea } from "../ui/forms.js";
import { capital, moment } from "../ui/words.js";
import { editionAddress } from "./board/editions.js";
import { standingTags } from "./board/words.js";
import { similarClaims } from "./search/similar.js";
import { storiesSection } from "./story/list.js";
import { progressBar, progressFacts } from "./topic/progress.js";

const LATEST_SHARED = 10;
const IN_THE_LIST = ["claim", "withdrawal", "verdict", "review", "edition", "team", "story", "topic_deleted", "access_lost"];

/** @param {Desk.Visit} visit */
export async function topicsView({ signal }) {
  const load = async () => {
    // Offline, the browser may have a copy of the first list alone.
    const [topics, shared] = await Promise.all([list("/topics"), list("/editions").catch(() => [])]);
    return { topics: topics.reverse(), shared: shared.reverse() };
  };
  const [first, stories] = await Promise.all([load(), storiesSection()]);
  const isFirstVisit = first.topics.length === 0;
  const lists = h(".topic-lists");
  const show = live(lists, drawLists);
  show(first);
  onChange({ kinds: IN_THE_LIST }, async () => show(await load()), signal);
  return {
    title: "Topics",
    element: h(".page.column",
      h("h1", "What are you checking?"),
      isFirstVisit && h("p.lede",
        "State a claim and add your sources. Evidesk marks the sentences that look like evidence, and learns from your corrections."),
      newTopic(isFirstVisit),
      lists,
      isFirstVisit ? [sampleOffer(true), stories] : [stories, sampleOffer(false)],
    ),
  };
}

/** A story lists its own claims, so they show here only while they wait for this checker. */
function drawLists({ topics, shared }) {
  const own = new Set(topics.map(({ id }) => id));
  const rows = (title, items, draw) => items.length > 0 && section(title, h("ul.rows", items.map(draw)));
  return [
    rows("Waiting for you", topics.filter((topic) => topic.waits_for_me), topicRow),
    rows("Your topics", topics.filter((topic) => !topic.waits_for_me && !topic.story), topicRow),
    rows("Shared by other teams", shared.filter(({ topic_id }) => !own.has(topic_id)).slice(0, LATEST_SHARED), sharedRow),
  ];
}

function newTopic(autofocus) {
  const create = async ({ claim }, key) => go(`#/topics/${(await post("/topics", { claim }, key)).id}/sources`);
  const placeholder = "One statement that could be true or false";
  const claim = textarea("Claim", "claim", { class: "short claim", rows: 1, required: true, maxlength: 2000, autofocus, placeholder });
  return form(create, h(".row.ends", claim, submitButton("Start a topic")), similarClaims(claim.querySelector("textarea")));
}

function sampleOffer(isFirstVisit) {
  const create = async (_, key) => go(`#/topics/${(await post("/sample-topic", undefined, key)).id}`);
  if (!isFirstVisit) return form(create, h("p", h("button.plain", "Add the sample topic")));
  return h(".card.offer", form(create,
    h("h2", "New here?"),
    h("p", "Try a small, made-up topic about an island’s tourist figures. Its sources are already there."),
    h("p", h("button", "Open the sample topic")),
  ));
}

/** @param {Api.TopicView} topic */
const topicRow = (topic) =>
  h("li",
    h(".grows",
      h("a.title", { href: `#/topics/${topic.id}${topic.waits_for_me ? "/evidence" : ""}`, dir: "auto" }, topic.claim),
      facts(
        topic.story?.title,
        topic.status === "review" ? `Submitted by ${topic.submitted_by}` : progressFacts(topic.progress),
        topic.verdict && (topic.verdict.outdated ? tag("Verdict for an earlier wording", "warn") : tag(topic.verdict.rating)),
        standingTags(topic),
        topic.role !== "owner" && tag(capital(topic.role)),
      ),
    ),
    progressBar(topic.progress),
  );

/** @param {Api.EditionView} edition */
const sharedRow = (edition) =>
  h("li", h(".grows",
    h("a.title", { href: editionAddress(edition), download: true, dir: "auto" }, edition.claim),
    facts(`Edition ${edition.number}`, moment(edition.approved_at), tag(edition.rating)),
  ));
