import { API } from "../../core/api.js";
import { flush, unsaved } from "../../core/outbox.js";
import { h } from "../../ui/dom.js";
import { checkbox } from "../../ui/forms.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { saveConclusion } from "./conclusion.js";

const FORMATS = { html: "Report", md: "Markdown", xlsx: "Excel", csv: "CSV", jsonl: "JSONL" };

/** Sends what was typed or labelled a moment ago. Gives words for what could not be saved, or "". */
export async function saveAll(topicId) {
  const [, concluded] = await Promise.all([flush(), saveConclusion(topicId)]);
  const missing = unsaved().filter((entry) => (entry.topicId ?? topicId) === topicId).length;
  return [missing && count(missing, "unsaved change"), !concluded && "the unsaved part of your conclusion"].filter(Boolean).join(" and ");
}

/** @param {Desk.BoardView} view */
export function exportLinks(view) {
  let notes = false;
  const addressOf = (format) =>
    `${API}/topics/${view.topic.id}/export?${new URLSearchParams({ format, scope: view.scope, notes: String(notes) })}`;
  const links = Object.entries(FORMATS).map(([format, label]) => {
    // For a middle click or "Save link as", which don't come through onclick.
    const onpointerdown = ({ target }) => (target.href = addressOf(format));
    async function onclick(event) {
      event.preventDefault();
      const missing = await saveAll(view.topic.id);
      if (missing) toast(`The export leaves out ${missing}.`, { error: true });
      h("a", { href: addressOf(format), download: true }).click();
    }
    return h("a", { href: addressOf(format), onclick, onpointerdown, onfocus: onpointerdown }, label);
  });
  return h(".row.exports", h("span.muted", "Export"), links, checkbox("With my notes", { onchange: ({ target }) => (notes = target.checked) }));
}
