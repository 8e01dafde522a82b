// A key acts only on what the checker sees.

import { toast } from "./toast.js";

/**
 * Whether some of the element's text is in the window, and under neither a bar, a panel nor a message.
 * @param {Element} element
 */
export function isInSight(element) {
  const text = new Range();
  text.selectNodeContents(element);
  return [...text.getClientRects(), ...element.getClientRects()].some(({ left, right, top, bottom }) => {
    const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
    return element.contains(document.elementFromPoint(x, (top + bottom) / 2));
  });
}

/**
 * Gives true if the element is in sight. If it isn't, this scrolls to it, and the key has to be pressed again.
 * @param {Element | null | undefined} element
 */
export function seen(element) {
  if (!element) return false;
  if (isInSight(element)) return true;
  element.scrollIntoView({ block: "center" });
  if (!isInSight(element)) element.scrollIntoView({ block: "start" });
  toast("That was out of sight, so nothing was changed.");
  return false;
}
