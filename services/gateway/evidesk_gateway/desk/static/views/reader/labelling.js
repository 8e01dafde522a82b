import { decide, labelChange } from "../../core/decisions.js";

/**
 * `fields` change the sentence's label and keep the rest of it. Null clears it.
 * The label is taken as it is now, but the claim as the checker saw it: it may be reworded behind a dialog.
 * @param {import("./reader.js").Reader} reader
 * @param {number} index
 * @param {Partial<Desk.Label> | null} fields
 */
export function labelSentence({ source, topic, text, visit }, index, fields) {
  visit.hasDecided = true;
  const sentence = { document_id: source.id, index, text: text.sentences[index].text };
  return decide(labelChange(topic, sentence, visit.latest.current.labels.get(index), fields));
}
