import { getAll, newKey, post, remove } from "../../core/api.js";
import { ask, confirm, dialog, isDialogOpen } from "../../ui/dialogs.js";
import { say } from "../../ui/direction.js";
import { button, h } from "../../ui/dom.js";
import { form, submitButton, textarea } from "../../ui/forms.js";
import { useListeners } from "../../ui/hooks.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { useState } from "../../vendor/hooks.js";
import { reuseButton } from "../story/reuse.js";
import { hasWords, linksOfList } from "./pasted-links.js";

const MOST_MEGABYTES = 50;
const FIELD = "Paste links, or the text of a source";

/** @typedef {Api.Added & {withdrawn?: boolean}} Added */

/**
 * Checks first what a browser would report only as a lost connection.
 * @param {File} file
 */
export async function fileForm(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(`A file can be ${MOST_MEGABYTES} MB at most.`);
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error("This can’t be opened. If it is a folder, add the files in it, or a ZIP of it.");
    });
  const body = new FormData();
  body.append("file", file);
  return body;
}

/**
 * @param {(files: File[]) => unknown} use
 * @param {boolean} multiple
 */
export function chooseFiles(use, multiple) {
  const field = Object.assign(document.createElement("input"), { type: "file", multiple });
  field.onchange = () => use([...(field.files ?? [])]);
  field.click();
}

/**
 * Shows how a table was read under the form, while one is on screen.
 * @type {((note: (close: () => void) => Desk.Child) => void) | null}
 */
let addNote = null;

function TableNotes() {
  const [notes, setNotes] = useState(/** @type {((close: () => void) => Desk.Child)[]} */ ([]));
  useListeners((signal) => {
    addNote = (note) => setNotes((others) => [...others, note]);
    signal.onabort = () => (addNote = null);
  }, []);
  return h(
    ".table-notes",
    { role: "status" },
    notes.map((note) => note(() => setNotes((all) => all.filter((other) => other !== note)))),
  );
}

/** @param {Desk.Owner} owner */
export function addSourcesForm(owner) {
  return h(
    ".card.drop-zone",
    form(
      ({ text }, key) => addText(owner, text, key),
      textarea(FIELD, "text", { required: true, rows: 3, placeholder: "https://…" }),
      h(
        ".row",
        submitButton("Add"),
        button("Choose files…", () => chooseFiles((files) => addFiles(owner, files), true)),
        reuseButton(owner),
        h("span.muted", "or drop them anywhere: pages, PDF, office files, images, mail, transcripts, ZIP"),
      ),
    ),
    h(TableNotes),
  );
}

/**
 * Takes in what is dropped or pasted on the page, if there is an owner.
 * @param {Desk.Owner | false} owner
 */
export const useDrops = (owner) => useListeners((signal) => owner && acceptDrops(owner, signal), [owner]);

/**
 * Files are added at once. Text and links are shown first, since a stray paste may hold anything.
 * @param {Desk.Owner} owner
 * @param {AbortSignal} signal
 */
function acceptDrops(owner, signal) {
  /** @type {(type: string, listener: (event: any) => unknown) => void} */
  const listen = (type, listener) => addEventListener(type, listener, { signal });
  /** @param {boolean} isOn */
  const highlight = (isOn) => document.body.classList.toggle("dropping", isOn);
  let startedHere = false;

  /**
   * @param {Event & {target: Element}} event
   * @param {DataTransfer} transfer
   */
  function take(event, transfer) {
    const text = transfer.getData("text/plain").trim();
    if (isDialogOpen()) return;
    if (text && event.target.matches?.("input, textarea") && !(event.type === "drop" && transfer.files.length)) return;
    event.preventDefault();
    if (transfer.files.length) addFiles(owner, [...transfer.files]);
    else if (text) {
      const field = textarea(FIELD, "text", { required: true, rows: 8 }, text);
      ask(
        `Add to this ${owner.startsWith("/stories") ? "story" : "topic"}?`,
        field,
        (values, key) => addText(owner, values.text, key),
        "Add",
      );
    }
  }

  listen("paste", (event) => take(event, event.clipboardData));
  listen("dragstart", () => (startedHere = true));
  listen("dragend", () => (startedHere = false));
  listen("dragleave", (event) => event.relatedTarget || highlight(false));
  listen("dragover", (event) => {
    if (startedHere) return;
    event.preventDefault();
    highlight(true);
  });
  listen("drop", (event) => {
    highlight(false);
    if (!startedHere) take(event, event.dataTransfer);
  });
}

