import { useLayoutEffect } from "../vendor/hooks.js";
import { inform } from "./dialogs.js";
import { h } from "./dom.js";
import { useCurrent } from "./hooks.js";

/** Every shortcut, by name: its keys, then what the key sheet says. */
const GROUPS = {
  Move: {
    nextSuggestion: [["n"], "Next suggestion"],
    previousSuggestion: [["p"], "Previous suggestion"],
    nextSentence: [["j", "ArrowRight"], "Next sentence"],
    previousSentence: [["k", "ArrowLeft"], "Previous sentence"],
  },
  Decide: {
    accept: [["a"], "Accept, or mark a missed sentence"],
    reject: [["r"], "Reject"],
    supports: [["s"], "Accept: it supports the claim"],
    contradicts: [["c"], "Accept: it contradicts the claim"],
    clear: [["x", "Delete"], "Clear the label"],
    undo: [["u"], "Undo"],
    redo: [["Shift+U"], "Redo"],
  },
  Sentence: {
    note: [["e"], "Edit the note"],
    quote: [["q"], "Quote a part, or one cell"],
    context: [["i"], "Keep it as context"],
    repeats: [["y"], "Keep it as a repeat of the claim"],
    comment: [["h"], "Comment for the team"],
    original: [["v"], "See it in the original"],
  },
  Document: {
    finish: [["f"], "Finish, and open the best next one"],
    setAside: [["d"], "Set aside, and open the best next one"],
    fewer: [["-"], "Fewer suggestions"],
    more: [["+", "="], "More suggestions"],
  },
  Topic: {
    read: [["o"], "Open the best next document"],
    sift: [["z"], "Sift the likeliest sentences"],
    topic: [["t"], "Reading queue"],
    board: [["b"], "Evidence board"],
    search: [["/"], "Search"],
    help: [["?"], "These keys"],
  },
  Story: {
    story: [["g"], "Go to the story"],
    nextFinding: [["f"], "Next finding, riskiest first"],
    previousFinding: [["Shift+F"], "Previous finding"],
    take: [["t"], "Take the finding’s passage as evidence"],
    dismiss: [["d"], "Dismiss or restore the finding"],
    nextClaim: [["]"], "Next claim"],
    previousClaim: [["["], "Previous claim"],
    pick: [["m"], "Make the sentence a claim"],
    reword: [["w"], "Reword or split the claim"],
    link: [["l"], "Tie an existing claim to the sentence"],
  },
  Writer: {
    query: [["q"], "Query the writer"],
    nextQuery: [["v"], "Next open query"],
    confirmFix: [["y"], "Confirm a fix, and go to the next"],
  },
};
/** @typedef {{[Group in keyof typeof GROUPS]: keyof (typeof GROUPS)[Group]}[keyof typeof GROUPS]} Shortcut */

/** @type {Record<string, [string[], string]>} */
const SHORTCUTS = Object.assign({}, ...Object.values(GROUPS));
/** @type {Record<string, string>} */
const SIGNS = { ArrowRight: "→", ArrowLeft: "←", Delete: "Del" };
const TYPING = "textarea, select, input:not([type=checkbox], [type=radio], [type=range])";

/** @type {{current: Handlers}[]} */
let bound = [];

/** @typedef {Partial<Record<Shortcut, () => unknown>>} Handlers */

/**
 * Binds keys while the view is on screen. `handlers` are functions by shortcut name, from its latest drawing.
 * @param {Handlers} handlers
 */
export function useKeys(handlers) {
  const latest = useCurrent(handlers);
  useLayoutEffect(() => {
    bound.push(latest);
    return () => (bound = bound.filter((other) => other !== latest));
  }, []);
}

addEventListener("keydown", (event) => {
  const name = shortcutOf(event);
  const handler = name && bound.findLast(({ current }) => current[name])?.current[name];
  if (!handler) return;
  event.preventDefault();
  // Only moves repeat while a key is held.
  if (!event.repeat || name in GROUPS.Move) handler();
});

/** @param {KeyboardEvent} event */
function shortcutOf(event) {
  const target = /** @type {Element} */ (event.target);
  // Many keyboards type brackets with AltGr or Option.
  const isTyped = /^[[\]]$/.test(event.key) && event.altKey;
  if (!event.key || (event.altKey && !isTyped) || target.matches?.(TYPING) || document.querySelector("dialog[open]"))
    return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if ((event.ctrlKey && !isTyped) || event.metaKey) return key === "z" ? (event.shiftKey ? "redo" : "undo") : undefined;
  if (key.startsWith("Arrow") && (event.shiftKey || target.matches?.("input, .scrolls"))) return;
  // A story and a document give some keys different meanings, and some commands have no key.
  const here = /** @type {Shortcut[]} */ (bound.flatMap(({ current }) => Object.keys(current)));
  /** @param {string} pressed */
  const boundTo = (pressed) => here.find((name) => SHORTCUTS[name]?.[0].includes(pressed));
  return (event.shiftKey && boundTo(`Shift+${key.toUpperCase()}`)) || boundTo(key);
}

/**
 * A button that shows its key.
 * @param {Shortcut} name
 * @param {string} label
 * @param {(() => unknown) | undefined} onclick
 * @param {Desk.Attributes} [attributes]
 */
export function keyButton(name, label, onclick, attributes = {}) {
  const [[key]] = SHORTCUTS[name];
  const hint = h("kbd", { "aria-hidden": "true" }, key);
  return h(
    "button",
    {
      type: "button",
      onclick,
      "aria-keyshortcuts": key,
      "data-repeats": name in GROUPS.Move || name === "undo",
      ...attributes,
    },
    label,
    hint,
  );
}

/** Lists the keys that work on this screen, or all of them on one that has none of its own. */
export function showKeys() {
  const here = new Set(bound.flatMap(({ current }) => Object.keys(current)));
  /** @param {[string, any]} shortcut */
  const row = ([name, [, meaning]]) =>
    h(
      "div",
      h("dt", meaning),
      h(
        "dd",
        SHORTCUTS[name][0].map((key) => h("kbd", SIGNS[key] ?? key)),
      ),
    );
  const groups = Object.entries(GROUPS).map(([title, keys]) => {
    const rows = Object.entries(keys)
      .filter(([name]) => bound.length === 1 || here.has(name))
      .map(row);
    return rows.length > 0 && h("div", h("h3", title), h("dl", rows));
  });
  return inform("Keys", h(".key-sheet", groups));
}
