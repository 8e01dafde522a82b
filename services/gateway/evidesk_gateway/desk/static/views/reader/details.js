// What else there is to know of the current sentence, and the sentences that only repeat the claim.

import { patch } from "../../core/api.js";
import { readerAddress } from "../../core/router.js";
import { action, button, facts, h } from "../../ui/dom.js";
import { useResource, useRested } from "../../ui/hooks.js";
import { labelName, moment, withHeaders } from "../../ui/words.js";
import { differencesAt, labelsAt, openStrength, repeats } from "./marks.js";
import { copyCitation, hasOriginal } from "./original.js";
import { slice } from "./parts.js";
import { turnOf } from "./text.js";

/** @import { Reader } from "./reader.js" */

const SIMILAR_PAUSE_MS = 350;

/**
 * @param {Reader} reader
 * @param {import("./panel.js").Command} command
 */
export function drawDetails(reader, command) {
  const { source, text, team, cursor, mayEdit } = reader;
  const { index } = cursor;
  const [sentence, echoes, plain] = [text.sentences[index], repeats(reader), { class: "plain" }];
  return h(
    ".extras",
    h(
      ".about",
      sentence.warning && h("p.warning", sentence.warning),
      labelsAt(reader, index).map((label) => drawLabel(sentence, label, team.isShown)),
      differencesAt(reader, index).map((difference) => drawDifference(sentence, difference)),
      team.comments.get(index)?.map((comment) => drawComment(comment, mayEdit)),
      (sentence.page || turnOf(sentence)) && facts(pagesOf(sentence), turnOf(sentence)),
    ),
    h(
      ".actions",
      { class: !team.isShown && team.marks.size + team.comments.size === 0 && "alone" },
      hasOriginal(source) && command("original", "Original", plain),
      button("Copy citation", () => copyCitation(reader), plain),
      mayEdit && command("comment", "Comment", { class: "plain with-team" }),
    ),
    echoes.length > 0 &&
      h(
        "details.repeats",
        h("summary", `Repeats the claim (${echoes.length})`),
        echoes.map((echo) =>
          button(h("span.excerpt", withHeaders(text.sentences[echo])), () => cursor.moveTo(echo), {
            class: "plain found",
            dir: "auto",
          }),
        ),
      ),
    h(Similar, { documentId: source.id, index: openStrength(reader, index) ? index : null }),
  );
}

/** @param {Api.SentenceView} sentence */
const pagesOf = ({ page, last_page }) => page && (last_page ? `Pages ${page}–${last_page}` : `Page ${page}`);

/**
 * @param {Api.SentenceView} sentence
 * @param {import("./marks.js").ShownLabel} label
 * @param {boolean} isTeam
 */
function drawLabel(sentence, label, isTeam) {
  const { quote, note, outdated, checker = "You", left } = label;
  return [
    isTeam && h("p", h("strong", checker), left && " (has left)", `: ${labelName(label).toLowerCase()}`),
    outdated &&
      h("p.warning", "Given for an earlier wording of the claim.", !isTeam && " Give it again to confirm it."),
    quote &&
      h(
        "p.quoted",
        { dir: "auto" },
        cellHeader(sentence, quote),
        h("q", slice(sentence.text, quote.start - sentence.start, quote.end - sentence.start)),
      ),
    note && h("p.note", { dir: "auto" }, note),
  ];
}

/**
 * @param {Api.SentenceView} sentence
 * @param {Api.Span} quote
 */
function cellHeader({ text, start, columns }, quote) {
  const header = columns?.[slice(text, 0, quote.start - start).split("\t").length - 1];
  return header && `${header}: `;
}

/**
 * @param {Api.SentenceView} sentence
 * @param {Api.Difference} difference
 */
function drawDifference({ text }, { start, end, kind, claim }) {
  const here = slice(text, start, end);
  const words =
    here && claim
      ? ["Says ", h("mark", here), " where the claim says ", h("q", claim)]
      : here
        ? ["Says ", h("mark", here), ", which the claim doesn’t"]
        : claim
          ? ["Lacks the claim’s ", h("q", claim)]
          : [`Differs from the claim in a ${kind}`];
  return h("p.difference", words, ".");
}

/** @type {(comment: Api.CommentView, mayEdit: boolean) => Desk.Child} */
const drawComment = (comment, mayEdit) =>
  h(
    comment.resolved ? ".comment.resolved" : ".comment",
    { key: comment.id },
    facts(comment.by, moment(comment.at), comment.resolved && "Resolved"),
    h("p", { dir: "auto" }, comment.text),
    mayEdit &&
      action(comment.resolved ? "Open again" : "Resolve", `comment by ${comment.by}`, () =>
        patch(`/documents/${comment.document_id}/comments/${comment.id}`, { resolved: !comment.resolved }),
      ),
  );

/**
 * Explains a suggestion by the accepted sentence that is most like it. Asked only once the cursor rests.
 * It is a nicety, and the notices already say when the predictor is down.
 * @param {{documentId: number, index: number | null}} props
 */
function Similar({ documentId, index }) {
  const hasRested = useRested(index, SIMILAR_PAUSE_MS) === index;
  const found = useResource(hasRested && index !== null && `/documents/${documentId}/suggestions/${index}/similar`).data
    ?.items[0];
  return h(
    ".similar",
    found && [
      h("p.eyebrow", "Most like one you accepted"),
      h("a.found.excerpt", { href: readerAddress(found.document_id, found.index), dir: "auto" }, withHeaders(found)),
    ],
  );
}
