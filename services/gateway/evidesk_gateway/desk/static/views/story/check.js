// The screen on which a story is checked: its draft on one side, the selected finding or claim on the other.

import { DECISIONS } from "../../core/labels.js";
import { reread } from "../../core/store.js";
import { isDialogOpen } from "../../ui/dialogs.js";
import { button, facts, h, loading } from "../../ui/dom.js";
import { useData, useLast } from "../../ui/hooks.js";
import { useKeys } from "../../ui/keys.js";
import { seen } from "../../ui/sight.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { useLayoutEffect, useMemo, useRef } from "../../vendor/hooks.js";
import { undoKeys } from "../undo.js";
import { queryActions } from "../writer/actions.js";
import { BesideSentence, withQueries } from "../writer/beside.js";
import { MissingSources } from "../writer/missing.js";
import { pick, removeClaim, reword, tie } from "./claims.js";
import { useCursor } from "./cursor.js";
import { DraftForm, reviseDraft } from "./draft-form.js";
import { useFindings } from "./findings/actions.js";
import { drawFinding } from "./findings/panel.js";
import { isOpen } from "./findings/standing.js";
import { drawFindingsStatus } from "./findings/status.js";
import { Lines } from "./lines.js";
import { drawSelected } from "./pane.js";
import { usePassages } from "./passages.js";
import { tally } from "./states.js";
import { isOffered, stopsOf } from "./stops.js";

/** @import { Stop } from "./stops.js" */

const PASSAGES = 6;

/** @param {number} storyId */
const checklistPath = (storyId) => /** @type {const} */ (`/stories/${storyId}/checklist?passages=${PASSAGES}`);

/** @param {import("./frame.js").Tab} props */
export function CheckTab({ story, query }) {
  const checklist = useData(checklistPath(story.id));
  const draft = useData(Boolean(checklist?.draft_id) && `/stories/${story.id}/draft`) ?? null;
  // The claims count sentences of one version of the draft, so the two change together.
  const both = useLast(checklist?.draft_id === (draft?.id ?? null) && { draft, claims: checklist.items });
  return both ? h(Screen, { story, ...both, query }) : loading();
}

