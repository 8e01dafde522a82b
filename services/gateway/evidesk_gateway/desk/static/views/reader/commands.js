// Everything a checker can do in the reader, by the name of its shortcut. Keys and buttons call the same functions.

import { DECISIONS, isClosed } from "../../core/labels.js";
import { ownKey } from "../../core/session.js";
import { seen } from "../../ui/sight.js";
import { toast } from "../../ui/toast.js";
import { topicKeys } from "../topic/frame.js";
import { undoKeys, undoOffer } from "../undo.js";
import { closingCommands } from "./closing.js";
import { labelSentence } from "./labelling.js";
import { teamStops, undecided } from "./marks.js";
import { showOriginal } from "./original.js";
import { chooseQuote } from "./quote.js";
import { addComment, editNote } from "./writing.js";

/**
 * @import { Reader } from "./reader.js"
 * @typedef {import("../../ui/keys.js").Handlers & {reopen?: () => unknown}} Commands
 */

// A decision typed so soon after a move that went astray was meant for a sentence that the checker never reached.
const HASTE_MS = 600;

export const movingOn = {
  get isOn() {
    return localStorage.getItem(ownKey("move on")) === "true";
  },
  set isOn(value) {
    localStorage.setItem(ownKey("move on"), String(value));
  },
};

/**
 * @param {Reader} reader
 * @returns {Commands}
 */
export function readerCommands(reader) {
  const { topic, text, cursor, suggestions, team, mayEdit, visit } = reader;

  /**
   * Past the last one it starts again from the other end.
   * @param {boolean} forwards
   */
  function jump(forwards) {
    const [stops, from] = [team.isShown ? teamStops(reader) : undecided(reader), cursor.origin()];
    if (stops.length === 0) {
      visit.strayedAt = performance.now();
      toast(whyNoStops(reader));
    } else if (forwards) cursor.moveTo(stops.find((index) => index > from) ?? stops[0]);
    else cursor.moveTo(stops.findLast((index) => index < from) ?? stops.at(-1));
  }

  /** @type {(entry: [string, () => unknown]) => [string, () => unknown]} */
  const guarded = ([name, command]) => [
    name,
    () => {
      if (team.isShown) return toast("You are looking at the team’s marks. Choose “Mine” to label.");
      if (visit.isLeaving && name !== "undo") return;
      if (name in DECISIONS && performance.now() - visit.strayedAt < HASTE_MS) return;
      // A note or a quote shows its sentence in a dialog.
      if (!(name in DECISIONS) || seen(text.node(cursor.index))) return command();
    },
  ];

  return {
    ...topicKeys(topic),
    nextSuggestion: () => jump(true),
    previousSuggestion: () => jump(false),
    nextSentence: () => cursor.moveTo(Math.floor(cursor.origin() + 1)),
    previousSentence: () => cursor.moveTo(Math.ceil(cursor.origin() - 1)),
    fewer: () => suggestions.setLevel(suggestions.level - 1),
    more: () => suggestions.setLevel(suggestions.level + 1),
    original: () => visit.isLeaving || showOriginal(reader),
    ...(mayEdit && { comment: () => visit.isLeaving || addComment(reader) }),
    ...(mayEdit && Object.fromEntries(Object.entries(labellingCommands(reader)).map(guarded))),
  };
}

/** @param {Reader} reader */
function whyNoStops({ team, suggestions, state, mayEdit }) {
  if (team.isShown) return "The team has marked nothing in this source.";
  if (!suggestions.scores) return "The suggestions haven’t arrived yet. You can read and mark meanwhile.";
  return `No undecided suggestions.${mayEdit && !isClosed(state) ? " Mark what the model missed, then finish with F." : ""}`;
}

/** @param {Reader} reader */
function labellingCommands(reader) {
  const { source, topic, labels, cursor, visit } = reader;
  const current = () => labels.get(cursor.index);

  /** @param {Partial<Desk.Label>} fields */
  function label(fields) {
    const { index } = cursor;
    labelSentence(reader, index, fields);
    const next = movingOn.isOn ? undecided(reader).find((other) => other > index) : undefined;
    cursor.moveTo(next ?? index);
  }

  /**
   * The same key drops a stance, but confirms one that was given for an earlier wording.
   * @param {Desk.Stance} stance
   */
  function toggleStance(stance) {
    label({ ...DECISIONS.accept, stance: current()?.stance === stance && !current()?.outdated ? null : stance });
  }

  /** @type {import("../undo.js").Show} */
  const show = (documentId, index) => {
    if (documentId !== source.id || visit.isOver) return false;
    visit.isLeaving = false;
    cursor.moveTo(index);
    return true;
  };

  function clear() {
    const hadNote = current()?.note;
    const step = labelSentence(reader, cursor.index, null);
    if (hadNote) toast("The label and its note are cleared.", { offers: undoOffer(step, show) });
    cursor.moveTo(cursor.index);
  }

  return {
    accept: () => label(DECISIONS.accept),
    reject: () => label(DECISIONS.reject),
    supports: () => toggleStance("supports"),
    contradicts: () => toggleStance("contradicts"),
    context: () => label(DECISIONS.context),
    repeats: () => label(DECISIONS.repeats),
    clear,
    note: () => editNote(reader),
    quote: () => chooseQuote(reader),
    ...undoKeys(topic.id, show),
    ...closingCommands(reader),
  };
}
