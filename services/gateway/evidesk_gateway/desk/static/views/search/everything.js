import { empty, facts, h, section, tag } from "../../ui/dom.js";
import { useTitle } from "../../ui/hooks.js";
import { count, withHeaders } from "../../ui/words.js";
import { hitAddress, marked, SearchField } from "./box.js";
import { earlierRow } from "./similar.js";

const MOST = { words: 50, meaning: 15 };
const HEADINGS = { claim: "Claims", story: "Stories", draft: "In drafts", quote: "Quotes", source: "In sources" };
const STANCES = { supports: "Supports", contradicts: "Contradicts" };

/** @param {Desk.Visit} visit */
export function SearchPage({ query }) {
  const label = "Search all your claims, quotes and sources";
  useTitle("Search");
  return h(
    ".page.column",
    h("h1", "Search"),
    h(SearchField, {
      path: "/search",
      label,
      query,
      most: MOST,
      draw,
      summary: (found) => count(found, "result"),
      autofocus: true,
    }),
  );
}

/** @type {(items: Api.Result[], q: string, by: string) => Desk.Child} */
const draw = (items, q, by) => {
  if (!items.length)
    return empty(
      by === "words" ? "Nothing has all of these words. Try a search by meaning." : "Nothing to search yet.",
    );
  return Object.entries(HEADINGS).map(([kind, heading]) => {
    const found = items.filter((item) => item.kind === kind);
    const title = by === "words" && found.length === MOST.words ? `${heading}: the newest ${found.length}` : heading;
    return (
      found.length > 0 &&
      section(
        title,
        h(
          "ol.rows",
          found.map((item) => row(item, q)),
        ),
      )
    );
  });
};

/**
 * @param {Api.Result} item
 * @param {string} q
 */
function row(item, q) {
  if (item.earlier) return earlierRow(item.earlier, marked(item.text, q));
  const href = item.document_id
    ? hitAddress(item.document_id, item, q)
    : `#/stories/${item.story_id}${item.kind === "draft" ? `?sentence=${item.index}` : ""}`;
  return h(
    "li",
    h(
      ".grows",
      h("a.found", { href, dir: "auto" }, marked(withHeaders(item), q)),
      facts(
        item.title,
        item.page && `p. ${item.page}`,
        whereFound(item),
        item.withdrawn && tag("Withdrawn", "bad"),
        item.warning,
      ),
    ),
  );
}

/** @param {Api.Result} result */
function whereFound({ kind, story, claim, stance, disputed, made_for }) {
  const relation = kind === "quote" ? (stance ? STANCES[stance] : "Accepted for") : "A source of";
  return [
    claim && h("span", `${relation} “`, h("bdi", made_for ?? claim), "”"),
    made_for && tag("An earlier wording", "warn"),
    disputed && tag("Disputed", "bad"),
    story && kind !== "story" && h("span", "In the story “", h("bdi", story), "”"),
  ];
}
