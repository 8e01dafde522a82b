// A search field with its choice of words or meaning, for a topic or for everything.

import { readerAddress, setQuery } from "../../core/router.js";
import { invalidate } from "../../core/store.js";
import { button, h } from "../../ui/dom.js";
import { toggle } from "../../ui/forms.js";
import { useResource, useRested } from "../../ui/hooks.js";
import { speak } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { useLayoutEffect, useState } from "../../vendor/hooks.js";

const PAUSE_MS = 250;
const MOST_NAMED = 5;
const LATER = "This search can’t be answered just now. The results will appear here when it can.";

/**
 * @typedef {object} Search
 * @property {"/search" | `/topics/${number}/search`} path
 * @property {string} label
 * @property {URLSearchParams} query
 * @property {{words: number, meaning: number}} most The limit for each way to search.
 * @property {(items: any[], q: string, by: string) => Desk.Child} draw
 * @property {(found: number, by: string) => string} summary For screen readers.
 * @property {boolean} autofocus
 */

/** @param {Search} props */
export function SearchField({ path, label, query, most, draw, summary, autofocus }) {
  const [typed, setTyped] = useState(query.get("q") ?? "");
  const [by, setBy] = useState(
    /** @type {"words" | "meaning"} */ (query.get("by") === "meaning" ? "meaning" : "words"),
  );
  const q = useRested(typed.trim(), PAUSE_MS);
  const { data, error } = useResource(q !== "" && `${path}?${new URLSearchParams({ q, by, limit: String(most[by]) })}`);
  const said = data && summary(data.items.length, by);
  useLayoutEffect(() => setQuery({ q, by: q && by }), [q, by]);
  useLayoutEffect(() => void (said && speak(said)), [said]);

  const results = data
    ? [gaps(data), draw(data.items, q, by)]
    : error
      ? h("p.problem", { role: "alert" }, error.temporary ? LATER : error.message)
      : h("p.muted", "Searching…");
  return h(
    "div",
    { role: "search" },
    h(
      ".row",
      h("input.grows", {
        type: "search",
        "aria-label": label,
        placeholder: label,
        maxlength: 500,
        value: typed,
        autofocus,
        oninput: ({ target }) => setTyped(target.value),
        onkeydown: ({ key, target }) => key === "Escape" && target.blur(),
      }),
      toggle("Search by", { words: "Words", meaning: "Meaning" }, by, (/** @type {typeof by} */ chosen) =>
        setBy(chosen),
      ),
    ),
    h(".results", q && results),
  );
}

/**
 * A checker would otherwise conclude that what wasn't found isn't there.
 * @param {{not_indexed: Api.Unsearched[], notice?: string | null}} answer
 */
function gaps({ not_indexed, notice }) {
  if (!not_indexed.length && !notice) return null;
  const titles = not_indexed
    .slice(0, MOST_NAMED)
    .map(({ title }) => `“${title}”`)
    .join(", ");
  const more = not_indexed.length > MOST_NAMED ? " and others" : "";
  return h(
    "p.muted",
    { role: "status" },
    not_indexed.length > 0 && `${count(not_indexed.length, "source")} could not be searched yet: ${titles}${more}. `,
    notice && "For now, some claims are compared by their words alone. ",
    button("Search again", () => invalidate({ kind: "ready" }), { class: "plain" }),
  );
}

/** @param {string} q */
function patternOf(q) {
  const words = q.match(/[\p{L}\p{N}]{2,}/gu);
  return words && new RegExp(`(?<![\\p{L}\\p{N}])(${words.join("|")})(?![\\p{L}\\p{N}])`, "iu");
}

/**
 * Marks the query's words where they stand as they were typed.
 * @param {string} text
 * @param {string} q
 */
export function marked(text, q) {
  const pattern = patternOf(q);
  return pattern ? text.split(pattern).map((part, at) => (at % 2 ? h("mark", part) : part)) : text;
}

/**
 * Opens the reader at a hit. In a table's row that is the cell with the most of the query's words.
 * @param {number} documentId
 * @param {{index: number | null, text: string, columns: string[] | null}} hit
 * @param {string} q
 */
export function hitAddress(documentId, { index, text, columns }, q) {
  const pattern = columns && patternOf(q);
  const hits = pattern ? text.split("\t").map((cell) => cell.split(pattern).length) : [];
  const cell = hits.indexOf(Math.max(...hits));
  return readerAddress(documentId, index) + (cell > 0 ? `&cell=${cell}` : "");
}
