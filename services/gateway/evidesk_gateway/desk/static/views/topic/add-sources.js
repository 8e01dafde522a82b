import { newKey, post, remove } from "../../core/api.js";
import { emit } from "../../core/events.js";
import { ask, confirm, inform } from "../../ui/dialogs.js";
import { isolated } from "../../ui/direction.js";
import { button, h } from "../../ui/dom.js";
import { form, submitButton, textarea } from "../../ui/forms.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { reuseButton } from "../story/reuse.js";
import { linksOfList } from "./pasted-links.js";

const MOST_MEGABYTES = 50;
const FIELD = "Paste links, or the text of a source";

const pathOf = (place) => (typeof place === "string" ? place : `/topics/${place}`);

/** Checks first what a browser would report only as a lost connection. */
export async function fileForm(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(`A file can be ${MOST_MEGABYTES} MB at most.`);
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error("This can’t be opened. If it is a folder, add the files in it, or a ZIP of it.");
  });
  const body = new FormData();
  body.append("file", file);
  return body;
}

export function chooseFiles(use, multiple) {
  h("input", { type: "file", multiple, onchange: (event) => use([...event.target.files]) }).click();
}

/** `place` is a topic's id, or a story's path. */
export function addSourcesForm(place) {
  return h(".card.drop-zone", form(({ text }, key) => addText(place, text, key),
    textarea(FIELD, "text", { required: true, rows: 3, placeholder: "https://…" }),
    h(".row",
      submitButton("Add"),
      button("Choose files…", () => chooseFiles((files) => addFiles(place, files), true)),
      reuseButton(pathOf(place)),
      h("span.muted", "or drop them anywhere: pages, PDF, office files, images, mail, transcripts, ZIP"),
    ),
  ), h(".table-notes", { role: "status" }));
}

/** Files are added at once. Text and links are shown first, since a stray paste may hold anything. */
export function acceptDrops(place, signal) {
  const listen = (type, listener) => addEventListener(type, listener, { signal });
  const highlight = (isOn) => document.body.classList.toggle("dropping", isOn);
  let startedHere = false;

  function take(event, transfer) {
    const text = transfer.getData("text/plain").trim();
    if (document.querySelector("dialog[open]")) return;
    if (text && event.target.matches?.("input, textarea") && !(event.type === "drop" && transfer.files.length)) return;
    event.preventDefault();
    if (transfer.files.length) addFiles(place, [...transfer.files]);
    else if (text) {
      const field = textarea(FIELD, "text", { required: true, rows: 8 }, text);
      ask(`Add to this ${typeof place === "string" ? "story" : "topic"}?`, field, (values, key) => addText(place, values.text, key), "Add");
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

async function addText(place, text, key) {
  const links = linksOfList(text);
  if (!links.length) return toast(summary(await add(place, { text }, key)));
  const added = [];
  const problems = [];
  for (const [at, url] of links.entries()) {
    try {
      added.push(...(await add(place, { url }, `${key}-${at}`)));
    } catch (error) {
      if (error.temporary) throw error;
      problems.push(`${url}: ${error.message}`);
    }
  }
  // Thrown, so that the list stays in its field to be corrected.
  if (problems.length) throw new Error([summary(added), ...problems].join("\n").trim());
  toast(summary(added));
}

async function addFiles(place, files) {
  const added = [];
  const problems = [];
  for (const [at, file] of files.entries()) {
    toast(`Uploading ${isolated(file.name)} (${at + 1} of ${files.length})…`);
    try {
      const items = await add(place, await fileForm(file), newKey());
      added.push(...items);
      noteTable(place, file, items);
    } catch (error) {
      problems.push(`${file.name}: ${error.message}`);
    }
  }
  toast([summary(added), ...problems].join("\n").trim(), { error: problems.length > 0 });
}

/** Says which way a table was read, and offers the other. */
function noteTable(place, file, items) {
  const fromTables = items.filter((item) => item.table && !item.duplicate);
  const way = fromTables[0]?.table;
  if (!way || fromTables.some((item) => item.table !== way)) return;
  const asRows = way === "rows";
  const how = asRows ? "a table of figures: each row is a sentence" : `a list of ${count(fromTables.length, "document")}`;
  const note = h("p.muted", `“${file.name}” was read as ${how}. `,
    button(asRows ? "Read as a list of documents" : "Read as one table", readTheOtherWay, { class: "plain" }));
  const notes = document.querySelector(".table-notes");
  if (notes) notes.append(note);
  else inform("How the table was read", note);

  async function readTheOtherWay() {
    const warning = "This replaces what was read before, with any labels on it.";
    if (!(await confirm(`Read “${file.name}” the other way?`, warning, "Read it again"))) return;
    const body = await fileForm(file);
    body.append("table", asRows ? "documents" : "rows");
    const others = await add(place, body, newKey());
    for (const { id } of fromTables.filter((item) => !others.some((other) => other.id === item.id))) {
      await remove(typeof place === "string" ? `${place}/documents/${id}` : `/documents/${id}`);
    }
    note.closest("dialog")?.close();
    note.remove();
    emit("sources");
    noteTable(place, file, others);
  }
}

async function add(place, body, key) {
  const { items } = await post(`${pathOf(place)}/documents`, body, key);
  emit("sources");
  return items;
}

function summary(items) {
  const retried = items.filter((item) => item.retried);
  const known = items.filter((item) => item.duplicate && !item.retried);
  const fresh = items.length - known.length - retried.length;
  const named = (some) => (some.length === 1 ? `“${some[0].title}”` : `${some.length} sources`);
  return [
    fresh && `Added ${count(fresh, "source")}.`,
    retried.length && `Trying ${named(retried)} again.`,
    known.length && `${named(known)} ${known.length === 1 ? "is" : "are"} already here.`,
  ].filter(Boolean).join(" ");
}
