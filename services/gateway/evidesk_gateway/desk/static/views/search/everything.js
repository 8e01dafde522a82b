import { placeOf } from "../../core/router.js";
import { empty, facts, h, section, tag } from "../../ui/dom.js";
import { speak } from "../../ui/toast.js";
import { count, withHeaders } from "../../ui/words.js";
import { marked, searchField } from "./box.js";
import { earlierRow } from "./similar.js";

const MOST = { words: 50, meaning: 15 };
const HEADINGS = { claim: "Claims", quote: "Quotes", source: "In sources" };
const STANCES = { supports: "Supports", contradicts: "Contradicts" };

/** @param {Desk.Visit} visit */
export async function searchView({ query }) {
  const label = "Search all your claims, quotes and sources";
  return {
    title: "Search",
    element: h(".page.column", h("h1", "Search"), searchField({ path: "/search", label, query, most: MOST, draw, autofocus: true })),
  };
}

function draw({ items }, q, by) {
  speak(count(items.length, "result"));
  if (!items.length) return empty(by === "words" ? "Nothing has all of these words. Try a search by meaning." : "Nothing to search yet.");
  return Object.entries(HEADINGS).map(([kind, heading]) => {
    const found = items.filter((item) => item.kind === kind);
    const title = by === "words" && found.length === MOST.words ? `${heading}: the newest ${found.length}` : heading;
    return found.length > 0 && section(title, h("ol.rows", found.map((item) => row(item, q))));
  });
}

function row(item, q) {
  if (item.earlier) return earlierRow(item.earlier, marked(item.text, q));
  const href = item.document_id ? placeOf(item.document_id, item.index) : `#/stories/${item.story_id}`;
  return h("li", h(".grows",
    h("a.found", { href, dir: "auto" }, marked(withHeaders(item), q)),
    facts(item.title, item.page && `p. ${item.page}`, whereFound(item), item.withdrawn && tag("Withdrawn", "bad"), item.warning),
  ));
}

function whereFound({ kind, story, claim, stance, disputed, made_for }) {
  const relation = kind === "quote" ? STANCES[stance] ?? "Accepted for" : "A source of";
  return [
    claim && h("span", `${relation} “`, h("bdi", made_for ?? claim), "”"),
    made_for && tag("An earlier wording", "warn"),
    disputed && tag("Disputed", "bad"),
    story && h("span", "In the story “", h("bdi", story), "”"),
  ];
}