/**
 * @param {Desk.Owner} owner
 * @param {string} text
 * @param {string} key
 */
async function addText(owner, text, key) {
  const links = linksOfList(text);
  if (!links.length) return toast(summary(await add(owner, { text }, key)));
  const added = [];
  const problems = [];
  for (const [at, url] of links.entries()) {
    try {
      added.push(...(await add(owner, { url }, `${key}-${at}`)));
    } catch (error) {
      if (error.temporary) throw error;
      problems.push(`${url}: ${error.message}`);
    }
  }
  // Thrown, so that the list stays in its field to be corrected.
  if (problems.length) throw new Error([summary(added), ...problems].join("\n").trim());
  toast(summary(added) + (hasWords(text) ? " Only the links were taken, not the words around them." : ""));
}

/**
 * @param {Desk.Owner} owner
 * @param {File[]} files
 */
async function addFiles(owner, files) {
  const added = [];
  const problems = [];
  for (const [at, file] of files.entries()) {
    toast(say`Uploading ${file.name} (${at + 1} of ${files.length})…`);
    try {
      const items = await add(owner, await fileForm(file), newKey());
      added.push(...items);
      noteTable(owner, file, items);
    } catch (error) {
      problems.push(say`${file.name}: ${error.message}`);
    }
  }
  toast([summary(added), ...problems].join("\n").trim(), { error: problems.length > 0 });
}

/**
 * Says which way a table was read, and offers the other.
 * @param {Desk.Owner} owner
 * @param {File} file
 * @param {Added[]} items
 */
function noteTable(owner, file, items) {
  const fromTables = items.filter((item) => item.table && !item.duplicate);
  const way = fromTables[0]?.table;
  if (!way || fromTables.some((item) => item.table !== way)) return;
  const asRows = way === "rows";
  const how = asRows
    ? "a table of figures: each row is a sentence"
    : `a list of ${count(fromTables.length, "document")}`;
  /** @param {() => void} close */
  const note = (close) =>
    h(
      "p.muted",
      `“${file.name}” was read as ${how}. `,
      button(asRows ? "Read as a list of documents" : "Read as one table", () => readTheOtherWay(close), {
        class: "plain",
      }),
    );
  if (addNote) addNote(note);
  else
    dialog("How the table was read", (close) => [
      note(close),
      h(
        ".buttons",
        button("Close", () => close()),
      ),
    ]);

  /** @param {() => void} closeNote */
  async function readTheOtherWay(closeNote) {
    const warning = "This replaces what was read before, with any labels on it.";
    if (!(await confirm(`Read “${file.name}” the other way?`, warning, "Read it again"))) return;
    const body = await fileForm(file);
    body.append("table", asRows ? "documents" : "rows");
    const others = await add(owner, body, newKey());
    for (const { id } of fromTables.filter((item) => !others.some((other) => other.id === item.id))) {
      await remove(owner.startsWith("/stories") ? `${owner}/documents/${id}` : `/documents/${id}`);
    }
    closeNote();
    noteTable(owner, file, others);
  }
}

/**
 * @param {Desk.Owner} owner
 * @param {object} body
 * @param {string} key
 * @returns {Promise<Added[]>}
 */
async function add(owner, body, key) {
  const { items } = await post(`${owner}/documents`, body, key);
  if (!items.some((item) => item.duplicate)) return items;
  const withdrawn = (await getAll(`${owner}/documents`)).items.flatMap((source) => (source.withdrawn ? source.id : []));
  return items.map((item) => ({ ...item, withdrawn: withdrawn.includes(item.id) }));
}

/** @param {Added[]} items */
function summary(items) {
  const retried = items.filter((item) => item.retried);
  const known = items.filter((item) => item.duplicate && !item.retried);
  const withdrawn = known.filter((item) => item.withdrawn);
  const fresh = items.length - known.length - retried.length;
  /** @param {Added[]} some */
  const named = (some) => (some.length === 1 ? `“${some[0].title}”` : `${some.length} sources`);
  /** @param {Added[]} some */
  const are = (some) => `${named(some)} ${some.length === 1 ? "is" : "are"}`;
  return [
    fresh && `Added ${count(fresh, "source")}.`,
    retried.length && `Trying ${named(retried)} again.`,
    known.length && `${are(known)} already here.`,
    withdrawn.length && `${are(withdrawn)} withdrawn, and no evidence until restored among the sources.`,
  ]
    .filter(Boolean)
    .join(" ");
}
