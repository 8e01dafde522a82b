// Forms and their fields. A field keeps what is typed in it however often its view is drawn.

import { newKey } from "../core/api.js";
import { dropDraft, readDraft, writeDraft } from "../core/drafts.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { button, h } from "./dom.js";
import { count } from "./words.js";

/**
 * @typedef {(values: Record<string, string>, key: string) => unknown} Submit
 * @typedef {Desk.Attributes & {maxlength?: number, draft?: string, value?: string | null}} FieldAttributes
 * @typedef {{value: string | number, label: string}} Option
 */

/**
 * Calls `submit(values, key)` and shows its error in place. The idempotency key stays the same
 * until the values change or the call succeeds, so trying again can't create anything twice.
 * @type {(submit: Submit, ...children: Desk.Child[]) => Desk.VNode}
 */
export const form = (submit, ...children) => h(Form, { submit, content: children });

/** @param {{submit: Submit, content: Desk.Child}} props */
function Form({ submit, content }) {
  const [problem, setProblem] = useState("");
  const [isBusy, setBusy] = useState(false);
  const key = useRef(newKey());

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    const element = /** @type {HTMLFormElement} */ (event.currentTarget);
    event.preventDefault();
    if (isBusy) return;
    const faulty = fieldsIn(element).find(faultOf);
    setProblem(faulty ? faultOf(faulty) : "");
    if (faulty) return faulty.focus();
    const drafts = draftsIn(element);
    setBusy(true);
    try {
      await submit(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(element))), key.current);
      key.current = newKey();
      drafts.forEach(dropDraft);
      element.reset();
    } catch (error) {
      setProblem(error.status === 422 ? inOwnWords(error.message, fieldsIn(element)) : error.message);
    } finally {
      setBusy(false);
    }
  }

  /** @param {KeyboardEvent & {target: Element, currentTarget: HTMLFormElement}} event */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing || event.shiftKey) return;
    if (!event.target.matches("textarea.short") && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }

  const attributes = {
    novalidate: true,
    "aria-busy": isBusy && "true",
    onsubmit,
    onkeydown,
    oninput: () => (key.current = newKey()),
  };
  return h("form", attributes, content, h("p.problem", { role: "alert" }, problem));
}

/** @param {Element} element */
const fieldsIn = (element) =>
  /** @type {HTMLInputElement[]} */ ([...element.querySelectorAll("input, textarea, select")]);
/** @param {Element} element */
const draftsIn = (element) => fieldsIn(element).flatMap(({ dataset }) => dataset.draft ?? []);
/** @param {HTMLInputElement} field */
const nameOf = (field) => `“${field.labels?.[0]?.firstChild?.textContent || field.ariaLabel || field.name}”`;

/** @param {HTMLInputElement} field */
function faultOf(field) {
  const isBlank = field.validity.valueMissing || (field.required && field.type !== "password" && !field.value.trim());
  if (isBlank) return `${nameOf(field)} can’t be empty.`;
  if (field.validity.typeMismatch && field.type === "url")
    return `${nameOf(field)} needs a web address, starting with https://.`;
  const fault = field.validationMessage || tooLong(field.value, Number(field.dataset.limit ?? Infinity));
  return fault && `${nameOf(field)}: ${fault}`;
}

/**
 * The gateway calls a field by its name in the API, as in "The archive url …". Its label is what the checker sees.
 * @type {(message: string, fields: HTMLInputElement[]) => string}
 */
const inOwnWords = (message, fields) =>
  fields
    .filter((field) => /^\w+$/.test(field.name) && field.labels?.length)
    .reduce((text, field) => {
      const named = new RegExp(
        `(^|\\. )The ${field.name.replaceAll("_", "[ _]")}(?= (?:can|must|is|needs|should|has)\\b)`,
        "i",
      );
      return text.replace(named, (_, before) => before + nameOf(field));
    }, message);

/**
 * What to say of a text that is over its limit, or else "". Counts code points, as the gateway does.
 * @param {string} text
 * @param {number} limit
 */
