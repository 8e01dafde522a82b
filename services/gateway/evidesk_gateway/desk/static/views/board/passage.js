import { post } from "../../core/api.js";
import { decide, labelChange, labelsOf } from "../../core/decisions.js";
import { isKept } from "../../core/labels.js";
import { readerAddress } from "../../core/router.js";
import { session } from "../../core/session.js";
import { ask, copy } from "../../ui/dialogs.js";
import { action, facts, h, table, tag } from "../../ui/dom.js";
import { textarea } from "../../ui/forms.js";
import { capital } from "../../ui/words.js";
import { Cutting, hasPages } from "../cutting.js";
import { originalLink, showDetails, sourceFacts, sourceFlags } from "../source.js";
import { outdatedNote, signer } from "./words.js";

const WIDEST_ROW = 6;

/**
 * @param {Api.Passage} passage
 * @param {Api.SourceView} source
 * @param {import("./board.js").BoardView} view
 */
export function passageCard(passage, source, view) {
  const { page, place, votes, sentences } = passage;
  const [first, last] = [sentences[0], sentences[sentences.length - 1]];
  const [isTeam, subject] = [view.board.scope === "team", [...passage.quote].slice(0, 60).join("")];
  const own = view.mayEdit ? votes.find((vote) => vote.checker === session.account?.name && isKept(vote)) : undefined;
  const stances = own?.evidence
    ? /** @type {const} */ (["supports", "contradicts"]).filter((stance) => stance !== own.stance)
    : [];
  /** @param {Partial<Desk.Label>} fields */
  const relabel = (fields) => own && changeLabels(passage, own, fields, view.topic);
  const stillHolds = own?.outdated && action("Still holds", subject, () => relabel({}));
  const original = originalLink(source, page, passage.link);
  return h(
    "figure.card.passage",
    { key: `${source.id}/${passage.start}/${passage.end}/${passage.wording}` },
    h("blockquote", { dir: "auto" }, quoteOf(passage)),
    hasPages(source.media_type) && h(Cutting, { documentId: source.id, first: first.index, last: last.index }),
    h(
      "figcaption",
      passage.warning && h("p.caution", passage.warning),
      passage.outdated &&
        outdatedNote(own?.outdated ? own : votes.find((vote) => vote.wording === passage.wording), stillHolds),
      facts(
        first.speaker,
        h("a", { href: readerAddress(source.id, first.index) + (isTeam ? "&team=1" : "") }, source.title),
        sourceFacts(source),
        !(source.media_type === "application/pdf" && place === `p. ${page}`) && place,
        original,
        sourceFlags(source),
      ),
      isTeam && facts(passage.disputed && tag("Checkers disagree", "warn"), votes.map(judgement)),
      votes.map(({ checker, notes }) =>
        Object.values(notes).map((note) =>
          h("p.note", { dir: "auto" }, h("strong", isTeam ? `${checker}: ` : "Note: "), note),
        ),
      ),
      h(
        ".actions",
        action("Copy citation", subject, () => copy(passage.citation, "Citation")),
        action(view.mayEdit ? "Edit source" : "Source details", source.title, () => showDetails(source, view.mayEdit)),
        view.mayEdit &&
          isTeam &&
          (view.board.review.status === "review" || !own) &&
          action("Comment", subject, () => comment(passage)),
        h("span.grows"),
        !passage.outdated && stillHolds,
        stances.map((stance) => action(`→ ${capital(stance)}`, subject, () => relabel({ stance }))),
      ),
    ),
  );
}

/**
 * A part of a sentence or a row is shown marked, within the whole.
 * @param {Api.Passage} passage
 */
function quoteOf({ quote, lead, trail, columns, cell }) {
  if (cell) {
    const [earlier, later] = [lead.split("\t"), trail.split("\t")];
    const marked = [earlier.pop(), h("mark", quote), later.shift()];
    const cells = [...earlier, marked, ...later];
    // In a wide row the cell would be out of sight.
    if (cells.length > WIDEST_ROW)
      return h(
        "p.partial",
        [cell.row, cell.column].filter(Boolean).map((header) => `${header} · `),
        marked,
      );
    return table(columns ?? [], [cells]);
  }
  if (columns) return table(columns, [quote.split("\t")]);
  const parts = quote.split(/\n\s*\n/);
  if (!lead && !trail) return parts.map((part) => h("p", part));
  return parts.map((part, at) => h("p.partial", at === 0 && lead, h("mark", part), at === parts.length - 1 && trail));
}

/** @param {Api.Vote} vote */
function judgement(vote) {
  const kinds = [
    vote.evidence && (vote.stance ?? "accepted"),
    vote.repeats && "repeats the claim",
    vote.context && "context",
  ];
  return `${signer(vote)}: ${kinds.filter(Boolean).join(", ") || "not evidence"}${vote.outdated ? " (earlier wording)" : ""}`;
}

/**
 * Changes the label of each sentence, as one step for undo. With no `fields`, that confirms them.
 * @param {Api.Passage} passage
 * @param {Api.Vote} vote
 * @param {Partial<Desk.Label>} fields
 * @param {Api.TopicView} topic
 */
function changeLabels({ document_id, sentences }, vote, fields, topic) {
  const { evidence, stance, repeats, context, wording, notes, quotes } = vote;
  const saved = sentences.map(({ index }) => ({
    index,
    evidence,
    stance,
    repeats,
    context,
    wording,
    note: notes[index] ?? null,
    quote: quotes[index] ?? null,
  }));
  const labels = labelsOf(document_id, saved, topic.wording);
  decide(
    sentences.flatMap(({ index, text }) =>
      labelChange(topic, { document_id, index, text }, labels.get(index), { evidence, ...fields }),
    ),
  );
}

/** @param {Api.Passage} passage */
function comment({ document_id, sentences, quote }) {
  const { index } = sentences[0];
  const path = `/documents/${document_id}/comments`;
  return ask(
    "Comment on this passage",
    [
      h("blockquote.excerpt", { dir: "auto" }, quote),
      textarea("Comment", "text", {
        required: true,
        maxlength: 10_000,
        draft: `/documents/${document_id}#board-comment-${index}`,
      }),
      h("p.muted", "The team sees it. It is no vote, and no report prints it."),
    ],
    ({ text }, key) => post(path, { index, text }, key),
    "Add the comment",
  );
}
