// Changes that the outbox can't send until the checker decides: conflicts and refusals.

import { isLabel } from "../core/labels.js";
import { chainFrom, discard, insist, settle, unsaved } from "../core/outbox.js";
import { readerAddress } from "../core/router.js";
import { button, h } from "./dom.js";
import { tooLong } from "./forms.js";
import { useEvents } from "./hooks.js";
import { count, LONGEST_NOTE, labelName, STATES } from "./words.js";

export function Conflicts() {
  useEvents("outbox");
  const conflicts = unsaved().filter((entry) => entry.conflict);
  const refused = unsaved().filter((entry) => entry.refused);
  return [
    conflicts.length > 0 && drawConflict(conflicts[0], conflicts.length - 1),
    refused.length > 0 && drawRefused(refused),
  ];
}

/** @param {Desk.Label | null} label */
const described = (label) =>
  [labelName(label), label?.quote && "quoted in part", label?.note && `with the note “${label.note}”`]
    .filter(Boolean)
    .join(", ");

/** @param {Desk.Entry} entry */
const excerpt = (entry) =>
  entry.text && h("p.excerpt", h("a", { href: readerAddress(entry.documentId, entry.index) }, entry.text));

/**
 * The chosen label, with a note that the other side wrote meanwhile added to its own.
 * @param {Desk.Label | null} chosen
 * @param {Desk.Label | null} other
 * @param {Desk.Label | null} base
 */
function withNoteOf(chosen, other, base) {
  if (!chosen || !other?.note || other.note === base?.note || chosen.note?.includes(other.note)) return chosen;
  const own = chosen.note && !other.note.includes(chosen.note) && chosen.note;
  const note = [own, other.note].filter(Boolean).join("\n\n");
  return tooLong(note, LONGEST_NOTE) ? chosen : { ...chosen, note };
}

/**
 * Every window shows the same card, so it names no "here" or "there". Each button stands by what it keeps.
 * @param {Desk.Entry} entry
 * @param {number} others
 */
function drawConflict(entry, others) {
  const [mine, saved] = [chainFrom(entry).at(-1)?.after, entry.conflict?.theirs];
  /** @type {(name: string, own: any, other: any) => Desk.Child} */
  const option = (name, own, other) => {
    const result = isLabel(entry) ? withNoteOf(own, other, entry.before) : own;
    const fate =
      result !== own
        ? "The other’s note is added."
        : other?.note && !own?.note?.includes(other.note) && "The other’s note is dropped.";
    return h(
      ".version",
      h(
        ".grows",
        h("p.excerpt", h("strong", `${name}: `), isLabel(entry) ? described(own) : STATES[own]),
        fate && h("p.muted", fate),
      ),
      button("Keep", () => settle(entry, result), {
        "aria-label": `Keep the ${isLabel(entry) ? "label" : "state"} that is ${name.toLowerCase()}`,
      }),
    );
  };
  return h(
    ".message.bad.conflict",
    { key: entry.key },
    h(
      "strong",
      isLabel(entry)
        ? "This sentence was labelled in two places at once."
        : "This document was closed or reopened in two places at once.",
    ),
    excerpt(entry),
    option("Saved", saved, mine),
    option("Not saved", mine, saved),
    others > 0 && h("p.muted", `${others} more after this one`),
  );
}

/** @param {Desk.Entry[]} entries */
const drawRefused = (entries) =>
  h(
    ".message.bad.conflict",
    h("strong", `${count(entries.length, "change")} could not be saved.`),
    excerpt(entries[0]),
    h(
      "p",
      entries[0].refused?.startsWith("There is no document")
        ? "Its source has been removed, or is no longer open to you."
        : entries[0].refused,
    ),
    h(
      ".buttons",
      button("Discard", () => discard(entries)),
      button("Try again", () => entries.forEach(insist)),
    ),
  );