export function tooLong(text, limit) {
  const over = text.length > limit ? [...text].length - limit : 0;
  return over > 0 ? `It is ${count(over, "character")} over the limit of ${limit.toLocaleString("en")}.` : "";
}

/**
 * Forgets what was typed into the element's fields, once it is given up.
 * @param {Element} element
 */
export const dropDrafts = (element) => draftsIn(element).forEach(dropDraft);

/** @type {(label: string, control: Desk.Child) => Desk.VNode} */
const labelled = (label, control) => h("label.field", h("span", label), control);

/**
 * `maxlength` is checked by `form`, since a browser would cut a pasted text to it without a word.
 * `draft` names the place where typed text is kept until it is saved: see core/drafts.js. If the saved text has
 * changed since the typing began, the field shows the saved one, and the leftover is only offered.
 * @param {{tag: string, label: string, attributes: FieldAttributes}} props
 */
function Field({ tag, label, attributes: { maxlength, draft, value, ...attributes } }) {
  const saved = value ?? "";
  const row = useRef(/** @type {HTMLElement | null} */ (null));
  const [leftover, setLeftover] = useState("");
  /** @param {string} text */
  const type = (text) => {
    if (row.current) fieldsIn(row.current)[0].value = text;
  };
  useLayoutEffect(() => {
    const left = draft && readDraft(draft);
    if (left && left.base === saved) type(left.text);
    else if (left && left.text !== saved) setLeftover(left.text);
  }, []);
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => draft && writeDraft(draft, target.value, saved);
  const useLeftover = () => {
    type(leftover);
    setLeftover("");
  };
  return [
    h(
      "label.field",
      { ref: row, oninput },
      h("span", label),
      h(tag, { ...attributes, defaultValue: saved, "data-limit": maxlength, "data-draft": draft }),
    ),
    leftover &&
      h(
        ".leftover",
        h("p.muted", "The text above was saved after you began this, which you didn’t save:"),
        h("p.note", { dir: "auto" }, leftover),
        button("Use mine instead", useLeftover, { class: "plain" }),
      ),
  ];
}

/** @type {(label: string, name: string, attributes?: FieldAttributes) => Desk.VNode} */
export const input = (label, name, attributes = {}) =>
  h(Field, { tag: "input", label, attributes: { name, ...attributes } });

/**
 * With the class `short`, Enter submits.
 * @type {(label: string, name: string, attributes?: FieldAttributes, value?: string | null) => Desk.VNode}
 */
export const textarea = (label, name, attributes = {}, value = "") =>
  h(Field, { tag: "textarea", label, attributes: { name, dir: "auto", value, ...attributes } });

/** @type {(attributes: Desk.Attributes, options: Option[], chosen?: string | number) => Desk.VNode} */
export const select = (attributes, options, chosen) =>
  h(
    "select",
    attributes,
    options.map(({ label, value }) => h("option", { value, defaultSelected: value === chosen }, label)),
  );

/** @type {(label: string, name: string, options: Option[], chosen?: string | number) => Desk.VNode} */
export const choice = (label, name, options, chosen) => labelled(label, select({ name }, options, chosen));

/**
 * Give `checked` only if the view keeps the state, and else `defaultChecked`.
 * @type {(label: Desk.Child, attributes: Desk.Attributes) => Desk.VNode}
 */
export const checkbox = (label, attributes) => h("label.check", h("input", { type: "checkbox", ...attributes }), label);

/** @param {string} label */
export const submitButton = (label) => h("button.primary", label);

/**
 * Radio buttons that look like a switch. `options` maps values to labels.
 * @template {string} Value
 * @param {string} name
 * @param {Record<Value, string>} options
 * @param {string} chosen
 * @param {(value: Value) => unknown} choose
 */
export const toggle = (name, options, chosen, choose) =>
  h(
    ".toggle",
    { role: "radiogroup", "aria-label": name },
    /** @type {Value[]} */ (Object.keys(options)).map((value) =>
      h(
        "label",
        h("input", { type: "radio", name, checked: value === chosen, onchange: () => choose(value) }),
        options[value],
      ),
    ),
  );
