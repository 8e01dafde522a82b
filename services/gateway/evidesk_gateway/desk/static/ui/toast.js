import { render } from "../vendor/preact.js";
import { button, byId, h } from "./dom.js";

const SHOWN_MS = 4500;
let timer = 0;

/**
 * A passing message. An error stays until it is dismissed or replaced. `offers` are buttons, by their labels.
 * @param {string} text
 * @param {{error?: boolean, offers?: Record<string, () => unknown>}} [options]
 */
export function toast(text, { error = false, offers } = {}) {
  const clear = () => render(null, byId("toast"));
  clearTimeout(timer);
  if (!error) timer = setTimeout(clear, offers ? 2 * SHOWN_MS : SHOWN_MS);
  const buttons = Object.entries({ ...offers, ...(error && { Dismiss: clear }) });
  // Cleared first, so that a screen reader says the same words again.
  clear();
  render(
    h(
      error ? ".message.bad" : ".message",
      h("p", text),
      buttons.map(([label, onclick]) => button(label, onclick, { class: "plain" })),
    ),
    byId("toast"),
  );
}

/**
 * For screen readers only.
 * @param {string} text
 */
export const speak = (text) => byId("spoken").replaceChildren(text);
