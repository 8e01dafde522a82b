// The dialogs for a private note and for a comment to the team. What is typed in them is kept until it is saved.

import { post } from "../../core/api.js";
import { draftNames } from "../../core/drafts.js";
import { ask } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { textarea } from "../../ui/forms.js";
import { LONGEST_NOTE, withHeaders } from "../../ui/words.js";
import { labelSentence } from "./labelling.js";

/** @import { Reader } from "./reader.js" */

const KEYS = "Enter saves, and Shift+Enter starts a new line.";

/** @type {(reader: Reader, kind: string, label: string, saved?: string) => Desk.Child} */
const fields = ({ source, text, cursor: { index } }, kind, label, saved) => [
  h("blockquote.excerpt", { dir: "auto" }, withHeaders(text.sentences[index])),
  textarea(
    label,
    "text",
    {
      class: "short",
      rows: 3,
      maxlength: LONGEST_NOTE,
      autofocus: true,
      required: kind === "comment",
      draft: `/documents/${source.id}#${kind}-${index}`,
    },
    saved,
  ),
];

/** @param {Reader} reader */
export function editNote(reader) {
  const {
    labels,
    visit,
    cursor: { index },
  } = reader;
  const current = labels.get(index);
  const content = fields(reader, "note", "Your note", current?.note ?? "");
  let seen = current?.note;
  /** @param {Record<string, string>} values */
  const save = ({ text }) => {
    const latest = visit.latest.current.labels.get(index);
    if (latest?.note && latest.note !== seen && !text.includes(latest.note)) {
      seen = latest.note;
      /** @type {HTMLTextAreaElement | null} */ (document.querySelector("dialog[open] textarea"))?.setRangeText(
        `${seen}\n\n`,
        0,
        0,
      );
      throw new Error("The note was changed in another window meanwhile. Both are above: edit them, and save again.");
    }
    if (latest || text.trim()) labelSentence(reader, index, { note: text.trim() || null });
  };
  const hint = h("p.muted", current ? "" : "A note also accepts the sentence. ", KEYS);
  return ask("Note", [content, hint], save);
}

/** @param {Reader} reader */
export function addComment(reader) {
  const {
    source,
    cursor: { index },
  } = reader;
  /** @type {import("../../ui/forms.js").Submit} */
  const save = ({ text }, key) => post(`/documents/${source.id}/comments`, { index, text }, key);
  const hint = h("p.muted", "The whole team sees it. It is no vote, and teaches no model. ", KEYS);
  return ask("Comment", [fields(reader, "comment", "Your comment"), hint], save);
}

/**
 * Opens the dialog that a reload or an ended login cut short, if there was one.
 * @param {Reader} reader
 */
export function resumeWriting(reader) {
  const own = new RegExp(`^/documents/${reader.source.id}#(note|comment)-(\\d+)$`);
  const [, kind, index] =
    draftNames()
      .map((name) => name.match(own))
      .find(Boolean) ?? [];
  if (!kind) return;
  reader.cursor.moveTo(Number(index));
  (kind === "note" ? editNote : addComment)(reader);
}
