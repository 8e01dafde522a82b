// Elements, for Preact to draw. Every string becomes text, never markup, and can't turn the words around it.

import { createElement, isValidElement } from "../vendor/preact.js";
import { shown } from "./direction.js";

/**
 * Describes an element, as in `h("a.quiet", {href}, "Open")`, or a component, as in `h(Board, {topic})`.
 * A field's text is given as its `defaultValue`, so it stays as it is.
 * @type {Desk.H}
 */
export const h = (/** @type {any} */ type, /** @type {any[]} */ ...children) => {
  if (typeof type !== "string") return createElement(type, children[0] ?? null);
  const [tag, ...classes] = type.split(".");
  const hasAttributes = children[0]?.constructor === Object && !isValidElement(children[0]);
  const attributes = Object.entries(hasAttributes ? children.shift() : {});
  const props = Object.fromEntries(attributes.map(([name, value]) => [name, attributeValue(name, value)]));
  props.class = [...classes, props.class].filter(Boolean).join(" ") || undefined;
  if (props.autofocus) props.ref ??= takeFocus;
  return createElement(tag || "div", props, ...children.map(asShown));
};

/** @type {(child: Desk.Child) => Desk.Child} */
const asShown = (child) =>
  typeof child === "string" ? shown(child) || null : Array.isArray(child) ? child.map(asShown) : child;

/** @type {(name: string, value: any) => any} */
const attributeValue = (name, value) => {
  // Preact would write "true" and "false" into these.
  if (typeof value === "boolean" && /^(aria-|data-|download$)/.test(name)) return value ? "" : undefined;
  return typeof value === "string" && (name === "title" || name === "aria-label") ? shown(value) : value;
};

/**
 * A browser honours `autofocus` only when the page loads or a dialog opens.
 * @param {HTMLElement | null} element
 */
function takeFocus(element) {
  if (document.activeElement?.matches("body, main")) element?.focus({ preventScroll: true });
}

/** @type {(label: Desk.Child, onclick: (event: any) => unknown, attributes?: Desk.Attributes) => Desk.VNode} */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/**
 * A quiet button in a list. `subject` tells it from its like for a screen reader.
 * @type {(label: string, subject: string | null, onclick: () => unknown) => Desk.VNode}
 */
export const action = (label, subject, onclick) =>
  button(label, onclick, { class: "plain", "aria-label": `${label}: ${subject}` });

/** @type {(href: string, label: Desk.Child) => Desk.Child} */
export const external = (href, label) =>
  /^(https?:\/\/|\/api\/)/i.test(href) ? h("a", { href, target: "_blank", rel: "noreferrer" }, label) : label;

/** @type {(title: string, ...children: Desk.Child[]) => Desk.VNode} */
export const section = (title, ...children) => h("section", { "aria-label": title }, h("h2", title), children);

/** @type {(text: Desk.Child, tone?: string) => Desk.VNode} */
export const tag = (text, tone = "neutral") => h(`span.tag.${tone}`, text);

/**
 * Small facts in a row. Each is isolated, since it may be a name or a title.
 * @type {(...children: Desk.Child[]) => Desk.VNode}
 */
export const facts = (...items) =>
  h(
    "p.facts",
    items.flat().map((item) => (item ? h("span", item) : null)),
  );

/** @type {(...children: Desk.Child[]) => Desk.VNode} */
export const empty = (...children) => h("p.empty", children);

export const loading = () => empty("Loading…");

/** @type {(headers: Desk.Child[], rows: Desk.Child[][]) => Desk.VNode} */
export const table = (headers, rows) =>
  h(
    ".scrolls",
    { tabindex: 0 },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          headers.map((header) => h("th", { scope: "col" }, header)),
        ),
      ),
      h(
        "tbody",
        rows.map((cells) =>
          h(
            "tr",
            cells.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );

/**
 * A part of index.html.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
