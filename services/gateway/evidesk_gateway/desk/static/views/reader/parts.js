// Parts of a sentence. The API counts code points, and the browser counts UTF-16 units.

/** @type {(text: string, start: number, end: number) => string} */
export const slice = (text, start, end) => [...text].slice(start, end).join("");

/** @param {string} text */
export const length = (text) => [...text].length;

/**
 * The elements that hold a sentence's text, and where in it each starts. Tabs stand between a row's cells.
 * @param {HTMLElement} node
 */
function holders(node) {
  let next = 0;
  return (node instanceof HTMLTableRowElement ? [...node.cells] : [node]).map((element) => {
    const start = next;
    next += length(element.textContent) + 1;
    return { element, start, end: next - 1 };
  });
}

/**
 * Highlights parts by the name that the CSS styles. Highlights add no elements, so the text stays where it is.
 * @param {import("./text.js").DocumentText} text
 * @param {Record<string, (Api.Span & {index: number})[]>} parts
 */
export function highlight(text, parts) {
  for (const [name, spans] of Object.entries(parts)) {
    const ranges = spans.flatMap((span) => holders(text.node(span.index)).flatMap((holder) => rangeIn(holder, span)));
    if (globalThis.Highlight) CSS.highlights.set(name, new Highlight(...ranges));
  }
}

/**
 * @param {{element: HTMLElement, start: number, end: number}} holder
 * @param {Api.Span} span
 */
function rangeIn({ element, start, end }, span) {
  const [from, to] = [Math.max(start, span.start) - start, Math.min(end, span.end) - start];
  if (from >= to || !element.firstChild) return [];
  const range = new Range();
  range.setStart(element.firstChild, slice(element.textContent, 0, from).length);
  range.setEnd(element.firstChild, slice(element.textContent, 0, to).length);
  return [range];
}

/**
 * The selected part of the element's text, in code points. A drag often ends a little outside it.
 * @param {Element} element
 * @returns {Api.Span | undefined}
 */
export function selectedPart(element) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const whole = new Range();
  whole.selectNodeContents(element);
  /** @type {(node: Node, offset: number) => number} */
  const offsetOf = (node, offset) => {
    const [side, before] = [whole.comparePoint(node, offset), whole.cloneRange()];
    if (side === 0) before.setEnd(node, offset);
    return side < 0 ? 0 : length(before.toString());
  };
  const [start, end] = [
    offsetOf(range.startContainer, range.startOffset),
    offsetOf(range.endContainer, range.endOffset),
  ];
  return start < end ? { start, end } : undefined;
}

/**
 * What the checker has selected of the sentence, unless that is several cells of a row.
 * @param {HTMLElement} node
 * @returns {Api.Span | undefined}
 */
export function selectedIn(node) {
  const spans = holders(node).flatMap(({ element, start }) => {
    const part = selectedPart(element);
    return part ? { start: start + part.start, end: start + part.end } : [];
  });
  return spans.length === 1 ? spans[0] : undefined;
}
