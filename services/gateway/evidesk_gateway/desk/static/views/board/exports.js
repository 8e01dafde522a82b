import { API } from "../../core/api.js";
import { flush, unsaved } from "../../core/outbox.js";
import { h } from "../../ui/dom.js";
import { checkbox } from "../../ui/forms.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { useState } from "../../vendor/hooks.js";
import { saveConclusion } from "./conclusion.js";

const FORMATS = { html: "Report", md: "Markdown", xlsx: "Excel", csv: "CSV", jsonl: "JSONL" };

/**
 * Sends what was typed or labelled a moment ago. Gives words for what could not be saved, or "".
 * @param {number} topicId
 */
export async function saveAll(topicId) {
  const [, concluded] = await Promise.all([flush(), saveConclusion(topicId)]);
  const missing = unsaved().filter((entry) => (entry.topicId ?? topicId) === topicId).length;
  return [missing && count(missing, "unsaved change"), !concluded && "the unsaved part of your conclusion"]
    .filter(Boolean)
    .join(" and ");
}

/** @param {{topicId: number, scope: string}} props */
export function ExportLinks({ topicId, scope }) {
  const [notes, setNotes] = useState(false);
  const links = Object.entries(FORMATS).map(([format, label]) => {
    const href = `${API}/topics/${topicId}/export?${new URLSearchParams({ format, scope, notes: String(notes) })}`;
    /** @param {Event} event */
    async function onclick(event) {
      event.preventDefault();
      const missing = await saveAll(topicId);
      if (missing) toast(`The export leaves out ${missing}.`, { error: true });
      Object.assign(document.createElement("a"), { href, download: "" }).click();
    }
    return h("a", { href, onclick }, label);
  });
  return h(
    ".row.exports",
    h("span.muted", "Export"),
    links,
    checkbox("With my notes", { checked: notes, onchange: ({ target }) => setNotes(target.checked) }),
  );
}
