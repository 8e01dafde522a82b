// What all of a topic's tabs share: the claim, the progress, the tabs, and taking in dropped sources.

import { go } from "../../core/router.js";
import { button, facts, h, tag } from "../../ui/dom.js";
import { useTitle } from "../../ui/hooks.js";
import { keyButton, useKeys } from "../../ui/keys.js";
import { toast } from "../../ui/toast.js";
import { useLayoutEffect, useRef } from "../../vendor/hooks.js";
import { claimFacts, editClaim } from "../board/claim.js";
import { useSubject } from "../failure.js";
import { undoKeys } from "../undo.js";
import { useDrops } from "./add-sources.js";
import { progressFacts } from "./progress.js";
import { nextDocument } from "./queue.js";

const TABS = { "": "Reading", "/sources": "Sources", "/evidence": "Evidence", "/model": "Model", "/team": "Team" };

/** @typedef {{topic: Api.TopicView, query: URLSearchParams}} Tab */

/** @param {Api.TopicView} topic */
export const topicKeys = ({ id, story_id }) => ({
  ...(story_id && { story: () => go(`#/stories/${story_id}?claim=${id}`) }),
  sift: () => go(`#/topics/${id}/sift`),
  topic: () => go(`#/topics/${id}`),
  board: () => go(`#/topics/${id}/evidence`),
  search: () => go(`#/topics/${id}?q=`),
});

/**
 * Says so when the checker's role changes, and also the claim's wording if that is asked for.
 * @param {Api.TopicView} topic
 */
export function useTopicNews(topic, { wording = false } = {}) {
  const last = useRef(topic);
  useLayoutEffect(() => {
    if (topic.role !== last.current.role) toast(`Your role in this topic is now ${topic.role}.`);
    else if (wording && topic.wording !== last.current.wording) toast(`The claim now reads: “${topic.claim}”`);
    last.current = topic;
  }, [topic]);
}

/**
 * Makes a page of a tab.
 * @type {(Content: (props: Tab) => Desk.Child) => Desk.View}
 */
export const topicPage =
  (Content) =>
  ({ id, query }) => {
    const { data: topic, instead } = useSubject(`/topics/${id}#progress`);
    return topic ? h(Frame, { topic, content: h(Content, { topic, query }) }) : instead;
  };

/** @param {{topic: Api.TopicView, content: Desk.Child}} props */
function Frame({ topic, content }) {
  async function read() {
    const [from, next] = [location.hash, await nextDocument(topic.id)];
    if (location.hash !== from) return;
    if (next) go(next);
    else toast("You have been through every source. Add more, or turn to the evidence.");
  }
  const keys = topicKeys(topic);
  useKeys({ ...keys, ...undoKeys(topic.id), read });
  useTitle(topic.claim);
  useTopicNews(topic);
  useDrops(topic.role !== "viewer" && `/topics/${topic.id}`);
  return h(
    ".page",
    h(
      ".topic-head",
      h(
        ".grows",
        h(
          "p.eyebrow",
          "Claim",
          topic.story && [
            " in ",
            h("a", { href: `#/stories/${topic.story.id}?claim=${topic.id}`, dir: "auto" }, topic.story.title),
          ],
        ),
        h("h1", { dir: "auto" }, topic.claim),
        facts(progressFacts(topic.progress), claimFacts(topic), topic.role === "viewer" && tag("View only")),
      ),
      h(
        ".row",
        topic.role === "owner" && button("Edit claim", () => editClaim(topic)),
        topic.role !== "viewer" && keyButton("sift", "Sift", keys.sift),
        keyButton("read", "Read next", read, { class: "primary" }),
      ),
    ),
    tabs("Topic", `#/topics/${topic.id}`, TABS),
    content,
  );
}

/**
 * `labels` are by the end of each tab's address. The history belongs to the evidence.
 * @type {(name: string, start: string, labels: Record<string, string>) => Desk.Child}
 */
export const tabs = (name, start, labels) =>
  h(
    "nav.tabs",
    { "aria-label": name },
    Object.entries(labels).map(([end, label]) =>
      h(
        "a",
        {
          href: start + end,
          "aria-current": location.hash.split("?")[0].replace(/history$/, "evidence") === start + end && "page",
        },
        label,
      ),
    ),
  );
