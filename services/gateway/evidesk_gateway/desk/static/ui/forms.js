import { newKey } from "../core/api.js";
import { fill, h } from "./dom.js";

/**
 * Calls `submit(values, key)` and shows its error in place. The idempotency key stays the same
 * until the values change or the call succeeds, so trying again can't create anything twice.
 */
export function form(submit, ...children) {
  const problem = h("p.problem", { role: "alert" });
  let key = newKey();
  const element = h("form", { onsubmit, onkeydown, oninput: () => (key = newKey()) }, children, problem);

  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(problem);
    try {
      await submit(Object.fromEntries(new FormData(element)), key);
      key = newKey();
      element.reset();
    } catch (error) {
      fill(problem, error.message);
    } finally {
      element.ariaBusy = null;
    }
  }

  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing || event.shiftKey) return;
    if (!event.target.matches("textarea.short") && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    element.requestSubmit();
  }

  return element;
}

const labelled = (label, control) => h("label.field", h("span", label), control);

export const input = (label, name, attributes = {}) => labelled(label, h("input", { name, ...attributes }));

/** With the class `short`, Enter submits. */
export const textarea = (label, name, attributes = {}, value = "") =>
  labelled(label, h("textarea", { name, dir: "auto", ...attributes }, value));

/** `options` are `{value, label, disabled?}`. */
export const select = (attributes, options, chosen) =>
  h("select", attributes, options.map(({ label, ...option }) => h("option", { ...option, selected: option.value === chosen }, label)));

export const choice = (label, name, options, chosen) => labelled(label, select({ name }, options, chosen));

export const checkbox = (label, attributes) => h("label.check", h("input", { type: "checkbox", ...attributes }), label);

export const submitButton = (label) => h("button.primary", label);

/** Radio buttons that look like a switch. `options` maps values to labels. */
export const toggle = (name, options, chosen, choose) =>
  h(".toggle", { role: "radiogroup", "aria-label": name }, Object.entries(options).map(([value, label]) =>
    h("label", h("input", { type: "radio", name, checked: value === chosen, onchange: () => choose(value) }), label),
  ));
