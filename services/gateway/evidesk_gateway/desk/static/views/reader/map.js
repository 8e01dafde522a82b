import { h } from "../../ui/dom.js";
import { useListeners } from "../../ui/hooks.js";
import { useRef, useState } from "../../vendor/hooks.js";

// Marks that would fall on the same spot are drawn once.
const SPOTS = 250;
const PAUSE_MS = 60;

const pageHeight = () => document.documentElement.scrollHeight;
/** @type {(part: number, whole: number) => string} */
const share = (part, whole) => `${(100 * part) / whole}%`;

/**
 * The whole document in the margin: where its marks are, and which part is on screen. For the pointer only.
 * @param {Pick<import("./reader.js").Reader, "text" | "cursor"> & {marks: string[]}} props
 */
export function MarginMap({ text, cursor, marks }) {
  const [ticks, setTicks] = useState(/** @type {Desk.Child} */ (null));
  const view = useRef(/** @type {HTMLElement | null} */ (null));

  function showView() {
    Object.assign(view.current?.style ?? {}, {
      top: share(scrollY, pageHeight()),
      height: share(innerHeight, pageHeight()),
    });
  }

  function measure() {
    const [height, scrolled, spots] = [pageHeight(), scrollY, new Map()];
    marks.forEach((mark, index) => {
      const [kind] = mark.split(" ");
      if (["", "rejected", "unsaved", "echo"].includes(kind)) return;
      const spot = Math.round((SPOTS * (text.topOf(index) + scrolled)) / height);
      if (!spots.has(`${spot} ${kind}`))
        spots.set(
          `${spot} ${kind}`,
          h(`.mark.${kind}`, { "data-sentence": index, style: { top: share(spot, SPOTS) } }),
        );
    });
    setTicks(h("div", [...spots.values()]));
    showView();
  }

  // An observer also reports once when it starts, so new marks are measured too.
  useListeners(
    (signal) => {
      let timer = 0;
      const resizes = new ResizeObserver(() => {
        clearTimeout(timer);
        timer = setTimeout(() => signal.aborted || measure(), PAUSE_MS);
      });
      resizes.observe(text.element);
      signal.addEventListener("abort", () => resizes.disconnect());
      for (const type of ["scroll", "resize"]) addEventListener(type, showView, { signal, passive: true });
    },
    [marks],
  );

  /** @param {{target: HTMLElement, currentTarget: Element, clientY: number}} event */
  function onclick({ target, currentTarget, clientY }) {
    if (target.dataset.sentence) return cursor.moveTo(Number(target.dataset.sentence));
    const { top, height } = currentTarget.getBoundingClientRect();
    scrollTo(0, ((clientY - top) / height) * pageHeight() - innerHeight / 2);
  }

  return h(".map", { "aria-hidden": "true", onclick }, h(".view", { ref: view }), ticks);
}
