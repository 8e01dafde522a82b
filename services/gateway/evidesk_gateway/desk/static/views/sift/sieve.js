import { get } from "../../core/api.js";
import { on } from "../../core/events.js";
import { changedLabel, readLabels, sameLabel } from "../../core/labels.js";
import { isLabel, unsaved } from "../../core/outbox.js";
import { followScores } from "../topic/scores.js";
import { decide, undo } from "../undo.js";

// Enough to go on with while the model learns the last label, or the gateway is out of reach for a moment.
const AHEAD = 8;
const MOST_ASKED = 50;

/** @type {(documentId: number, index: number) => string} */
const keyOf = (documentId, index) => `${documentId}/${index}`;
/** @param {Api.Sifted} item */
const itemKey = (item) => keyOf(item.document_id, item.index);

/** The sentence being judged, and those that come next. It changes only by the checker's act. Fires `change`. */
export class Sieve extends EventTarget {
  /** @type {Api.Sifting | null} */
  answer = null;
  /** @type {Api.Sifted | undefined} */
  item;
  /** The index that keys act on: the item's own, or a neighbour's. */
  at = 0;
  /**
   * The labels made here, which an answer may not have yet.
   * @type {Map<string, Desk.Label | null>}
   */
  #labels = new Map();
  /** @type {Set<string>} */
  #skipped = new Set();
  /** @type {Api.Sifted[]} */
  #passed = [];
  #topic;

  /**
   * @param {Api.TopicView} topic
   * @param {AbortSignal} signal
   */
  constructor(topic, signal) {
    super();
    this.#topic = topic;
    for (const change of unsaved()) this.#note(change);
    on("decided", (change) => this.#note(change), signal);
    this.refresh = followScores(topic.id, () => this.#ask(), signal);
  }

  get hasSkipped() {
    return this.#skipped.size > 0;
  }

  /**
   * A label made elsewhere is known only as far as `evidence`, and an outdated one has to be made again.
   * @param {Api.Neighbour} sentence
   * @returns {Desk.Label | null}
   */
  labelOf({ index, evidence, outdated }) {
    const own = this.item && this.#labels.get(keyOf(this.item.document_id, index));
    if (own !== undefined) return own;
    return evidence === null || outdated ? null : { evidence, stance: null, note: null };
  }

  /** @param {number} step */
  move(step) {
    if (this.item?.around.some(({ index }) => index === this.at + step)) this.moveTo(this.at + step);
  }

  /** @param {number} index */
  moveTo(index) {
    this.#show(this.item, index);
  }

  /**
   * Labels the sentence at the cursor, or with null clears its label. Judging the item itself brings the next.
   * @param {Partial<Desk.Label> | null} fields
   */
  async judge(fields) {
    const { item, at } = this;
    const sentence = item?.around.find(({ index }) => index === at);
    if (!item || !sentence) return;
    const documentId = item.document_id;
    let before = this.labelOf(sentence);
    // Its note and quote have to be kept.
    if (sentence.evidence !== null && !this.#labels.has(keyOf(documentId, at))) before = new Map(await readLabels(documentId)).get(at) ?? null;
    const after = fields && changedLabel(before, fields);
    const { id: topicId, wording } = this.#topic;
    if (!sameLabel(before, after) || before?.outdated) decide({ topicId, documentId, index: at, wording, text: sentence.text, before, after });
    if (!this.item || itemKey(this.item) !== itemKey(item)) return;
    if (after && at === item.index) this.#advance();
    else this.#show(item, at);
  }

  skip() {
    if (this.item && !this.#labels.get(itemKey(this.item))) this.#skipped.add(itemKey(this.item));
    this.#advance();
    this.refresh();
  }

  unskip() {
    this.#skipped.clear();
    this.#advance();
  }

  back() {
    const item = this.#passed.pop();
    if (item) this.#return(item, item.index);
  }

  async undo() {
    const [change] = (await undo({ stay: true }))?.changes ?? [];
    if (!change || !isLabel(change)) return;
    /** @param {Api.Sifted | undefined} item */
    const holds = (item) => item?.document_id === change.documentId && item.around.some(({ index }) => index === change.index);
    const own = this.#passed.findLast((item) => itemKey(item) === keyOf(change.documentId, change.index));
    const item = own ?? (holds(this.item) ? this.item : this.#passed.findLast(holds));
    if (item) this.#return(item, change.index);
  }

  /** @type {(item: Api.Sifted, at: number) => void} */
  #return(item, at) {
    this.#passed = this.#passed.filter((other) => other !== item);
    this.#skipped.delete(itemKey(item));
    this.#show(item, at);
  }

  #advance() {
    if (this.item) this.#passed.push(this.item);
    const isOpen = (item) => !this.#labels.get(itemKey(item)) && !this.#skipped.has(itemKey(item));
    const next = this.answer?.untrained ? undefined : this.answer?.items.find(isOpen);
    this.#show(next, next?.index);
  }

  /** @type {(item?: Api.Sifted, at?: number) => void} */
  #show(item, at = 0) {
    [this.item, this.at] = [item, at];
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Desk.Change} change */
  #note(change) {
    if (isLabel(change)) this.#labels.set(keyOf(change.documentId, change.index), change.after);
  }

  async #ask() {
    const limit = Math.min(MOST_ASKED, AHEAD + this.#skipped.size);
    /** @type {Api.Sifting} */
    const answer = await get(`/topics/${this.#topic.id}/sift?limit=${limit}`);
    // With the predictor down, those already fetched are still worth judging.
    this.answer = answer.notice && !answer.items.length ? { ...answer, items: this.answer?.items ?? [] } : answer;
    const { item } = this;
    if (item) this.#show(answer.items.find((newer) => itemKey(newer) === itemKey(item)) ?? item, this.at);
    else this.#advance();
    return answer;
  }
}
