// The claim's own details: its wording, and who made it, when and where.

import { patch } from "../../core/api.js";
import { ask } from "../../ui/dialogs.js";
import { external, h } from "../../ui/dom.js";
import { input, textarea } from "../../ui/forms.js";
import { standingTags } from "./words.js";

/**
 * For `facts`.
 * @param {Api.TopicView} topic
 */
export const claimFacts = (topic) => [
  topic.speaker,
  topic.date,
  topic.url && external(topic.url, "Where it was made"),
  ...standingTags(topic),
];

/** @param {Api.TopicView & Record<string, unknown>} topic */
export const editClaim = (topic) =>
  ask(
    "Edit the claim",
    [
      textarea("Claim", "claim", { class: "short claim", required: true, maxlength: 2000 }, topic.claim),
      h(
        "p.muted",
        "If you reword it, all labels stay. They, the conclusions and the verdict are marked as made for the earlier wording until they are confirmed.",
      ),
      h(
        ".row",
        input("Speaker", "speaker", { value: topic.speaker, maxlength: 1000, dir: "auto" }),
        input("Date", "date", { value: topic.date, placeholder: "YYYY-MM-DD" }),
      ),
      input("URL", "url", { value: topic.url, type: "url", maxlength: 2000 }),
    ],
    (values) => {
      // Only what was edited, so that a teammate's change to another field stays.
      const edited = Object.entries(values).filter(([name, value]) => value !== (topic[name] ?? ""));
      return patch(
        `/topics/${topic.id}`,
        Object.fromEntries(edited.map(([name, value]) => [name, value.trim() || null])),
      );
    },
  );
