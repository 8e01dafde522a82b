import { balanced } from "../../ui/direction.js";
import { h } from "../../ui/dom.js";
import { clock } from "../../ui/words.js";

// A longer document is laid out only where it is on screen, a stretch at a time.
const LAID_OUT_AT_ONCE = 500;
const SENTENCES_A_STRETCH = 60;
// For a stretch's height until it has been on screen.
const CHARACTERS_A_LINE = 72;
const OWN_MARKER = /^(?:[^\p{L}\p{N}\s]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]+|\[\d+\])\s/u;

/** Who said a sentence and when, as far as its source tells. */
export const turnOf = ({ speaker, seconds, sent }) => [speaker, typeof seconds === "number" ? clock(seconds) : sent].filter(Boolean).join(" · ");

/** Quotes are offsets into this text, so nothing may be added to it. */
const exact = (text) => text && new Text(balanced(text));

/** The document as elements, one for each sentence. It is built once: marks only ever change classes. */
export class DocumentText {
  #sentences;
  #nodes = [];
  #marks = [];
  #stretchOf = [];
  #isLazy;

  constructor({ sentences, language, ocr }) {
    this.#sentences = sentences;
    this.#isLazy = sentences.length > LAID_OUT_AT_ONCE;
    this.element = h(this.#isLazy ? ".text.lazy" : ".text", { lang: language });
    // A sign on every sentence, as after OCR, would say no more than the heading does.
    const warnsOfAll = ocr && sentences.every(({ warning }) => warning === sentences[0].warning);
    let stretch, block, lastPage;
    for (const sentence of sentences) {
      const previous = sentences[sentence.index - 1];
      if (sentence.block !== previous?.block || (!sentence.columns && sentence.speaker !== previous?.speaker)) {
        const isFull = this.#isLazy && sentence.index - stretch?.first >= SENTENCES_A_STRETCH;
        if (!stretch || isFull) stretch = this.#newStretch(sentence.index);
        if (sentence.page && sentence.page !== lastPage) stretch.element.append(h("p.page-number", `Page ${sentence.page}`));
        lastPage = sentence.page;
        if (turnOf(sentence)) stretch.element.append(h("p.turn", { dir: "auto" }, turnOf(sentence)));
        block = newBlock(stretch.element, sentence, previous);
        stretch.lines += 1.2;
      } else if (sentence.start > previous.end) {
        block.append(" ");
      }
      const node = sentence.columns ? h("tr", sentence.text.split("\t").map((cell) => h("td", exact(cell)))) : h("span", exact(sentence.text));
      node.dataset.index = sentence.index;
      if (sentence.warning && !warnsOfAll) node.dataset.doubtful = "";
      block.append(node);
      this.#nodes.push(node);
      this.#stretchOf.push(stretch);
      stretch.last = sentence.index;
      stretch.lines += sentence.text.length / CHARACTERS_A_LINE;
    }
    for (const { element, lines } of new Set(this.#stretchOf)) element.style.setProperty("--lines", Math.round(lines));
  }

  get length() {
    return this.#nodes.length;
  }

  node(index) {
    return this.#nodes[index];
  }

  indexAt(element) {
    const node = element.closest?.("[data-index]");
    return node ? Number(node.dataset.index) : undefined;
  }

  paint(marks) {
    marks.forEach((mark, index) => {
      if (mark !== (this.#marks[index] ?? "")) this.#nodes[index].className = mark;
    });
    this.#marks = marks;
  }

  /** In pixels from the top of the window. Estimated off screen, where asking would force a layout. */
  topOf(index) {
    const { element, first, last } = this.#stretchOf[index];
    const { top, bottom, height } = element.getBoundingClientRect();
    if (!this.#isLazy || (bottom > 0 && top < innerHeight)) return this.#nodes[index].getBoundingClientRect().top;
    const [start, end] = [this.#sentences[first].start, this.#sentences[last].end];
    return top + (height * (this.#sentences[index].start - start)) / (end - start || 1);
  }

  /** The first sentence that starts below this height in the window. */
  firstBelow(y) {
    let [low, high] = [0, this.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.topOf(middle) < y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #newStretch(first) {
    return { element: this.element.appendChild(h(".stretch")), first, last: first, lines: 0 };
  }
}

/** Gives the element that the block's sentences go into. Rows share a table, and items a list. */
function newBlock(parent, { kind, columns, text }, previous) {
  const open = parent.lastElementChild;
  if (columns) {
    const continues = open?.matches(".scrolls") && (previous.columns === columns || String(previous.columns) === String(columns));
    if (continues) return open.querySelector("tbody");
    const headers = columns.some(Boolean) && h("thead", h("tr", columns.map((header) => h(header ? "th" : "td", header))));
    const body = h("tbody");
    parent.append(h(".scrolls", { tabindex: 0 }, h("table", headers, body)));
    return body;
  }
  if (kind === "item") {
    const list = open?.matches("ul") ? open : parent.appendChild(h("ul"));
    return list.appendChild(h(OWN_MARKER.test(text) ? "li.own-marker" : "li", { dir: "auto" }));
  }
  return parent.appendChild(h({ heading: "h2", note: "p.footnote" }[kind] ?? "p", { dir: "auto" }));
}
