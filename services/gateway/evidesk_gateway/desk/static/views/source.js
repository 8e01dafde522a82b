// How a source is described, wherever it appears.

import { API, patch } from "../core/api.js";
import { ask, inform } from "../ui/dialogs.js";
import { say } from "../ui/direction.js";
import { external, h, tag } from "../ui/dom.js";
import { checkbox, input } from "../ui/forms.js";
import { languageName, moment } from "../ui/words.js";

/** @typedef {Pick<Api.Summary, "author" | "publisher" | "date" | "withdrawn" | "ocr" | "warning" | "language"> & {confidential?: boolean}} Described */

const DETAILS = {
  title: "Title",
  author: "Author",
  publisher: "Publisher",
  date: "Date",
  url: "URL",
  archive_url: "Archive URL",
};

/** @type {Record<string, string>} */
const ORIGINS = { fetched: "Fetched", uploaded: "Uploaded", pasted: "Pasted" };
/** @param {Api.Summary} source */
const originalOf = ({ id }) => `${API}/documents/${id}/original`;

/** @param {Described} source */
export const sourceFacts = ({ author, publisher, date }) => [author, publisher, date];

/** @param {Described} source */
export const sourceFlags = (source) => [
  source.withdrawn && tag("Withdrawn", "bad"),
  source.confidential && tag("Confidential", "warn"),
  source.ocr && tag("OCR", "warn"),
  source.warning && tag("Incomplete", "warn"),
  source.language && source.language !== "en" && languageName(source.language),
];

/** @param {Api.Summary} source */
export const sourceWarnings = (source) =>
  [
    source.withdrawn && `This source is withdrawn. ${source.withdrawn}`,
    source.warning,
    source.ocr && "This text was read from a picture by OCR. Check each quote against the original.",
  ].filter(Boolean);

/**
 * The stored PDF at a page, or else the source on the web.
 * @param {Api.Summary} source
 * @param {number | null} [page]
 */
export function originalLink(source, page, link = source.url) {
  if (source.media_type !== "application/pdf") return link && external(link, "Original");
  return external(`${originalOf(source)}#page=${page ?? 1}`, page ? `Original, p. ${page}` : "Original");
}

/** @param {Api.Summary} source */
function howAdded({ origin, added_by, retrieved_at, url, fetched_from }) {
  if (!ORIGINS[origin]) return `Stored ${moment(retrieved_at)}. How it was added, and by whom, is unknown.`;
  const from = fetched_from && fetched_from !== url ? ` from ${fetched_from}` : "";
  return `${ORIGINS[origin]}${from} ${moment(retrieved_at)}${added_by ? say`, added by ${added_by}` : ""}.`;
}

/**
 * @param {Api.Summary} source
 * @param {boolean} mayEdit
 */
export function showDetails(source, mayEdit) {
  /** @type {Record<string, any>} */
  const saved = source;
  const fields = Object.entries(DETAILS).map(([name, label]) =>
    input(label, name, {
      value: saved[name],
      type: name.endsWith("url") ? "url" : "text",
      readonly: !mayEdit,
      dir: "auto",
    }),
  );
  const secrecy = h(
    ".secrecy",
    checkbox("Confidential: don’t identify it in shared editions", {
      name: "confidential",
      defaultChecked: source.confidential,
      disabled: !mayEdit,
    }),
    input("Public description", "public_description", {
      value: source.public_description,
      placeholder: "An internal memo",
      readonly: !mayEdit,
      dir: "auto",
    }),
  );
  const provenance =
    source.sha256 &&
    h(
      ".provenance",
      h("p", howAdded(source)),
      h("p", h("a", { href: originalOf(source), download: true }, "Download the original")),
      h("p", "SHA-256 ", h("code", source.sha256)),
    );
  if (!mayEdit) return inform("Source details", h(".stack", fields, secrecy, provenance));
  return ask("Source details", [fields, secrecy, provenance], async ({ confidential, ...values }) => {
    const edited = Object.entries(values).filter(([name, value]) => value !== (saved[name] ?? ""));
    /** @type {Record<string, unknown>} */
    const changes = Object.fromEntries(edited.map(([name, value]) => [name, value.trim() || null]));
    if (Boolean(confidential) !== source.confidential) changes.confidential = Boolean(confidential);
    await patch(`/documents/${source.id}`, changes);
  });
}
