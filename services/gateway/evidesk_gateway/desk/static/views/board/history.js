// The history as a timeline, newest first.

import { h, loading, section } from "../../ui/dom.js";
import { useData } from "../../ui/hooks.js";
import { count, moment } from "../../ui/words.js";
import { useState } from "../../vendor/hooks.js";
import { describe } from "./history-words.js";

/** @param {import("../topic/frame.js").Tab} props */
export function HistoryTab({ topic }) {
  const history = useData(`/topics/${topic.id}/history`);
  return h(
    ".measure",
    section(
      "History",
      !history
        ? loading()
        : [
            h(
              "ol.timeline",
              runsOf(history.items)
                .reverse()
                .map((run) => (run.length === 1 ? drawEntry(run[0]) : h(Run, { run, key: run[0].id }))),
            ),
            history.since &&
              h(
                "p.caution",
                `This check was begun before ${moment(history.since)}, when Evidesk kept no history. Who changed what before then is unknown.`,
              ),
          ],
    ),
  );
}

/** @type {Record<string, (run: Api.Entry[]) => string>} */
const SUMS = {
  label: (run) => `made ${count(run.length, "change")} to labels in “${run[0].title ?? "a removed source"}”`,
  conclusion: (run) => `saved their conclusion ${run.length} times`,
  source: (run) => `added ${count(run.length, "source")}`,
};

/**
 * Entries of one sort that one person made on one day, with nothing in between, fold into a line.
 * @param {Api.Entry[]} entries
 */
function runsOf(entries) {
  /** @param {Api.Entry} entry */
  const sortOf = ({ by, kind, document_id, before, at }) =>
    kind in SUMS &&
    !(kind === "source" && before) &&
    JSON.stringify([by, kind, kind === "label" && document_id, new Date(at).toDateString()]);
  /** @type {Api.Entry[][]} */
  const runs = [];
  for (const entry of entries) {
    const last = runs.at(-1);
    if (last && sortOf(entry) && sortOf(entry) === sortOf(last[0])) last.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

/** @param {{run: Api.Entry[]}} props */
function Run({ run }) {
  const [isOpen, setOpen] = useState(false);
  const last = run[run.length - 1];
  return row(
    last,
    h(
      "details",
      { ontoggle: ({ target }) => setOpen(target.open) },
      h("summary", who(last), SUMS[last.kind](run)),
      h("ol.timeline", isOpen && run.toReversed().map(drawEntry)),
    ),
  );
}

/** @param {Api.Entry} entry */
function drawEntry(entry) {
  const [words, ...details] = describe(entry);
  return row(
    entry,
    h("p", who(entry), words),
    details.map((detail) => detail && h("p.note", { dir: "auto" }, detail)),
  );
}

/** @param {Api.Entry} entry */
const who = ({ by }) => [h("strong", by ?? "Evidesk"), " "];
/** @type {(entry: Api.Entry, ...children: Desk.Child[]) => Desk.Child} */
const row = ({ at }, ...children) => h("li", h("time.muted", { datetime: at }, moment(at)), h("div", children));
