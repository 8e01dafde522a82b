import { API } from "../../core/api.js";
import { flush, unsaved } from "../../core/outbox.js";
import { h } from "../../ui/dom.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { saveConclusion } from "./conclusion.js";

const FORMATS = { html: "Report", md: "Markdown", xlsx: "Excel", csv: "CSV", jsonl: "JSONL" };

export function exportLinks(topicId, scope) {
  /** What was typed or labelled a moment ago belongs in the file. */
  async function onclick(event) {
    event.preventDefault();
    await Promise.all([flush(), saveConclusion(topicId)]);
    const missing = unsaved().length;
    if (missing) toast(`The export leaves out ${count(missing, "unsaved change")}.`, { error: true });
    h("a", { href: event.target.href, download: true }).click();
  }
  return [h("span.muted", "Export"), Object.entries(FORMATS).map(([format, label]) =>
    h("a", { href: `${API}/topics/${topicId}/export?${new URLSearchParams({ format, scope })}`, onclick }, label))];
}
