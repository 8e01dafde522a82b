import { post } from "../../core/api.js";
import { changedLabel, isKept } from "../../core/labels.js";
import { placeOf } from "../../core/router.js";
import { session } from "../../core/session.js";
import { ask, copy } from "../../ui/dialogs.js";
import { action, facts, h, table, tag } from "../../ui/dom.js";
import { textarea } from "../../ui/forms.js";
import { capital } from "../../ui/words.js";
import { cutting, hasPages } from "../cutting.js";
import { originalLink, showDetails, sourceFacts, sourceFlags } from "../source.js";
import { decideAll } from "../undo.js";
import { outdatedNote, signer } from "./words.js";

const WIDEST_ROW = 6;

/**
 * @param {Api.Passage} passage
 * @param {Desk.BoardView & {inReview: boolean}} view
 */
export function passageCard(passage, source, view) {
  const { page, place, votes, sentences } = passage;
  const [first, last] = [sentences[0], sentences[sentences.length - 1]];
  const [isTeam, subject] = [view.scope === "team", [...passage.quote].slice(0, 60).join("")];
  const own = view.mayEdit ? votes.find((vote) => vote.checker === session.account?.name && isKept({ ...vote, note: null })) : undefined;
  const stances = own?.evidence ? ["supports", "contradicts"].filter((stance) => stance !== own.stance) : [];
  const relabel = (fields) => changeLabels(passage, own, fields, view.topic);
  const stillHolds = own?.outdated && action("Still holds", subject, () => relabel({}));
  const original = originalLink(source, page, passage.link);
  return h("figure.card.passage",
    h("blockquote", { dir: "auto" }, quoteOf(passage)),
    hasPages(source.media_type) && cutting(source.id, first.index, last.index),
    h("figcaption",
      passage.warning && h("p.caution", passage.warning),
      passage.outdated && outdatedNote(own?.outdated ? own : votes.find((vote) => vote.wording === passage.wording), stillHolds),
      facts(
        first.speaker,
        h("a", { href: placeOf(source.id, first.index) + (isTeam ? "&team=1" : "") }, source.title),
        sourceFacts(source),
        !(source.media_type === "application/pdf" && place === `p. ${page}`) && place,
        original,
        sourceFlags(source),
      ),
      isTeam && facts(passage.disputed && tag("Checkers disagree", "warn"), votes.map(judgement)),
      votes.map(({ checker, notes }) => Object.values(notes).map((note) =>
        h("p.note", { dir: "auto" }, h("strong", isTeam ? `${checker}: ` : "Note: "), note))),
      h(".actions",
        action("Copy citation", subject, () => copy(passage.citation, "Citation")),
        action(view.mayEdit ? "Edit source" : "Source details", source.title, () => showDetails(source, view.mayEdit)),
        view.mayEdit && isTeam && (view.inReview || !own) && action("Comment", subject, () => comment(passage, view)),
        h("span.grows"),
        !passage.outdated && stillHolds,
        stances.map((stance) => action(`→ ${capital(stance)}`, subject, () => relabel({ stance }))),
      ),
    ),
  );
}

/** A part of a sentence or a row is shown marked, within the whole. */
function quoteOf({ quote, lead, trail, columns, cell }) {
  if (cell) {
    const [earlier, later] = [lead.split("\t"), trail.split("\t")];
    const marked = [earlier.pop(), h("mark", quote), later.shift()];
    const cells = [...earlier, marked, ...later];
    // In a wide row the cell would be out of sight.
    if (cells.length > WIDEST_ROW) return h("p.partial", [cell.row, cell.column].filter(Boolean).map((header) => `${header} · `), marked);
    return table(columns ?? [], [cells]);
  }
  if (columns) return table(columns, [quote.split("\t")]);
  const parts = quote.split(/\n\s*\n/);
  if (!lead && !trail) return parts.map((part) => h("p", part));
  return parts.map((part, at) => h("p.partial", at === 0 && lead, h("mark", part), at === parts.length - 1 && trail));
}

function judgement(vote) {
  const kinds = [vote.evidence && (vote.stance ?? "accepted"), vote.repeats && "repeats the claim", vote.context && "context"];
  return `${signer(vote)}: ${kinds.filter(Boolean).join(", ") || "not evidence"}${vote.outdated ? " (earlier wording)" : ""}`;
}

/** Changes the label of each sentence, as one step for undo. With no `fields`, that confirms them. */
function changeLabels({ document_id, sentences }, vote, fields, topic) {
  const { evidence, stance, repeats, context, outdated, wording, notes, quotes } = vote;
  decideAll(sentences.map(({ index, text }) => {
    const before = { evidence, stance, repeats, context, outdated, wording, note: notes[index] ?? null, quote: quotes[index] ?? null };
    return { documentId: document_id, topicId: topic.id, wording: topic.wording, index, text, before, after: changedLabel(before, fields) };
  }));
}

function comment({ document_id, sentences, quote }, view) {
  const { index } = sentences[0];
  const path = `/documents/${document_id}/comments`;
  return ask("Comment on this passage", [
    h("blockquote.excerpt", { dir: "auto" }, quote),
    textarea("Comment", "text", { required: true, maxlength: 10_000, draft: `/documents/${document_id}#board-comment-${index}` }),
    h("p.muted", "The team sees it. It is no vote, and no report prints it."),
  ], ({ text }, key) => post(path, { index, text }, key).then(view.refresh), "Add the comment");
}
