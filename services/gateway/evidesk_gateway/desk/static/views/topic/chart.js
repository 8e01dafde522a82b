import { placeOf } from "../../core/router.js";
import { isolated } from "../../ui/direction.js";
import { empty, h } from "../../ui/dom.js";
import { count } from "../../ui/words.js";

/** One bar for each finished document, in the order of finishing. */
export function correctionsChart(documents) {
  if (!documents.length) return empty("Finish a document to see how often you had to correct the model.");
  const tallest = Math.max(1, ...documents.map(({ corrections }) => corrections));
  const part = (kind, number) => h(`.${kind}`, { style: { height: `${(6 * number) / tallest}rem` } });
  const models = [...new Set(documents.map(({ model }) => model).filter(Boolean))];
  const bar = ({ document_id, title, model, version, corrections, wrong, missed, right }, at) => {
    const summary = `${at + 1}. ${isolated(title)}: ${count(corrections, "correction")} (${wrong} wrong, ${missed} missed), ${right} right`
      + (model ? `, by ${model} version ${version}` : "");
    return h("a", { href: placeOf(document_id), title: summary, "aria-label": summary },
      h("span", corrections), part("missed", missed), part("wrong", wrong), h("span.tick", at + 1));
  };
  return h("figure.chart",
    h(".bars", documents.map(bar)),
    h("figcaption.row",
      h("span", h("i.wrong"), "Wrongly suggested"),
      h("span", h("i.missed"), "Missed"),
      h("span", "In the order you finished them"),
      models.length > 1 && models.map((name) => h("span", `${name}: ${placesOf(documents, name)}`)),
    ),
  );
}

const placesOf = (documents, name) => documents.flatMap(({ model }, at) => (model === name ? at + 1 : [])).join(", ");
