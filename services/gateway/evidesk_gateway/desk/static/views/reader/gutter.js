import { ACCEPTED, REJECTED } from "../../core/labels.js";
import { button, h } from "../../ui/dom.js";
import { useListeners } from "../../ui/hooks.js";
import { useLayoutEffect, useState } from "../../vendor/hooks.js";
import { labelSentence } from "./labelling.js";

// Long enough that the sentences crossed on the way to the buttons don't take them over.
const REST_MS = 120;

/**
 * Accept and reject, in one click, beside the sentence that the pointer rests on. Keys do the same.
 * @param {{reader: import("./reader.js").Reader}} props
 */
export function Gutter({ reader }) {
  const { text, cursor, team, visit } = reader;
  const [pointed, setPointed] = useState(/** @type {{index: number, top: number} | null} */ (null));
  const shown = team.isShown ? null : pointed;

  useListeners((signal) => {
    let timer = 0;
    /** @type {(index: number, y: number) => void} */
    const pointAt = (index, y) => {
      const node = text.node(index);
      const line = [...node.getClientRects()].find(({ bottom }) => bottom >= y) ?? node.getBoundingClientRect();
      setPointed({ index, top: line.top + line.height / 2 - text.element.getBoundingClientRect().top });
    };
    addEventListener(
      "pointermove",
      ({ target, clientY, pointerType }) => {
        const index = text.indexAt(target);
        clearTimeout(timer);
        if (!(target instanceof Element && target.closest(".text"))) setPointed(null);
        else if (index !== undefined && pointerType === "mouse")
          timer = setTimeout(() => signal.aborted || pointAt(index, clientY), REST_MS);
      },
      { signal },
    );
  }, []);
  useLayoutEffect(() => {
    const node = shown && text.node(shown.index);
    node?.toggleAttribute("data-pointed", true);
    return () => node?.removeAttribute("data-pointed");
  }, [shown?.index]);
  if (!shown) return null;

  /** @type {(sign: string, title: string, fields: Partial<Desk.Label>) => Desk.Child} */
  const verdict = (sign, title, fields) =>
    button(
      sign,
      () => {
        if (visit.isLeaving) return;
        cursor.moveTo(shown.index, { scroll: false });
        labelSentence(reader, shown.index, fields);
      },
      { title, tabindex: -1, onmousedown: (event) => event.preventDefault() },
    );
  return h(
    ".gutter",
    { "aria-hidden": "true", style: { top: `${shown.top}px` } },
    verdict("✓", "Accept", ACCEPTED),
    verdict("✕", "Reject", REJECTED),
  );
}
