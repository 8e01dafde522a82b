import { button, fill, h } from "./dom.js";

const SHOWN_MS = 4500;
const element = document.getElementById("toast");
let timer;

/** A passing message. An error stays until it is dismissed or replaced. */
export function toast(text, { error = false, undo } = {}) {
  const clear = () => fill(element);
  clearTimeout(timer);
  if (!error) timer = setTimeout(clear, undo ? 2 * SHOWN_MS : SHOWN_MS);
  fill(element, h(error ? ".message.bad" : ".message", h("p", text),
    undo && button("Undo", undo, { class: "plain" }),
    error && button("Dismiss", clear, { class: "plain" }),
  ));
}

/** For screen readers only. */
export const speak = (text) => fill(document.getElementById("spoken"), text);
