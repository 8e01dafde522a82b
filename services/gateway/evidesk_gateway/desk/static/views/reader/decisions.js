import { on } from "../../core/events.js";
import { readLabels, sameLabel } from "../../core/labels.js";
import { getOrKept, keep } from "../../core/offline.js";
import { isLabel, send, unsaved } from "../../core/outbox.js";
import { ownKey } from "../../core/session.js";

/** What can be undone, by account and document. It outlives the view, so that a finish can be taken back. */
const histories = new Map();

/** The checker's labels on one document, and how far they are with it. Fires `change` and `decided`. */
export class Decisions extends EventTarget {
  labels = new Map();
  unsaved = new Set();
  #source;
  #history;
  #changes = 0;

  constructor(source, signal) {
    super();
    this.#source = source;
    const key = ownKey(source.id);
    this.#history = histories.get(key) ?? histories.set(key, []).get(key);
    on("outbox", (what) => (what === "discarded" ? this.load() : this.#changed()), signal);
    // Another tab may have labelled meanwhile.
    document.addEventListener("visibilitychange", () => document.hidden || this.load(), { signal });
  }

  get state() {
    return this.#source.state;
  }

  get isClosed() {
    return ["finished", "set_aside"].includes(this.state);
  }

  async load() {
    const { id } = this.#source;
    // An entry that is sent while the answer is on its way would be in neither.
    const [waiting, changes] = [unsaved(id), this.#changes];
    const saved = await getOrKept(`/documents/${id}/labels`, () => readLabels(id));
    if (changes !== this.#changes) return this.load();
    this.labels = new Map(saved);
    for (const entry of [...waiting, ...unsaved(id)]) this.#apply(entry);
    this.#changed();
  }

  /** `fields` change the sentence's label and keep the rest of it. Null clears it. */
  label(index, fields) {
    const before = this.labels.get(index) ?? null;
    const after = fields && { evidence: true, stance: null, note: null, ...before, ...fields };
    if (sameLabel(before, after)) return;
    this.#send({ index, before, after });
    this.#history.push({ index, before });
  }

  setState(after) {
    this.#send({ before: this.state, after });
  }

  /** Takes back the last label, and gives its sentence. */
  undo() {
    const { index, before } = this.#history.pop() ?? {};
    if (index !== undefined) this.#send({ index, before: this.labels.get(index) ?? null, after: before });
    return index;
  }

  #send(change) {
    const { id, title, sentences } = this.#source;
    send({ documentId: id, text: isLabel(change) ? sentences[change.index].text : title, ...change });
    this.#apply(change);
    this.#changes += 1;
    if (isLabel(change)) keep(`/documents/${id}/labels`, [...this.labels]);
    else keep(`/documents/${id}`, this.#source);
    this.#changed();
    this.dispatchEvent(new Event("decided"));
  }

  #apply(change) {
    if (!isLabel(change)) this.#source.state = change.after;
    else if (change.after) this.labels.set(change.index, change.after);
    else this.labels.delete(change.index);
  }

  #changed() {
    this.unsaved = new Set(unsaved(this.#source.id).map((entry) => entry.index));
    this.dispatchEvent(new Event("change"));
  }
}
