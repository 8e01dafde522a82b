import { render } from "../vendor/preact.js";
import { shown } from "./direction.js";
import { button, h } from "./dom.js";
import { dropDrafts, form, submitButton } from "./forms.js";
import { toast } from "./toast.js";

/**
 * Resolves when it closes. `content(close)` gives its children.
 * @template [Result=void]
 * @param {string} title
 * @param {(close: (result?: Result) => void) => Desk.Child} content
 * @returns {Promise<Result | undefined>}
 */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const element = document.body.appendChild(document.createElement("dialog"));
    element.ariaLabel = shown(title);
    // Escape gives a draft up. A dialog that the page closes keeps it.
    element.oncancel = (event) => event.target === element && dropDrafts(element);
    element.onclose = () => {
      render(null, element);
      element.remove();
      resolve(undefined);
    };
    const children = content((result) => {
      element.close();
      resolve(result);
    });
    render([h("h2", title), children], element);
    element.showModal();
    // The focus may have gone to a button at its foot.
    element.scrollTop = 0;
  });
}

export const isDialogOpen = () => document.querySelector("dialog[open]") !== null;

/** @type {(title: string, ...children: Desk.Child[]) => Promise<unknown>} */
export const inform = (title, ...children) =>
  dialog(title, (close) => [
    children,
    h(
      ".buttons",
      button("Close", () => close()),
    ),
  ]);

/**
 * Gives true on yes. Where there is danger, Enter alone means no.
 * @type {(title: string, text: string, yes: string, options?: {no?: string, danger?: boolean}) => Promise<boolean | undefined>}
 */
export const confirm = (title, text, yes, { no = "Cancel", danger = false } = {}) =>
  dialog(title, (close) => [
    h("p", text),
    h(
      ".buttons",
      button(no, () => close(false), { autofocus: danger }),
      button(yes, () => close(true), { class: danger ? "danger" : "primary", autofocus: !danger }),
    ),
  ]);

/**
 * Stays open, with the error, if `save(values, key)` fails. Gives what `save` gave.
 * @template Result
 * @param {string} title
 * @param {Desk.Child} fields
 * @param {(values: Record<string, string>, key: string) => Result} save
 * @returns {Promise<Awaited<Result> | undefined>}
 */
export const ask = (title, fields, save, yes = "Save") =>
  dialog(title, (close) =>
    form(
      async (values, key) => close(await save(values, key)),
      fields,
      h(
        ".buttons",
        button("Cancel", ({ currentTarget }) => {
          dropDrafts(currentTarget.form);
          close();
        }),
        submitButton(yes),
      ),
    ),
  );

/**
 * Text that is shown once, to be copied.
 * @type {(title: string, explanation: string, text: string) => Promise<unknown>}
 */
export const reveal = (title, explanation, text) =>
  inform(
    title,
    h("p", explanation),
    h("textarea.secret", {
      readonly: true,
      "aria-label": title,
      value: text,
      onfocus: (event) => event.target.select(),
    }),
  );

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied.`);
  } catch {
    await reveal(what, "This browser doesn’t let the page use the clipboard. Copy it from here.", text);
  }
}
