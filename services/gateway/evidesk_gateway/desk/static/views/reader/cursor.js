import { setQuery } from "../../core/router.js";
import { byId } from "../../ui/dom.js";

// Browsers limit how often a page may change its address.
const ADDRESS_PAUSE_MS = 300;

/** The sentence that keys and buttons act on. */
export class Cursor {
  index = 0;
  #text;
  #moved;
  #timer = 0;

  /**
   * @param {import("./text.js").DocumentText} text
   * @param {() => void} moved
   */
  constructor(text, moved) {
    this.#text = text;
    this.#moved = moved;
  }

  /**
   * Once the text is on screen.
   * @param {number} index
   * @param {HTMLElement} panel
   * @param {AbortSignal} signal
   */
  start(index, panel, signal) {
    const text = this.#text;
    // A drag that ends past its sentence or between lines clicks the paragraph, so the selection comes first.
    text.element.addEventListener(
      "click",
      ({ target }) => this.moveTo(text.selectedIndex() ?? text.indexAt(target), { scroll: false }),
      { signal },
    );
    document.addEventListener(
      "selectionchange",
      () => {
        const selected = text.selectedIndex();
        if (selected !== this.index) this.moveTo(selected, { scroll: false });
      },
      { signal },
    );
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.moveTo(index, { scroll: "center" });
    this.#keepClearOf(panel, byId("tray"), signal);
  }

  /**
   * @param {number | undefined} index
   * @param {{scroll?: "if needed" | "center" | false}} [options]
   */
  moveTo(index, { scroll = "if needed" } = {}) {
    if (index === undefined || !this.#text.node(index)) return;
    const [old, node] = [this.#text.node(this.index), this.#text.node(index)];
    if (scroll && (this.#text.selectedIndex() ?? index) !== index) getSelection()?.removeAllRanges();
    this.index = index;
    Object.assign(node, { ariaCurrent: "true", tabIndex: 0 });
    // Focusing would end a selection that the checker has just made in order to copy it.
    if (scroll || getSelection()?.isCollapsed) node.focus({ preventScroll: true });
    if (old !== node) for (const name of ["aria-current", "tabindex"]) old.removeAttribute(name);
    if (scroll === "center" || (scroll && !this.#isInFullView())) {
      if (index === 0) scrollTo(0, 0);
      if (index > 0 || !this.#isInFullView()) node.scrollIntoView({ block: "center" });
    }
    this.#noteInAddress();
    this.#moved();
  }

  /** Where a move starts from: after scrolling away from the cursor, that is what is on screen. */
  origin() {
    const { top, bottom } = this.#box();
    const view = clearView();
    return bottom > view.top && top < view.bottom ? this.index : this.#text.firstBelow(view.top) - 0.5;
  }

  /**
   * In a narrow window the panel and the messages lie over the text. This tells the CSS how high they are,
   * and scrolls the sentence out from under them when they grow.
   * @param {HTMLElement} panel
   * @param {HTMLElement} tray
   * @param {AbortSignal} signal
   */
  #keepClearOf(panel, tray, signal) {
    const observer = new ResizeObserver(() => {
      const wasSeen = this.origin() === this.index;
      for (const [name, element] of Object.entries({ "--panel": panel, "--tray": tray })) {
        document.documentElement.style.setProperty(name, `${element.offsetHeight}px`);
      }
      if (wasSeen && this.#box().bottom > clearView().bottom)
        this.#text.node(this.index).scrollIntoView({ block: "nearest" });
    });
    for (const element of [panel, tray]) observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  #box() {
    return this.#text.node(this.index).getBoundingClientRect();
  }

  #isInFullView() {
    const [{ top, bottom }, view] = [this.#box(), clearView()];
    return top >= view.top && bottom <= view.bottom;
  }

  #noteInAddress() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => setQuery({ at: this.index }), ADDRESS_PAUSE_MS);
  }
}

/** The part of the window that neither the bar nor, in a narrow window, the panel covers. */
function clearView() {
  const { scrollPaddingTop, scrollPaddingBottom } = getComputedStyle(document.documentElement);
  return { top: parseFloat(scrollPaddingTop) || 0, bottom: innerHeight - (parseFloat(scrollPaddingBottom) || 0) };
}
