// Making claims of a draft's sentences, and rewording, splitting, tying and removing them.

import { newKey, patch, post, remove } from "../../core/api.js";
import { ask, confirm } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { choice, textarea, tooLong } from "../../ui/forms.js";
import { toast } from "../../ui/toast.js";
import { similarClaims } from "../search/similar.js";

/** @import { Stop } from "./lines.js" */

const MOST_CHARACTERS = 2000;
const HOW = "Word each claim so that it stands on its own. To split, put each on its own line with Shift+Enter. Enter saves.";

/** Each of these resolves to the id of the topic to show, if there is one. */
export class ClaimActions {
  /**
   * @param {number} storyId
   * @param {() => number | undefined} draftId
   */
  constructor(storyId, draftId) {
    this.path = `/stories/${storyId}/claims`;
    /** @param {Api.DraftSentenceView | undefined} sentence */
    this.statementAt = (sentence) => sentence && { draft_id: draftId(), sentence: sentence.index };
  }

  /** @param {Api.DraftSentenceView} sentence */
  async pick(sentence) {
    if (tooLong(sentence.text, MOST_CHARACTERS)) return this.reword({ key: "", sentence });
    return (await post(this.path, { claim: sentence.text, statement: this.statementAt(sentence) }, newKey())).id;
  }

  /**
   * The first line rewords the claim, if there is one, and the others are new claims on the same sentence.
   * @param {Stop} stop
   */
  reword({ sentence, claim }) {
    const statement = this.statementAt(sentence);
    const changed = claim?.statement?.change === "changed" ? claim.statement : null;
    const wasVerbatim = changed?.wording === claim?.claim;
    const wording = (wasVerbatim ? sentence?.text : claim?.claim) ?? sentence?.text ?? "";
    // Kept by line, so that saving again after an error doesn't add the earlier lines twice.
    const made = new Map();
    const save = async ({ claims }, key) => {
      const lines = [...new Set(claims.split("\n").map((line) => line.trim()).filter(Boolean))];
      const over = lines.map((line) => tooLong(line, MOST_CHARACTERS)).find(Boolean);
      if (over) throw new Error(`A claim is too long. ${over}`);
      if (claim) await patch(`${this.path}/${claim.topic_id}`, { claim: lines.shift(), statement });
      for (const [at, line] of lines.entries()) {
        if (!made.has(line)) made.set(line, (await post(this.path, { claim: line, statement }, `${key}-${at}`)).id);
      }
      return claim?.topic_id ?? made.get(lines[0]);
    };
    const field = textarea("Claims, one a line", "claims", { class: "short claim", required: true, autofocus: true }, wording);
    return ask(changed ? "This statement has changed" : claim ? "Reword or split the claim" : "Make claims", [
      changed && [h("p.muted", "It was checked as:"), excerpt(changed.wording), h("p.muted", "The draft now says:")],
      sentence && excerpt(sentence.text),
      changed && !wasVerbatim && h("p.muted", "Make sure that the claim still says what the draft does. Its evidence then has to be confirmed again."),
      field,
      similarClaims(/** @type {HTMLTextAreaElement} */ (field.lastChild), claim?.topic_id),
      h("p.muted", HOW, Boolean(claim?.evidence) && " Evidence for a reworded claim has to be confirmed again."),
    ], save);
  }

  /**
   * @param {Api.DraftSentenceView} sentence
   * @param {Api.ChecklistItem[]} claims
   */
  async tie(sentence, claims) {
    const isLoose = (claim) => (claim.statement?.sentence ?? null) === null;
    const others = claims.filter((claim) => claim.statement?.sentence !== sentence.index);
    if (!others.length) return toast("There is no other claim to tie to this sentence.");
    const options = others.toSorted((one, other) => Number(isLoose(other)) - Number(isLoose(one)));
    const statement = this.statementAt(sentence);
    return ask("Tie a claim to this sentence", [
      excerpt(sentence.text),
      choice("Claim", "topic", options.map(({ topic_id, claim }) => ({ value: topic_id, label: claim }))),
      h("p.muted", "Unless the claim has these very words, its evidence and verdict have to be confirmed for this sentence."),
    ], async ({ topic }) => (await patch(`${this.path}/${topic}`, { statement })).id, "Tie");
  }

  /** @param {Api.ChecklistItem} claim */
  async remove({ topic_id, claim }) {
    const warning = `“${claim}” is erased, with everyone’s labels, notes and editions for it. The draft and the sources stay.`;
    if (await confirm("Remove this claim?", warning, "Remove", { danger: true })) await remove(`${this.path}/${topic_id}`);
  }
}

const excerpt = (text) => h("blockquote.wording", { dir: "auto" }, text);
