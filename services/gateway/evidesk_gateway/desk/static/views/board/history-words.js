// What each kind of history entry says: a sentence that follows a name, and then lines of detail.

import { say } from "../../ui/direction.js";

/**
 * What `before` and `after` hold depends on the kind, so the API's types don't say.
 * @typedef {Omit<Api.Entry, "before" | "after"> & {before: any, after: any}} Entry
 */

/** @param {unknown} text */
const quoted = (text) => (typeof text === "boolean" ? (text ? "yes" : "no") : text ? `“${text}”` : "nothing");
/** @param {Entry} entry */
const titleOf = ({ title }) => (title ? quoted(title) : "a removed source");
/** @type {Record<string, string>} */
const ORIGINS = { fetched: "added the link", uploaded: "uploaded", pasted: "pasted" };
/** @type {Record<string, string>} */
const STATES = { finished: "finished", set_aside: "set aside", reading: "reopened" };

/** @type {Record<string, string>} */
const QUERY_ACTS = { asked: "wrote", replied: "replied to", fixed: "confirmed the fix for" };

/** @param {Entry} entry */
const changesOf = ({ before, after }) =>
  Object.keys(after).map((name) => `${name.replaceAll("_", " ")}: ${quoted(before?.[name])} → ${quoted(after[name])}`);

/** @param {Partial<Api.LabelView>} label */
function labelWords({ evidence, stance, repeats, context, quote, outdated }) {
  const kinds = [evidence && (stance ?? "evidence"), repeats && "repeats the claim", context && "context"].filter(
    Boolean,
  );
  return evidence === null
    ? "no label"
    : (kinds.join(", ") || "not evidence") + (quote ? " (a part)" : "") + (outdated ? " (earlier wording)" : "");
}

/** @param {Pick<Entry, "before" | "after">} entry */
const isConfirmation = ({ before, after }) => JSON.stringify(before) === JSON.stringify(after);

/** @type {Record<string, (entry: Entry) => Desk.Child[]>} */
const KINDS = {
  claim: ({ before, after }) =>
    after.statement
      ? ["made the claim stand for another sentence", after.statement]
      : before
        ? [after.reworded ? "reworded the claim" : "respelt the claim", `Was: ${before.claim}`, `Now: ${after.claim}`]
        : ["started the check", after.claim],
  claim_details: (entry) => ["changed the claim’s details", ...changesOf(entry)],
  topic_model: ({ before, after }) => [`changed the model from ${before.model} to ${after.model}`],
  source({ before, after }) {
    if (!after) return [`removed ${quoted(before.title)}, with all labels on it`, before.url];
    return before
      ? [`gave a saved copy of ${quoted(before.title)}`]
      : [`${after.reused ? "reused" : (ORIGINS[after.origin] ?? "added")} ${quoted(after.title)}`];
  },
  source_details: (entry) => [`changed the details of ${titleOf(entry)}`, ...changesOf(entry)],
  read_again: ({ after }) => [`had ${quoted(after.title)} read again`],
  withdrawal: ({ after }) => [`${after.reason ? "withdrew" : "restored"} ${quoted(after.title)}`, after.reason],
  label: (entry) => [
    entry.before.outdated && isConfirmation({ before: entry.before, after: { ...entry.after, outdated: true } })
      ? `confirmed a label in ${titleOf(entry)}: ${labelWords(entry.after)}`
      : `labelled in ${titleOf(entry)}: ${labelWords(entry.before)} → ${labelWords(entry.after)}`,
    entry.sentence,
  ],
  reading: (entry) => [`${STATES[entry.after.state]} ${titleOf(entry)}`],
  comment: (entry) => [
    `${entry.before ? `${entry.after.resolved ? "resolved" : "reopened"} a comment` : "commented"} in ${titleOf(entry)}`,
    entry.after.text,
  ],
  conclusion: (entry) => [
    `${isConfirmation(entry) ? "confirmed" : entry.after.text ? "saved" : "cleared"} their conclusion`,
    entry.after.text,
  ],
  verdict(entry) {
    const { before, after } = entry;
    if (isConfirmation(entry)) return [`confirmed the verdict ${quoted(after.rating)}`];
    if (before?.rating === after.rating) return ["changed the verdict’s summary", after.summary];
    return [
      before
        ? `changed the verdict from ${quoted(before.rating)} to ${quoted(after.rating)}`
        : `gave the verdict ${quoted(after.rating)}`,
      after.summary,
    ];
  },
  review: ({ after }) => [
    {
      submit: `submitted it${after.reviewer ? say` to ${after.reviewer}` : " for approval"}`,
      return: after.own_work ? "took it back from review" : "returned it",
      drop: "dropped what had come back from review",
      approve: `approved edition ${after.edition}${after.own_work ? ", their own work" : ""}`,
    }[String(after.action)],
    after.comment,
  ],
  edition: ({ after }) => [`${after.shared ? "shared" : "stopped sharing"} edition ${after.edition} with the newsroom`],
  team({ before, after, by }) {
    if (!after) return [before.name === by ? "left the team" : say`took ${before.name} off the team`];
    return [
      before
        ? say`changed ${after.name} from ${before.role} to ${after.role}`
        : say`added ${after.name} as ${after.role}`,
    ];
  },
  query: ({ after }) => [`${QUERY_ACTS[after.action] ?? after.action} query ${after.number}`],
  assignment: (entry) => ["changed who is to do it, or when", ...changesOf(entry)],
  story: () => ["moved the topic into a story"],
  statement: ({ before, after }) => [
    "tied the claim to a sentence of the draft",
    before && `Was: ${before.text}`,
    after && `Now: ${after.text}`,
  ],
};

/** @param {Api.Entry} entry */
export const describe = (entry) => KINDS[entry.kind]?.(entry) ?? [`made a change: ${entry.kind.replaceAll("_", " ")}`];
