import { shown } from "./direction.js";

/**
 * Makes an element, as in `h("a.quiet", {href}, "Open")`. Strings always become text, never markup.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {[(Desk.Attributes | Desk.Child)?, ...Desk.Child[]]} children
 * @returns {Desk.ElementOf<Selector>}
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  const attributes = /** @type {Record<string, any>} */ (children[0]?.constructor === Object ? children.shift() : {});
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return /** @type {Desk.ElementOf<Selector>} */ (fill(element, /** @type {Desk.Child[]} */ (children)));
}

/**
 * Replaces the children, leaving out false, null and the like. A field's text is to be saved, so it stays as it is.
 * @template {Element} Parent
 * @param {Parent} element
 * @param {...Desk.Child} children
 */
export function fill(element, ...children) {
  const given = /** @type {any[]} */ (children).flat(Infinity).filter((child) => child || child === 0);
  const isField = element instanceof HTMLTextAreaElement;
  element.replaceChildren(...given.map((child) => (typeof child === "string" && !isField ? shown(child) : child)));
  return element;
}

/**
 * Gives `show(data)`, which redraws the element only if the data differ, and keeps the focus where it was.
 * @template [Data=any]
 * @param {Element} element
 * @param {(data: Data) => Desk.Child} draw
 * @returns {(data: Data) => void}
 */
export function live(element, draw) {
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll("a, button, select, summary")]);
  /** @param {Element} control */
  const identity = (control) => control.getAttribute("href") ?? control.ariaLabel ?? control.textContent;
  /** @type {string | undefined} */
  let drawn;
  return (data) => {
    const json = JSON.stringify(data);
    if (json === drawn) return;
    drawn = json;
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const place = controls().indexOf(focused);
    fill(element, draw(data));
    if (place < 0) return;
    const now = controls();
    const same = [now[place], ...now].find((control) => control && identity(control) === identity(focused));
    (same ?? now[place] ?? now.at(-1))?.focus({ preventScroll: true });
  };
}

/** @type {(label: Desk.Child, onclick: (event: any) => unknown, attributes?: Desk.Attributes) => HTMLButtonElement} */
export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

/**
 * A quiet button in a list. `subject` tells it from its like for a screen reader.
 * @type {(label: string, subject: string | null, onclick: () => unknown) => HTMLButtonElement}
 */
export const action = (label, subject, onclick) =>
  button(label, onclick, { class: "plain", "aria-label": `${label}: ${subject}` });

/** @type {(href: string, label: string) => HTMLAnchorElement | string} */
export const external = (href, label) =>
  /^(https?:\/\/|\/api\/)/i.test(href) ? h("a", { href, target: "_blank", rel: "noreferrer" }, label) : label;

/** @type {(title: string, ...children: Desk.Child[]) => HTMLElement} */
export const section = (title, ...children) => h("section", { "aria-label": title }, h("h2", title), children);

/** @type {(text: Desk.Child, tone?: string) => HTMLElement} */
export const tag = (text, tone = "neutral") => h(`span.tag.${tone}`, text);

/**
 * Small facts in a row.
 * @type {(...children: Desk.Child[]) => HTMLElement}
 */
export const facts = (...items) => h("p.facts", items.flat().filter(Boolean).map((item) => h("span", item)));

/** @type {(...children: Desk.Child[]) => HTMLElement} */
export const empty = (...children) => h("p.empty", children);

/** @type {(headers: Desk.Child[], rows: Desk.Child[][]) => HTMLElement} */
export const table = (headers, rows) =>
  h(".scrolls", { tabindex: 0 }, h("table",
    h("thead", h("tr", headers.map((header) => h("th", { scope: "col" }, header)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell))))),
  ));

/**
 * A part of index.html.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
