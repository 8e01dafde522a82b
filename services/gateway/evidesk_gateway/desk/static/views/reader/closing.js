// Finishing a document or setting it aside, and going on to the next.

import { decide, stateOf } from "../../core/decisions.js";
import { go, readerAddress } from "../../core/router.js";
import { confirm } from "../../ui/dialogs.js";
import { toast } from "../../ui/toast.js";
import { count, STATES } from "../../ui/words.js";
import { nextDocument } from "../topic/queue.js";
import { undoOffer } from "../undo.js";
import { undecided } from "./marks.js";

/** @import { Reader } from "./reader.js" */

// The same key again, this soon after the next document has opened, is likelier a slip than a decision.
const HASTE_MS = 1500;
const MEANINGS = {
  finished: "Finishing tells your model that whatever you did not accept is not evidence.",
  set_aside: "It leaves the queue, and the next one opens.",
};

/** How the document before this one was closed, and where that led. */
let last = { state: "", next: "" };

/**
 * When the document was opened, and whether by closing the one before.
 * @param {number} documentId
 */
export function arrival(documentId) {
  const by = last.next === readerAddress(documentId) ? last.state : "";
  last = { state: "", next: "" };
  return { at: performance.now(), by };
}

/** @param {Reader} reader */
export function closingCommands(reader) {
  const { source, topic, suggestions, cursor, visit } = reader;
  const stateNow = () => stateOf(visit.latest.current.source);
  /** @param {string} state */
  const isHasty = (state) =>
    state === visit.arrival.by && !visit.hasDecided && performance.now() - visit.arrival.at < HASTE_MS;

  /** @param {Desk.ReadingState} after */
  function setState(after) {
    const change = {
      topicId: topic.id,
      documentId: source.id,
      text: source.title,
      before: stateNow(),
      after,
      wording: topic.wording,
    };
    return decide(change.before === after ? [] : [change], cursor.index);
  }

  /** @param {Desk.ReadingState} state */
  async function close(state) {
    const step = setState(state);
    let then = "";
    visit.isLeaving = true;
    try {
      const next = await nextDocument(topic.id);
      // An undo while the next document is being looked for keeps the checker here.
      if (visit.isOver || !visit.isLeaving || stateNow() !== state) return void (visit.isLeaving = false);
      if (!next) then = " That was the last one in the queue.";
      last = { state, next: next ?? "" };
      go(next ?? `#/topics/${topic.id}/evidence`);
    } catch (error) {
      // Offline the call fails at once, while the keys meant for the next document are still coming.
      setTimeout(() => (visit.isLeaving = false), HASTE_MS);
      if (!error.temporary) throw error;
      then = " The next document can be opened when the connection is back.";
    }
    toast(`${STATES[state]}: “${source.title}”.${then}`, { offers: undoOffer(step) });
  }

  /** @param {number[]} open */
  function doubtOnFinishing(open) {
    if (reader.state === "finished") return;
    if (open.length > 0) return `Finish with ${count(open.length, "suggestion")} undecided?`;
    if (suggestions.isSearching) return "Finish before the suggestions have arrived?";
    if (isHasty("finished")) return `Finish “${source.title}” too?`;
  }

  async function finish() {
    const open = undecided(reader);
    const doubt = doubtOnFinishing(open);
    const no = open.length > 0 ? "Review them" : "Keep reading";
    const answer = !doubt || (await confirm(doubt, MEANINGS.finished, "Finish anyway", { no }));
    if (answer) await close("finished");
    else if (answer === false) cursor.moveTo(open[0]);
  }

  async function setAside() {
    const question = `Set “${source.title}” aside too?`;
    if (!isHasty("set_aside") || (await confirm(question, MEANINGS.set_aside, "Set aside", { no: "Keep reading" })))
      await close("set_aside");
  }

  return { finish, setAside, reopen: () => setState("reading") };
}
