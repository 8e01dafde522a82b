// One claim's passages from the whole pile: those that the team has accepted, then the best undecided ones.

import { decide, labelChange } from "../../core/decisions.js";
import { DECISIONS } from "../../core/labels.js";
import { go, readerAddress } from "../../core/router.js";
import { session } from "../../core/session.js";
import { say } from "../../ui/direction.js";
import { facts, h, tag } from "../../ui/dom.js";
import { useData, useLabels } from "../../ui/hooks.js";
import { keyButton } from "../../ui/keys.js";
import { seen } from "../../ui/sight.js";
import { speak } from "../../ui/toast.js";
import { labelClass, labelName } from "../../ui/words.js";
import { useRef } from "../../vendor/hooks.js";
import { matchFacts, withDifferences } from "../topic/found.js";
import { drawCells } from "./findings/passage.js";

/**
 * `about` is its source, and what the model or the teammates make of it.
 * @typedef {Pick<Api.Best, "document_id" | "index" | "text" | "columns" | "warning" | "differences"> & {title?: string | null, about: Desk.Child[]}} Row
 */

/** @param {{document_id: number, index?: number}} row */
const keyOf = ({ document_id, index }) => `${document_id}/${index}`;
const TONES = { supports: "good", contradicts: "bad" };

/**
 * The list, and what keys can do in it. The passage that they act on is the one with the focus.
 * @param {import("./stops.js").Stop | undefined} stop
 * @param {boolean} mayEdit
 */
export function usePassages(stop, mayEdit) {
  const { claim, finding } = stop ?? {};
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = useRef({ topicId: 0, rows: /** @type {Row[]} */ ([]) });
  const hasFocus = () => Boolean(list.current?.contains(document.activeElement));
  const answer = useData(claim && `/topics/${claim.topic_id}/evidence?scope=team`);
  // A label is made for the claim as it is shown, so the two must agree.
  const board = answer?.claim === claim?.claim ? answer : undefined;
  const earlier = shown.current.topicId === claim?.topic_id && hasFocus() ? shown.current.rows : [];
  const wanted = claim && board ? rowsOf(claim, board, earlier) : [];
  const labels = useLabels(
    wanted.map((row) => row.document_id),
    board?.wording ?? 0,
  );
  // None is shown before all above it can be, or it would move under the keys.
  const waiting = wanted.findIndex((row) => !labels.has(row.document_id));
  const rows = waiting < 0 ? wanted : wanted.slice(0, waiting);
  shown.current = { topicId: claim?.topic_id ?? 0, rows };

  const itemAt = (/** @type {number} */ at) => /** @type {HTMLElement | undefined} */ (list.current?.children[at]);
  const focused = () => rows.findIndex((_, at) => itemAt(at)?.contains(document.activeElement));

  /** Gives false if there is no such passage. */
  function focus(at = 0) {
    itemAt(at)?.focus({ preventScroll: true });
    itemAt(at)?.scrollIntoView({ block: "nearest" });
    return Boolean(itemAt(at));
  }

  /**
   * `fields` change the label and keep the rest of it. Null clears it.
   * @param {Partial<Desk.Label> | null} fields
   */
  function label(fields, at = focused()) {
    const row = rows[at];
    if (!row || !board || !seen(itemAt(at)?.querySelector(".found"))) return;
    const [change] =
      decide(
        labelChange(
          { id: board.topic_id, wording: board.wording },
          row,
          labels.get(row.document_id)?.get(row.index),
          fields,
        ),
      )?.changes ?? [];
    if (change?.index !== undefined) speak(labelName(change.after));
  }

  return {
    element: h(
      "ol.passages",
      { ref: list, "aria-label": "Passages" },
      rows.map((row, at) =>
        drawRow(row, finding, labels.get(row.document_id)?.get(row.index), mayEdit && ((fields) => label(fields, at))),
      ),
    ),
    hasFocus,
    focus,
    label,
    /** @param {number} by */
    move: (by) => focus(focused() + by),
    open: () => rows[focused()] && go(readerAddress(rows[focused()].document_id, rows[focused()].index)),
    /** @type {import("../undo.js").Show} */
    show: (document_id, index) => focus(rows.findIndex((row) => keyOf(row) === keyOf({ document_id, index }))),
  };
}

/**
 * While the checker is among the passages, the `earlier` ones keep their places, so that none moves under their keys.
 * @param {Api.ChecklistItem} claim
 * @param {Api.Board} board
 * @param {Row[]} earlier
 */
function rowsOf(claim, board, earlier) {
  const usable = new Set(board.sources.flatMap(({ id, withdrawn }) => (withdrawn ? [] : id)));
  const fresh = [...claim.best.map(suggestedRow), ...acceptedRows(board)];
  const latest = new Map(
    [...earlier.map((row) => ({ ...row, about: [row.title] })), ...fresh].map((row) => [keyOf(row), row]),
  );
  const order = [
    ...earlier.filter((row) => usable.has(row.document_id)),
    ...fresh.slice(claim.best.length),
    ...claim.best,
  ];
  return [...new Set(order.map(keyOf))].flatMap((key) => latest.get(key) ?? []);
}

/**
 * @param {Row} row
 * @param {Api.FindingView | undefined} finding
 * @param {Desk.Label | undefined} label
 * @param {((fields: Partial<Desk.Label>) => void) | false} relabel
 */
function drawRow(row, finding, label, relabel) {
  const href = readerAddress(row.document_id, row.index);
  const cells = finding?.passages.find(({ text }) => text === row.text) ?? { text: row.text, marks: [], key_cells: [] };
  const mark = label && labelClass(label);
  /** @type {(name: "supports" | "contradicts" | "reject", text: string, isOn: boolean) => Desk.Child} */
  const choose = (name, text, isOn) =>
    relabel &&
    keyButton(name, text, () => relabel(DECISIONS[name]), { "aria-pressed": String(isOn && !label?.outdated) });
  return h(
    "li",
    { key: keyOf(row), tabindex: -1, "data-mark": mark },
    row.columns
      ? h(".found.cells", drawCells(cells, row.columns))
      : h("a.found", { href, dir: "auto" }, withDifferences(row)),
    row.warning && h("p.problem", row.warning),
    facts(
      label && tag(labelName(label), label.stance ? TONES[label.stance] : undefined),
      label?.outdated && tag("For an earlier wording: decide again", "warn"),
      row.about,
      row.columns && h("a", { href }, "In its table"),
    ),
    relabel &&
      h(
        ".row",
        choose("supports", "Supports", mark === "supports"),
        choose("contradicts", "Contradicts", mark === "contradicts"),
        choose("reject", "Not evidence", mark === "rejected"),
      ),
  );
}

/**
 * @param {Api.Board} board
 * @returns {Row[]}
 */
function acceptedRows({ passages, sources }) {
  const titles = new Map(sources.map((source) => [source.id, source.title]));
  return passages.flatMap(({ document_id, columns, votes, sentences }) => {
    const title = titles.get(document_id);
    const theirs = votes
      .filter((vote) => vote.checker !== session.account?.name)
      .map(
        (vote) => say`${vote.checker}: ${labelName(vote).toLowerCase()}${vote.outdated ? " (earlier wording)" : ""}`,
      );
    return sentences.map(({ index, text, page, warning }) => ({
      document_id,
      index,
      text,
      columns,
      warning,
      title,
      differences: [],
      about: [title, page && `p. ${page}`, ...theirs],
    }));
  });
}

/** @type {(found: Api.Best) => Row} */
const suggestedRow = (found) => ({
  ...found,
  about: [found.title, found.page && `p. ${found.page}`, ...matchFacts(found)],
});
