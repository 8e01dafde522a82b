// How a source is described, wherever it appears.

import { API, patch } from "../core/api.js";
import { emit } from "../core/events.js";
import { ask, inform } from "../ui/dialogs.js";
import { external, h, tag } from "../ui/dom.js";
import { checkbox, input } from "../ui/forms.js";
import { languageName, moment } from "../ui/words.js";

const DETAILS = { title: "Title", author: "Author", publisher: "Publisher", date: "Date", url: "URL", archive_url: "Archive URL" };

const ORIGINS = { fetched: "Fetched", uploaded: "Uploaded", pasted: "Pasted" };
const isForeign = ({ language }) => language && language !== "en";
const originalOf = ({ id }) => `${API}/documents/${id}/original`;

/** @param {Api.Summary} source */
export const sourceFacts = ({ author, publisher, date }) => [author, publisher, date];

/** @param {Api.Summary} source */
export const sourceFlags = (source) => [
  source.withdrawn && tag("Withdrawn", "bad"),
  source.confidential && tag("Confidential", "warn"),
  source.ocr && tag("OCR", "warn"),
  source.warning && tag("Incomplete", "warn"),
  isForeign(source) && languageName(source.language),
];

/** @param {Api.Summary} source */
export const sourceWarnings = (source) => [
  source.withdrawn && `This source is withdrawn. ${source.withdrawn}`,
  source.warning,
  source.ocr && "This text was read from a picture by OCR. Check each quote against the original.",
].filter(Boolean);

/** The stored PDF at a page, or else the source on the web. */
export function originalLink(source, page, link = source.url) {
  if (source.media_type !== "application/pdf") return link && external(link, "Original");
  return external(`${originalOf(source)}#page=${page ?? 1}`, page ? `Original, p. ${page}` : "Original");
}

/** @param {Api.Summary} source */
function howAdded({ origin, added_by, retrieved_at, url, fetched_from }) {
  if (!ORIGINS[origin]) return `Stored ${moment(retrieved_at)}. How it was added, and by whom, is unknown.`;
  const from = fetched_from && fetched_from !== url ? ` from ${fetched_from}` : "";
  return `${ORIGINS[origin]}${from} ${moment(retrieved_at)}${added_by ? `, added by ${added_by}` : ""}.`;
}

export function showDetails(source, mayEdit) {
  const fields = Object.entries(DETAILS).map(([name, label]) =>
    input(label, name, { value: source[name], type: name.endsWith("url") ? "url" : "text", readonly: !mayEdit, dir: "auto" }));
  const secrecy = h(".secrecy",
    checkbox("Confidential: don’t identify it in shared editions", { name: "confidential", checked: source.confidential, disabled: !mayEdit }),
    input("Public description", "public_description", { value: source.public_description, placeholder: "An internal memo", readonly: !mayEdit, dir: "auto" }),
  );
  const provenance = source.sha256 && h(".provenance",
    h("p", howAdded(source)),
    h("p", h("a", { href: originalOf(source), download: true }, "Download the original")),
    h("p", "SHA-256 ", h("code", source.sha256)),
  );
  if (!mayEdit) return inform("Source details", h(".stack", fields, secrecy, provenance));
  return ask("Source details", [fields, secrecy, provenance], async ({ confidential, ...values }) => {
    const edited = Object.entries(values).filter(([name, value]) => value !== (source[name] ?? ""));
    const changes = Object.fromEntries(edited.map(([name, value]) => [name, value.trim() || null]));
    if (Boolean(confidential) !== source.confidential) changes.confidential = Boolean(confidential);
    emit("sources", await patch(`/documents/${source.id}`, changes));
  });
}
