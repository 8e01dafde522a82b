// Writing a query, and changing one that hasn't been sent.

import { patch, post } from "../../core/api.js";
import { ask } from "../../ui/dialogs.js";
import { h, loading } from "../../ui/dom.js";
import { textarea } from "../../ui/forms.js";
import { useResource } from "../../ui/hooks.js";
import { useLayoutEffect, useRef } from "../../vendor/hooks.js";
import { statementOf } from "../story/claims.js";
import { changeBetween, changed, cut } from "./words.js";

/** @typedef {{start: number, end: number}} Span */

/**
 * Gives the new query, unless the checker gives it up.
 * @param {number} storyId
 * @param {import("../story/stops.js").Stop} stop
 */
export function askWriter(storyId, stop) {
  if (!stop.sentence) return;
  const { index, text: wording } = stop.sentence;
  const selection = selectionIn(wording);
  const reason = stop.finding?.reasons.find(({ start, end }) => end - start < [...wording].length);
  /** @type {Api.QueryStart | undefined} */
  let filledIn;

  // The dialog opens at once, so that what is typed meanwhile is taken for no shortcut.
  function Start() {
    const { data, error } = useResource(!selection && `/stories/${storyId}/queries/start?sentence=${index}`);
    filledIn ??= data;
    if (!selection && !filledIn && !error) return loading();
    return [
      h(Fields, { wording, text: filledIn?.text ?? "", change: filledIn?.change ?? null, about: selection ?? reason }),
      filledIn?.withheld && h("p.caution", "The finding rests on a confidential source, so nothing is filled in."),
      h("p.muted", "Enter saves it. The writer sees it only once you send it, or give them the Word file."),
    ];
  }
  return ask("Query to the writer", h(Start), (values, key) =>
    post(
      `/stories/${storyId}/queries`,
      { ...statementOf(storyId, stop), ...fieldsOf(wording, values), selection, passage: filledIn?.passage },
      key,
    ),
  );
}

/**
 * @param {number} storyId
 * @param {Api.QueryView} query
 */
export const editQuery = (storyId, { id, number, wording, text, change }) =>
  ask(`Query ${number}`, h(Fields, { wording, text, change }), (values) =>
    patch(`/stories/${storyId}/queries/${id}`, fieldsOf(wording, values)),
  );

/**
 * The words in question are selected, so that typing replaces them.
 * @param {{wording: string, text: string, change: import("./words.js").Change | null, about?: Span}} props
 */
function Fields({ wording, text, change, about }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const proposed = change ? changed(wording, change) : wording;
  useLayoutEffect(() => {
    const field = box.current?.querySelector("textarea");
    const { start = 0, end = 0 } = change ? { ...change, end: change.start + [...change.text].length } : { ...about };
    field?.focus();
    field?.setSelectionRange(cut(proposed, 0, start).length, cut(proposed, 0, end).length);
  }, []);
  return h(
    ".stack",
    { ref: box },
    h("blockquote.wording", { dir: "auto" }, wording),
    textarea("It should read (leave it as it is to only ask)", "proposed", { class: "short claim", rows: 2 }, proposed),
    textarea("Why, or your question", "text", { class: "short", rows: 4, maxlength: 10_000 }, text),
  );
}

/** @type {(wording: string, values: Record<string, string>) => object} */
const fieldsOf = (wording, { text, proposed = wording }) => ({
  text,
  change: changeBetween(wording, proposed.trim().replace(/\s+/g, " ")),
});

/**
 * The words that are selected on the page, if the sentence has them just once.
 * @param {string} wording
 * @returns {Span | undefined}
 */
function selectionIn(wording) {
  const words = String(getSelection() ?? "").trim();
  const at = wording.indexOf(words);
  if (!words || at < 0 || at !== wording.lastIndexOf(words)) return;
  const start = [...wording.slice(0, at)].length;
  return { start, end: start + [...words].length };
}
