import { get } from "../../core/api.js";
import { setQuery } from "../../core/router.js";
import { empty, fill, h } from "../../ui/dom.js";
import { toggle } from "../../ui/forms.js";
import { speak } from "../../ui/toast.js";
import { count, withHeaders } from "../../ui/words.js";
import { foundRow } from "./found.js";

const PAUSE_MS = 250;
const MOST = { words: 200, meaning: 20 };

export function searchBox(topicId, query) {
  let by = query.get("by") === "meaning" ? "meaning" : "words";
  let timer;
  let latest = 0;
  const results = h(".results");
  const field = h("input.grows", {
    type: "search",
    "aria-label": "Search the sources",
    placeholder: "Search the sources",
    maxlength: 500,
    value: query.get("q"),
    autofocus: query.has("q"),
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(() => field.isConnected && search(), PAUSE_MS);
    },
    onkeydown: (event) => event.key === "Escape" && field.blur(),
  });

  async function search() {
    const [q, turn] = [field.value.trim(), ++latest];
    if (field.isConnected) setQuery({ q, by: q && by });
    if (!q) return fill(results);
    const content = await get(`/topics/${topicId}/search?${new URLSearchParams({ q, by, limit: MOST[by] })}`)
      .then(({ items }) => drawResults(items, q, by), (error) => h("p.problem", { role: "alert" }, error.message));
    if (turn === latest) fill(results, content);
  }

  search();
  const modes = toggle("Search by", { words: "Words", meaning: "Meaning" }, by, (chosen) => {
    by = chosen;
    search();
  });
  return h("div", { role: "search" }, h(".row", field, modes), results);
}

function drawResults(items, q, by) {
  const sentences = count(items.length, "sentence");
  const summary = by === "meaning" ? `The ${sentences} nearest in meaning` : items.length === MOST.words ? `The first ${sentences}` : sentences;
  speak(summary);
  if (!items.length) return empty(by === "words" ? "No sentence has all of these words. Try a search by meaning." : "Nothing to search yet.");
  return [h("h2", summary), h("ol.rows", items.map((found) => foundRow(found, null, marked(withHeaders(found), q))))];
}

/** Marks the query's words where they stand as they were typed. */
function marked(text, q) {
  const words = q.match(/[\p{L}\p{N}]{2,}/gu);
  if (!words) return text;
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${words.join("|")})(?![\\p{L}\\p{N}])`, "iu");
  return text.split(pattern).map((part, at) => (at % 2 ? h("mark", part) : part));
}
