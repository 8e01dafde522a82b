import { h } from "../../ui/dom.js";
import { count } from "../../ui/words.js";

export function progressFacts({ documents, finished, set_aside, processing, failed, evidence }) {
  if (!documents) return ["No sources yet"];
  return [
    `${finished} of ${count(documents, "source")} finished`,
    set_aside && `${set_aside} set aside`,
    processing && `${processing} processing`,
    failed && `${failed} failed`,
    `${count(evidence, "sentence")} accepted`,
  ];
}

export const progressBar = ({ documents, failed, finished, set_aside }) =>
  h("progress", { value: finished + set_aside, max: documents - failed || 1, "aria-label": "Sources dealt with" });
