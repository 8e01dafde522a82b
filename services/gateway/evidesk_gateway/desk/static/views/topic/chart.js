import { readerAddress } from "../../core/router.js";
import { say } from "../../ui/direction.js";
import { empty, h } from "../../ui/dom.js";
import { count } from "../../ui/words.js";

/**
 * One bar for each finished document, in the order of finishing.
 * @param {Api.Corrections[]} documents
 */
export function correctionsChart(documents) {
  if (!documents.length) return empty("Finish a document to see how often you had to correct the model.");
  const tallest = Math.max(1, ...documents.map(({ corrections }) => corrections));
  /** @type {(kind: string, number: number) => Desk.Child} */
  const part = (kind, number) => h(`.${kind}`, { style: { height: `${(6 * number) / tallest}rem` } });
  const models = [...new Set(documents.map(({ model }) => model).filter(Boolean))];
  /** @type {(document: Api.Corrections, at: number) => Desk.Child} */
  const bar = ({ document_id, title, model, version, corrections, wrong, missed, right }, at) => {
    const summary =
      say`${at + 1}. ${title}: ${count(corrections, "correction")} (${wrong} wrong, ${missed} missed), ${right} right` +
      (model ? `, by ${model} version ${version}` : "");
    return h(
      "a",
      { href: readerAddress(document_id), title: summary, "aria-label": summary },
      h("span", corrections),
      part("missed", missed),
      part("wrong", wrong),
      h("span.tick", at + 1),
    );
  };
  return h(
    "figure.chart",
    h(".bars", documents.map(bar)),
    h(
      "figcaption.row",
      h("span", h("i.wrong"), "Wrongly suggested"),
      h("span", h("i.missed"), "Missed"),
      h("span", "In the order you finished them"),
      models.length > 1 && models.map((name) => h("span", `${name}: ${numbersOf(documents, name)}`)),
    ),
  );
}

/** @type {(documents: Api.Corrections[], name: string | null) => string} */
const numbersOf = (documents, name) => documents.flatMap(({ model }, at) => (model === name ? at + 1 : [])).join(", ");
