/**
 * Ignores the second click of a double click. The first has changed the button, or what lies under the pointer,
 * so the second would undo it or act on something else. A button with `data-repeats` takes every click.
 */
export function ignoreDoubleClicks() {
  addEventListener(
    "click",
    (event) => {
      const control = /** @type {Element} */ (event.target).closest?.("button, a");
      if (event.detail < 2 || !control || control.hasAttribute("data-repeats")) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
