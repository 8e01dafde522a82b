import { onChange } from "../../core/changes.js";
import { on } from "../../core/events.js";
import { changedLabel, readLabels, sameLabel } from "../../core/labels.js";
import { getOrKept, keep } from "../../core/offline.js";
import { isClosed, isLabel, unsaved } from "../../core/outbox.js";
import { session } from "../../core/session.js";
import { decide } from "../undo.js";
import { keepFields, waitingState } from "./loading.js";

/** The checker's labels on one document, and how far they are with it. Fires `change`. */
export class Decisions extends EventTarget {
  /** @type {Map<number, Desk.Label>} */
  labels = new Map();
  unsaved = new Set();
  /** How many changes this window has made since the document was opened. */
  made = 0;
  #source;
  #topic;
  #kept = "[]";

  /**
   * @param {Api.DocumentView} source
   * @param {Api.TopicView} topic
   * @param {AbortSignal} signal
   */
  constructor(source, topic, signal) {
    super();
    [this.#source, this.#topic] = [source, topic];
    const filter = { topic_id: topic.id, document_id: source.id, kinds: ["label", "claim"] };
    const isTeammates = ({ kind, by }) => kind === "label" && by !== null && by !== session.account?.id;
    const reload = onChange(filter, (changes) => (changes.length > 0 && changes.every(isTeammates)) || this.#reload(), signal);
    on("decided", (change) => change.documentId === source.id && this.#show(change), signal);
    on("sources", () => this.#changed(), signal);
    // The outbox is shared, so this also shows what another window has decided while offline.
    on("outbox", (what) => {
      if (what === "discarded") reload();
      source.state = waitingState(source.id) ?? source.state;
      this.#apply(this.#waiting());
      this.#changed();
    }, signal);
  }

  get state() {
    return this.#source.state;
  }

  get isClosed() {
    return isClosed(this.state);
  }

  load() {
    const { id } = this.#source;
    return this.#take(() => getOrKept(`/documents/${id}/labels`, () => readLabels(id)));
  }

  /**
   * `fields` change the sentence's label and keep the rest of it. Null clears it.
   * Giving a verdict confirms a label that was made for an earlier wording of the claim; a note or a quote doesn't.
   * @param {number} index
   * @param {Partial<Desk.Label> | null} fields
   */
  label(index, fields) {
    const before = this.labels.get(index) ?? null;
    const outdated = Boolean(before?.outdated && fields && !("evidence" in fields));
    const after = fields && { ...changedLabel(before, fields), outdated, wording: outdated ? before?.wording : this.#topic.wording };
    if (sameLabel(before, after) && Boolean(before?.outdated) === outdated) return;
    return decide({ ...this.#place(), index, text: this.#source.sentences[index].text, before, after, wording: this.#topic.wording });
  }

  /** `at` is the sentence that undo returns to. */
  setState(after, at) {
    return decide({ ...this.#place(), text: this.#source.title, before: this.state, after, wording: this.#topic.wording }, at);
  }

  #place() {
    return { topicId: this.#topic.id, documentId: this.#source.id };
  }

  #waiting() {
    return unsaved(this.#source.id).filter(isLabel);
  }

  #reload() {
    return this.#take(() => readLabels(this.#source.id));
  }

  async #take(read) {
    // Taken first: an entry that is sent while the answer is on its way would be in neither.
    const [waiting, made] = [this.#waiting(), this.made];
    const saved = await read();
    if (made !== this.made) return this.#take(read);
    this.labels = new Map(saved);
    this.#kept = "";
    this.#apply([...waiting, ...this.#waiting()]);
    this.#changed();
  }

  #show(change) {
    this.made += 1;
    if (isLabel(change)) return this.#apply([change]);
    this.#source.state = change.after;
    keepFields(this.#source.id, { state: change.after });
  }

  #apply(changes) {
    for (const { index, after } of changes) {
      if (after) this.labels.set(index, after);
      else this.labels.delete(index);
    }
  }

  #changed() {
    this.unsaved = new Set(unsaved(this.#source.id).map((entry) => entry.index));
    const json = JSON.stringify([...this.labels]);
    if (json !== this.#kept) keep(`/documents/${this.#source.id}/labels`, [...this.labels]);
    this.#kept = json;
    this.dispatchEvent(new Event("change"));
  }
}
