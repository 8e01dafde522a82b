// Making claims of a draft's sentences, and rewording, splitting, tying and removing them.
// Each of these resolves to the id of the topic to show, if there is one.

import { newKey, patch, post, remove } from "../../core/api.js";
import { peek } from "../../core/store.js";
import { ask, confirm } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { choice, textarea, tooLong } from "../../ui/forms.js";
import { toast } from "../../ui/toast.js";
import { SimilarClaims } from "../search/similar.js";
import { sentenceIn } from "./stops.js";

/** @import { Stop } from "./stops.js" */

const MOST_CHARACTERS = 2000;
const HOW =
  "Word each claim so that it stands on its own. To split, put each on its own line with Shift+Enter. Enter saves.";

/**
 * The stop's sentence in the newest draft, which may have been revised behind a dialog.
 * @param {number} storyId
 * @param {Stop} stop
 */
export function statementOf(storyId, stop) {
  if (!stop.sentence) return;
  const draft = peek(`/stories/${storyId}/draft`).data ?? stop.draft;
  const sentence = sentenceIn(stop, draft);
  if (!sentence)
    throw new Error(
      "The draft has been revised, and no longer has this sentence. Copy what you typed, and select its new sentence.",
    );
  return { draft_id: draft?.id, sentence: sentence.index };
}

/** @type {(storyId: number, stop: Stop) => Promise<number | undefined>} */
export const pick = async (storyId, stop) => {
  const claim = stop.sentence?.text ?? "";
  if (tooLong(claim, MOST_CHARACTERS)) return reword(storyId, stop);
  return (await post(`/stories/${storyId}/claims`, { claim, statement: statementOf(storyId, stop) }, newKey())).id;
};

/**
 * The first line rewords the claim, if there is one, and the others are new claims on the same sentence.
 * @param {number} storyId
 * @param {Stop} stop
 */
export function reword(storyId, stop) {
  const { sentence, claim } = stop;
  const changed = claim?.statement?.change === "changed" ? claim.statement : null;
  const wasVerbatim = changed?.wording === claim?.claim;
  const wording = (wasVerbatim ? sentence?.text : claim?.claim) ?? sentence?.text ?? "";
  /**
   * Kept by line, so that saving again after an error doesn't add the earlier lines twice.
   * @type {Map<string, number>}
   */
  const made = new Map();
  const field = textarea(
    "Claims, one a line",
    "claims",
    { class: "short claim", required: true, autofocus: true },
    wording,
  );
  return ask(
    changed ? "This statement has changed" : claim ? "Reword or split the claim" : "Make claims",
    [
      changed && [h("p.muted", "It was checked as:"), excerpt(changed.wording), h("p.muted", "The draft now says:")],
      sentence && excerpt(sentence.text),
      changed &&
        !wasVerbatim &&
        h(
          "p.muted",
          "Make sure that the claim still says what the draft does. Its evidence then has to be confirmed again.",
        ),
      h(SimilarClaims, { field, first: wording, own: claim?.topic_id }),
      h("p.muted", HOW, Boolean(claim?.evidence) && " Evidence for a reworded claim has to be confirmed again."),
    ],
    async ({ claims }, key) => {
      const lines = [
        ...new Set(
          claims
            .split("\n")
            .map((line) => line.trim())
            .filter(Boolean),
        ),
      ];
      const over = lines.map((line) => tooLong(line, MOST_CHARACTERS)).find(Boolean);
      if (over) throw new Error(`A claim is too long. ${over}`);
      const statement = statementOf(storyId, stop);
      if (claim) await patch(`/stories/${storyId}/claims/${claim.topic_id}`, { claim: lines.shift(), statement });
      for (const [at, line] of lines.entries()) {
        if (!made.has(line))
          made.set(
            line,
            (
              await post(
                `/stories/${storyId}/claims`,
                { claim: line, statement },
                `${key}-${statement?.draft_id}-${at}`,
              )
            ).id,
          );
      }
      return claim?.topic_id ?? made.get(lines[0]);
    },
  );
}

/**
 * @param {number} storyId
 * @param {Stop} stop
 * @param {Api.ChecklistItem[]} claims
 */
export async function tie(storyId, stop, claims) {
  /** @param {Api.ChecklistItem} claim */
  const isLoose = (claim) => (claim.statement?.sentence ?? null) === null;
  const others = claims.filter((claim) => claim.statement?.sentence !== stop.sentence?.index);
  if (!others.length) return void toast("There is no other claim to tie to this sentence.");
  const options = others.toSorted((one, other) => Number(isLoose(other)) - Number(isLoose(one)));
  return ask(
    "Tie a claim to this sentence",
    [
      excerpt(stop.sentence?.text),
      choice(
        "Claim",
        "topic",
        options.map(({ topic_id, claim }) => ({ value: topic_id, label: claim })),
      ),
      h(
        "p.muted",
        "Unless the claim has these very words, its evidence and verdict have to be confirmed for this sentence.",
      ),
    ],
    async ({ topic }) =>
      (await patch(`/stories/${storyId}/claims/${Number(topic)}`, { statement: statementOf(storyId, stop) })).id,
    "Tie",
  );
}

/** @type {(storyId: number, claim: Api.ChecklistItem) => Promise<undefined>} */
export const removeClaim = async (storyId, { topic_id, claim }) => {
  const warning = `“${claim}” is erased, with everyone’s labels, notes and editions for it. The draft and the sources stay.`;
  if (await confirm("Remove this claim?", warning, "Remove", { danger: true }))
    await remove(`/stories/${storyId}/claims/${topic_id}`);
};

/** @param {string | undefined} text */
const excerpt = (text) => h("blockquote.wording", { dir: "auto" }, text);
