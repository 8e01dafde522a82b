import { balanced } from "../../ui/direction.js";
import { clock } from "../../ui/words.js";
import { selectedPart } from "./parts.js";

// A longer document is laid out only where it is on screen, a stretch at a time.
const LAID_OUT_AT_ONCE = 500;
const SENTENCES_A_STRETCH = 60;
// For a stretch's height until it has been on screen.
const CHARACTERS_A_LINE = 72;
const LONGEST_SELECTION = 5000;
const OWN_MARKER = /^(?:[^\p{L}\p{N}\s]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]+|\[\d+\])\s/u;

/**
 * Who said a sentence and when, as far as its source tells.
 * @param {Api.SentenceView} sentence
 */
export const turnOf = ({ speaker, seconds, sent }) =>
  [speaker, typeof seconds === "number" ? clock(seconds) : sent].filter(Boolean).join(" · ");

/** @typedef {{element: HTMLElement, first: number, last: number, lines: number}} Stretch */

/**
 * Quotes are offsets into the text, so nothing may be added to it.
 * @param {string} selector
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function make(selector, attributes = {}, ...children) {
  const [tag, className] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (className) element.className = className;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean).map((child) => (typeof child === "string" ? balanced(child) : child)));
  return element;
}

/**
 * @param {Api.CompactDocument} content
 * @returns {Api.SentenceView[]}
 */
function wholeSentences({ text, headers, sentences }) {
  // Offsets count code points, and a string's own count halves of an emoji.
  const points = /[\u{10000}-\u{10ffff}]/u.test(text) ? [...text] : null;
  return sentences.map(({ header, ...sentence }) => ({
    ...sentence,
    text: points ? points.slice(sentence.start, sentence.end).join("") : text.slice(sentence.start, sentence.end),
    columns: header === null ? null : headers[header],
  }));
}

/** The document as elements, one for each sentence. It is built once: marks only ever change classes. */
export class DocumentText {
  /** @type {HTMLElement[]} */
  #nodes = [];
  /** @type {string[]} */
  #marks = [];
  /** @type {Stretch[]} */
  #stretchOf = [];
  #isLazy;

  /** @param {Api.CompactDocument} content */
  constructor(content) {
    const [sentences, { ocr }] = [wholeSentences(content), content];
    this.sentences = sentences;
    this.#isLazy = sentences.length > LAID_OUT_AT_ONCE;
    this.element = make(this.#isLazy ? ".lazy" : "div");
    // A sign on every sentence, as after OCR, would say no more than the heading does.
    const warnsOfAll = ocr && sentences.every(({ warning }) => warning === sentences[0].warning);
    let stretch = this.#newStretch(0);
    let [block, lastPage] = [stretch.element, /** @type {number | null} */ (null)];
    for (const sentence of sentences) {
      const previous = sentences[sentence.index - 1];
      if (sentence.block !== previous?.block || (!sentence.columns && sentence.speaker !== previous?.speaker)) {
        if (this.#isLazy && sentence.index - stretch.first >= SENTENCES_A_STRETCH)
          stretch = this.#newStretch(sentence.index);
        if (sentence.page && sentence.page !== lastPage)
          stretch.element.append(make("p.page-number", {}, `Page ${sentence.page}`));
        lastPage = sentence.page;
        if (turnOf(sentence)) stretch.element.append(make("p.turn", { dir: "auto" }, turnOf(sentence)));
        block = newBlock(stretch.element, sentence, previous);
        stretch.lines += 1.2;
      } else if (sentence.start > previous.end) {
        block.append(" ");
      }
      const node = sentence.columns
        ? make("tr", {}, ...sentence.text.split("\t").map((cell) => make("td", {}, cell)))
        : make("span", {}, sentence.text);
      node.dataset.index = String(sentence.index);
      if (sentence.warning && !warnsOfAll) node.dataset.doubtful = "";
      block.append(node);
      this.#nodes.push(node);
      this.#stretchOf.push(stretch);
      stretch.last = sentence.index;
      stretch.lines += sentence.text.length / CHARACTERS_A_LINE;
    }
    for (const { element, lines } of new Set(this.#stretchOf))
      element.style.setProperty("--lines", String(Math.round(lines)));
  }

  get length() {
    return this.#nodes.length;
  }

  /** @param {number} index */
  node(index) {
    return this.#nodes[index];
  }

  /** @param {EventTarget | null} target */
  indexAt(target) {
    const node = target instanceof Element && target.closest("[data-index]");
    return node ? Number(node.getAttribute("data-index")) : undefined;
  }

  /** The sentence that has most of the selection, if there is one in the text. */
  selectedIndex() {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    // Selecting the whole page is no choice of a sentence.
    if (range.toString().length > LONGEST_SELECTION) return;
    const around = range.commonAncestorContainer;
    const own = this.indexAt(around instanceof Element ? around : around.parentElement);
    if (own !== undefined || !(around instanceof Element)) return own;
    const sizes = [...around.querySelectorAll("[data-index]")].flatMap((node) => {
      const part = range.intersectsNode(node) && selectedPart(node);
      return part ? { node, size: part.end - part.start } : [];
    });
    return this.indexAt(sizes.sort((one, other) => other.size - one.size)[0]?.node);
  }

  /** @param {string[]} marks */
  paint(marks) {
    marks.forEach((mark, index) => {
      if (mark !== (this.#marks[index] ?? "")) this.#nodes[index].className = mark;
    });
    this.#marks = marks;
  }

  /**
   * In pixels from the top of the window. Estimated off screen, where asking would force a layout.
   * @param {number} index
   */
  topOf(index) {
    const { element, first, last } = this.#stretchOf[index];
    const { top, bottom, height } = element.getBoundingClientRect();
    if (!this.#isLazy || (bottom > 0 && top < innerHeight)) return this.#nodes[index].getBoundingClientRect().top;
    const [start, end] = [this.sentences[first].start, this.sentences[last].end];
    return top + (height * (this.sentences[index].start - start)) / (end - start || 1);
  }

  /**
   * The first sentence that starts below this height in the window.
   * @param {number} y
   */
  firstBelow(y) {
    let [low, high] = [0, this.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.topOf(middle) < y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {number} first */
  #newStretch(first) {
    return { element: this.element.appendChild(make(".stretch")), first, last: first, lines: 0 };
  }
}

/**
 * Gives the element that the block's sentences go into. Rows share a table, and items a list.
 * @param {HTMLElement} parent
 * @param {Api.SentenceView} sentence
 * @param {Api.SentenceView} previous
 */
function newBlock(parent, { kind, columns, text }, previous) {
  const open = parent.lastElementChild;
  if (columns) {
    const continues =
      open?.matches(".scrolls") && (previous.columns === columns || String(previous.columns) === String(columns));
    const rows = continues && open?.querySelector("tbody");
    if (rows) return rows;
    const headers = columns.some(Boolean)
      ? make("thead", {}, make("tr", {}, ...columns.map((header) => make(header ? "th" : "td", {}, header))))
      : "";
    const body = make("tbody");
    parent.append(make(".scrolls", { tabindex: "0" }, make("table", {}, headers, body)));
    return body;
  }
  if (kind === "item") {
    const list = open?.matches("ul") ? open : parent.appendChild(make("ul"));
    return list.appendChild(make(OWN_MARKER.test(text) ? "li.own-marker" : "li", { dir: "auto" }));
  }
  return parent.appendChild(make(kind === "heading" ? "h2" : kind === "note" ? "p.footnote" : "p", { dir: "auto" }));
}