/** @param {{story: Api.StoryView, draft: Api.DraftView | null, claims: Api.ChecklistItem[], query: URLSearchParams}} props */
function Screen({ story, draft, claims, query }) {
  const mayEdit = story.role !== "viewer";
  const answer = useData(Boolean(draft) && `/stories/${story.id}/findings`);
  const findings = answer?.draft_id === draft?.id ? answer : undefined;
  // Without a source every statement is not found, which tells nothing.
  const items = findings?.sources ? findings.items : undefined;
  const queries = useData(Boolean(draft) && `/stories/${story.id}/queries`);
  const stops = useMemo(() => withQueries(stopsOf(draft, claims, items), queries), [draft, claims, items, queries]);
  const cursor = useCursor(stops, query);
  const { stop } = cursor;
  const passages = usePassages(stop, mayEdit);
  const onFindings = useFindings(story.id, stops, cursor, after);
  const onQueries = queryActions(story.id, stops, cursor);
  /** Sentences whose claim is on its way, so that a second key press doesn't make another. */
  const picking = useRef(new Set()).current;
  /** The stop whose passages the checker has asked for before they were there. */
  const wantsPassages = useRef(/** @type {string | undefined} */ (undefined));
  const isWaiting = () => stop !== undefined && wantsPassages.current === stop.key;
  useLayoutEffect(() => {
    if (!isWaiting() || (!isDialogOpen() && passages.focus())) wantsPassages.current = undefined;
  });

  /**
   * Shows the claim that an action leaves, unless the checker has moved on meanwhile.
   * @param {Promise<number | undefined>} action
   */
  async function after(action) {
    const showClaim = cursor.unlessMoved();
    const topicId = await action;
    if (!topicId) return;
    await reread(checklistPath(story.id), { kind: "claim", topic_id: topicId });
    if (!passages.hasFocus() && !isDialogOpen()) showClaim(topicId);
  }

  /** @type {(by: number, wanted: (stop: Stop) => unknown, none: string) => Stop | undefined} */
  const jump = (by, wanted, none) => {
    const order = [...stops.slice(cursor.position + 1), ...stops.slice(0, cursor.position)];
    const next = by > 0 ? order.find(wanted) : order.findLast(wanted);
    if (next) cursor.select(next);
    else toast(none);
    return next;
  };
  /** @param {number} by */
  const toClaim = (by) => {
    const stays = passages.hasFocus() || isWaiting();
    const next = jump(by, ({ claim }) => claim, "There is no other claim.");
    if (stays && next) wantsPassages.current = next.key;
  };
  /** @param {number} by */
  const step = (by) => (passages.hasFocus() ? passages.move(by) : cursor.select(stops[cursor.position + by]));
  /** @param {number} by */
  const toOffer = (by) =>
    passages.hasFocus()
      ? passages.move(by)
      : jump(by, isOffered, "No other sentence is offered. J and K reach them all.");
  /** @param {Partial<Desk.Label>} fields */
  const label = (fields) => () => {
    if (passages.hasFocus()) return passages.label(fields);
    if (fields.evidence && stop && isOpen(stop) && !isWaiting()) return onFindings.take(fields.stance ?? null);
    toast("Select a claim, and press Enter to go to its passages.");
  };
  const labelKeys = undoKeys(stop?.claim?.topic_id ?? 0, passages.show);
  const remove = () => stop?.claim && removeClaim(story.id, stop.claim);

  async function pickSentence() {
    if (stop?.claim) return toast("This is a claim already. W rewords or splits it.");
    if (!stop || picking.has(stop.key) || !seen(document.querySelector(".selected h2"))) return;
    picking.add(stop.key);
    await after(pick(story.id, stop)).finally(() => picking.delete(stop.key));
  }

  const editing = mayEdit && {
    pick: pickSentence,
    reword: () => stop && !picking.has(stop.key) && after(reword(story.id, stop)),
    link: () => stop?.sentence && after(tie(story.id, stop, claims)),
    supports: label(DECISIONS.supports),
    contradicts: label(DECISIONS.contradicts),
    accept: label(DECISIONS.accept),
    reject: label(DECISIONS.reject),
    clear: () => (passages.hasFocus() ? passages.label(null) : !isWaiting() && remove()),
    take: () => onFindings.take(),
    dismiss: onFindings.dismiss,
    query: onQueries.ask,
    confirmFix: onQueries.confirmFix,
    undo: () => onFindings.undo() || labelKeys.undo(),
    redo: labelKeys.redo,
  };
  useKeys({
    nextSentence: () => step(1),
    previousSentence: () => step(-1),
    nextSuggestion: () => toOffer(1),
    previousSuggestion: () => toOffer(-1),
    nextClaim: () => toClaim(1),
    previousClaim: () => toClaim(-1),
    nextFinding: onFindings.next,
    previousFinding: onFindings.previous,
    nextQuery: onQueries.next,
    ...editing,
  });

  /**
   * Enter leads from the draft to the passages and on into the reader, and Escape leads back.
   * @param {KeyboardEvent & {target: Element}} event
   */
  function onkeydown({ key, repeat, target }) {
    if (key === "Escape" && target.closest(".pane")) cursor.select(stop);
    if (key !== "Enter" || repeat) return;
    if (target.matches(".passages > li")) passages.open();
    else if (target.matches("[data-stop]") && stop?.claim && !passages.focus()) wantsPassages.current = stop.key;
  }

  return [
    drawStatus(story, draft, stops, claims, [
      onQueries.offer,
      findings && drawFindingsStatus(story, findings, stops, onFindings.next),
    ]),
    h(
      ".checking",
      { onkeydown },
      h(
        ".stack",
        !draft &&
          h(".measure", mayEdit ? h(DraftForm, { storyId: story.id }) : h("p.empty", "This story has no draft.")),
        h(Lines, { stops, current: stop, select: cursor.select }),
        mayEdit &&
          h(
            "p",
            button("Add a claim…", () => after(reword(story.id, { key: "" })), { class: "plain" }),
          ),
      ),
      stop &&
        h(
          "section.pane",
          { "aria-label": "Selected claim", onfocusin: () => passages.hasFocus() && onFindings.forgetUndo() },
          h(".selected", drawSelected(stop, story, { ...editing, remove })),
          drawFinding(stop, onFindings, mayEdit),
          h(BesideSentence, { story, stop, confirmFix: onQueries.confirmFix }),
          passages.element,
          keyHints(mayEdit),
        ),
    ),
  ];
}

/**
 * @param {Api.StoryView} story
 * @param {Api.DraftView | null} draft
 * @param {Stop[]} stops
 * @param {Api.ChecklistItem[]} claims
 * @param {Desk.Child} toDo
 */
function drawStatus(story, draft, stops, claims, toDo) {
  const { id, role, draft: newest } = story;
  const name = newest?.filename ? `“${newest.filename}”` : "The draft";
  const offered = stops.filter((stop) => !stop.claim && !stop.finding && isOffered(stop)).length;
  return h(
    ".draft-status",
    toDo,
    facts(
      offered > 0 ? [...tally(claims), `${count(offered, "sentence")} offered`] : tally(claims),
      draft && role !== "viewer" && button("Revise the draft…", () => reviseDraft(id), { class: "plain" }),
    ),
    h(MissingSources, { story, brief: true }),
    newest?.status === "processing" && h("p.muted", { role: "status" }, `${name} is being read…`),
    newest?.status === "failed" &&
      h(
        "p.problem",
        { role: "alert" },
        `${name} could not be read. ${newest.error}`,
        draft && " The earlier version is shown.",
      ),
    draft?.warning && h("p.caution", draft.warning),
  );
}

/** @param {boolean} mayEdit */
function keyHints(mayEdit) {
  /** @type {(keys: string, meaning: string) => Desk.Child} */
  const hint = (keys, meaning) =>
    h(
      "span",
      keys.split(" ").map((key) => h("kbd", key)),
      ` ${meaning}`,
    );
  return h(
    "p.key-hints.muted",
    hint("j k", "move"),
    hint("f", "findings"),
    mayEdit && hint("u", "undo"),
    hint("v", "queries"),
    hint("[ ]", "claims"),
    hint("Enter", "passages, then reader"),
    hint("Esc", "back"),
  );
}
