// Finishing a document or setting it aside, and taking that back.

import { on } from "../../core/events.js";
import { send } from "../../core/outbox.js";
import { go, placeOf } from "../../core/router.js";
import { confirm } from "../../ui/dialogs.js";
import { toast } from "../../ui/toast.js";
import { count, STATES } from "../../ui/words.js";
import { nextDocument } from "../topic/queue.js";
import { undecided } from "./marks.js";

/** The closing that led to the page on screen: `{led, undo}`, with that page's address. */
let last = null;

const here = () => location.hash.split("?")[0];

export function undoClosing() {
  if (last?.led !== here()) return false;
  last.undo();
  return true;
}

export function closingCommands(reader) {
  const { source, topic, decisions, cursor, signal } = reader;

  async function close(state) {
    if (decisions.state !== state) decisions.setState(state);
    const [place, documentId, text] = [placeOf(source.id, cursor.index), source.id, source.title];
    const closing = { led: here(), undo };
    function undo() {
      if (last === closing) last = null;
      if (signal.aborted) send({ documentId, text, before: state, after: "reading" });
      else decisions.setState("reading");
      toast(`Reopened “${text}”.`);
      go(place);
    }
    last = closing;

    let then = "";
    try {
      const next = await nextDocument(topic.id);
      if (signal.aborted || decisions.state !== state) return;
      if (!next) then = " That was the last one in the queue.";
      go((closing.led = next ?? `#/topics/${topic.id}/evidence`));
    } catch (error) {
      if (!error.temporary) throw error;
      then = " The next document can be opened when the connection is back.";
    }
    toast(`${STATES[state]}: “${text}”.${then}`, { undo });
  }

  async function finish() {
    const open = undecided(reader);
    const question = `Finish with ${count(open.length, "suggestion")} undecided?`;
    const meaning = "Finishing tells your model that whatever you did not accept is not evidence.";
    const answer = open.length === 0 || (await confirm(question, meaning, "Finish anyway", { no: "Review them" }));
    if (answer) await close("finished");
    else if (answer === false) cursor.moveTo(open[0]);
  }

  return { finish, setAside: () => close("set_aside"), reopen: () => decisions.setState("reading") };
}

on("account", () => (last = null));
