// The passages under their headings, and the comments that are still open.

import { patch } from "../../core/api.js";
import { readerAddress } from "../../core/router.js";
import { say } from "../../ui/direction.js";
import { action, empty, facts, h, section } from "../../ui/dom.js";
import { count, moment } from "../../ui/words.js";
import { passageCard } from "./passage.js";

/** @import { BoardView } from "./board.js" */

/**
 * @param {BoardView} view
 * @param {boolean} onlyDisputed
 */
export function drawEvidence(view, onlyDisputed) {
  const { passages, context, repeats, withdrawn, sources } = view.board;
  const byId = Object.fromEntries(sources.map((source) => [source.id, source]));
  /** @type {(side: string, title: string, members: Api.Passage[], whenEmpty?: string) => Desk.Child} */
  const group = (side, title, members, whenEmpty) =>
    (members.length > 0 || whenEmpty) &&
    h(
      `section.side.${side}`,
      { "aria-label": title },
      h("h2", title, h("span.muted", members.length)),
      members.length
        ? h(
            ".passages",
            members.map((passage) => passageCard(passage, byId[passage.document_id], view)),
          )
        : empty(whenEmpty),
    );
  const shown = passages.filter((passage) => passage.disputed || !onlyDisputed);
  /** @param {string} side */
  const onSide = (side) => shown.filter((passage) => sideOf(passage) === side);
  return [
    shown.length
      ? h(
          ".halves",
          group("supports", "Supports", onSide("supports"), "No passage is marked as supporting."),
          group("contradicts", "Contradicts", onSide("contradicts"), "No passage is marked as contradicting."),
        )
      : empty(passages.length ? agreement(passages) : "No evidence yet. Sentences gather here as they are accepted."),
    group("both", "Read both ways", onSide("both")),
    group("none", "No stance yet", onSide("none")),
    !onlyDisputed && [
      group("kept", "Context", context),
      group("kept", "Where the claim is repeated", repeats),
      drawWithdrawn(
        sources.filter((source) => source.withdrawn),
        withdrawn,
      ),
    ],
  ];
}

/** @param {Api.Passage} passage */
const sideOf = ({ stance, wording, votes }) =>
  stance ?? (votes.some((vote) => vote.stance && vote.wording === wording) ? "both" : "none");

/**
 * Nobody agrees on a passage that only one checker has judged.
 * @param {Api.Passage[]} passages
 */
function agreement(passages) {
  const compared = passages.filter(({ votes }) => votes.filter((vote) => !vote.outdated).length > 1).length;
  return compared
    ? `The checkers agree on the ${count(compared, "passage")} that more than one of them has judged.`
    : "No passage has been judged by more than one checker yet.";
}

/** @type {(sources: Api.SourceView[], passages: Api.Passage[]) => Desk.Child} */
const drawWithdrawn = (sources, passages) =>
  sources.length > 0 &&
  section(
    "Withdrawn sources",
    h(
      "ul.rows",
      sources.map((source) => {
        const quotes = passages.filter((passage) => passage.document_id === source.id).length;
        return h(
          "li",
          h(
            ".grows",
            h("a", { href: readerAddress(source.id) }, source.title),
            h("p.remark", { dir: "auto" }, source.withdrawn),
            facts(
              source.withdrawn_by,
              moment(source.withdrawn_at),
              quotes > 0 && `${count(quotes, "passage")} no longer relied on`,
            ),
          ),
        );
      }),
    ),
  );

/** @param {BoardView} view */
export function drawComments({ board: { comments, sources }, mayEdit }) {
  const titleOf = new Map(sources.map(({ id, title }) => [id, title]));
  /** @param {Api.CommentView} comment */
  const resolve = ({ document_id, id }) => patch(`/documents/${document_id}/comments/${id}`, { resolved: true });
  return (
    comments.length > 0 &&
    section(
      "Open comments",
      h(
        "ul.rows",
        comments.map((comment) =>
          h(
            "li",
            { key: comment.id },
            h(
              ".grows",
              h("p.remark", { dir: "auto" }, comment.text),
              facts(
                comment.by,
                h(
                  "a",
                  { href: `${readerAddress(comment.document_id, comment.index)}&team=1` },
                  say`On a sentence in ${titleOf.get(comment.document_id) ?? "a source"}`,
                ),
              ),
            ),
            mayEdit && action("Resolve", comment.text.slice(0, 60), () => resolve(comment)),
          ),
        ),
      ),
    )
  );
}
