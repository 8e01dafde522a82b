import { get } from "../../core/api.js";
import { stateOf } from "../../core/decisions.js";
import { isClosed, isLabel } from "../../core/labels.js";
import { unsaved } from "../../core/outbox.js";
import { readerAddress } from "../../core/router.js";

/**
 * False for what was closed here and hasn't been saved yet.
 * @param {Api.Queued} source
 */
export const isQueued = (source) => !isClosed(stateOf(source));

/**
 * The address of the most promising document, if there is one.
 * @param {number} topicId
 */
export async function nextDocument(topicId) {
  // Taken first: a change that is sent while the answer is on its way would be in neither.
  const states = new Map(unsaved().flatMap((entry) => (isLabel(entry) ? [] : [[entry.documentId, entry.after]])));
  const { items } = await get(`/topics/${topicId}/queue`);
  const best = items.find((source) => isQueued({ ...source, state: states.get(source.id) ?? source.state }));
  return best && readerAddress(best.id);
}
