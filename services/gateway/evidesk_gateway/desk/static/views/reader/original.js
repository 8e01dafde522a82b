// From the current sentence back to its source: the original, and a citation.

import { get } from "../../core/api.js";
import { copy } from "../../ui/dialogs.js";
import { toast } from "../../ui/toast.js";
import { hasPages, showPage } from "../cutting.js";

/** @import { Reader } from "./reader.js" */

/** @param {Api.Summary} source */
export const hasOriginal = (source) => hasPages(source.media_type) || Boolean(source.url);

/** @param {Reader} reader */
function cited({ source, labels, cursor: { index } }) {
  const quote = labels.get(index)?.quote;
  return get(`/documents/${source.id}/citation?index=${index}${quote ? `&start=${quote.start}&end=${quote.end}` : ""}`);
}

/** @param {Reader} reader */
export async function showOriginal(reader) {
  if (hasPages(reader.source.media_type))
    return showPage({ documentId: reader.source.id, first: reader.cursor.index, last: reader.cursor.index });
  const link = hasOriginal(reader.source) && (await cited(reader)).link;
  if (link && /^https?:\/\//i.test(link)) open(link, "_blank", "noreferrer");
  else toast("This source has no page or web address to show. Its file is under Details.");
}

/** @param {Reader} reader */
export const copyCitation = async (reader) => copy((await cited(reader)).citation, "Citation");
