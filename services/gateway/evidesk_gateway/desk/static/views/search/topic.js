import { empty, h } from "../../ui/dom.js";
import { count, withHeaders } from "../../ui/words.js";
import { foundRow } from "../topic/found.js";
import { hitAddress, marked, SearchField } from "./box.js";

const MOST = { words: 200, meaning: 20 };

/** @param {{topicId: number, query: URLSearchParams}} props */
export const TopicSearch = ({ topicId, query }) =>
  h(SearchField, {
    path: `/topics/${topicId}/search`,
    label: "Search the sources",
    query,
    most: MOST,
    draw,
    summary,
    autofocus: query.has("q"),
  });

/** @type {(found: number, by: string) => string} */
const summary = (found, by) => {
  const sentences = count(found, "sentence");
  return by === "meaning"
    ? `The ${sentences} nearest in meaning`
    : found === MOST.words
      ? `The first ${sentences}`
      : sentences;
};

/** @type {(items: Api.Found[], q: string, by: string) => Desk.Child} */
const draw = (items, q, by) => {
  if (!items.length)
    return empty(
      by === "words" ? "No sentence has all of these words. Try a search by meaning." : "Nothing to search yet.",
    );
  const rows = items.map((found) =>
    foundRow(found, null, marked(withHeaders(found), q), hitAddress(found.document_id, found, q)),
  );
  return [h("h2", summary(items.length, by)), h("ol.rows", rows)];
};
