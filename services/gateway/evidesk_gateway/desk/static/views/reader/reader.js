// Joins the reader's parts. The store gives the labels and suggestions, and the text, map and panel show them.

import { stateOf } from "../../core/decisions.js";
import { unsaved } from "../../core/outbox.js";
import { setQuery } from "../../core/router.js";
import { useClaimInBar } from "../../ui/bar.js";
import { h } from "../../ui/dom.js";
import { useCurrent, useData, useLabels, useLast, useListeners, useRedraw, useTitle } from "../../ui/hooks.js";
import { useKeys } from "../../ui/keys.js";
import { speak } from "../../ui/toast.js";
import { useLayoutEffect, useMemo, useRef, useState } from "../../vendor/hooks.js";
import { Closed, useSubject } from "../failure.js";
import { useTopicNews } from "../topic/frame.js";
import { opened } from "../undo.js";
import { arrival } from "./closing.js";
import { readerCommands } from "./commands.js";
import { Cursor } from "./cursor.js";
import { Gutter } from "./gutter.js";
import { drawHeading, NotReady } from "./heading.js";
import { MarginMap } from "./map.js";
import { describe, marksOf, partsOf } from "./marks.js";
import { Panel } from "./panel.js";
import { highlight } from "./parts.js";
import { useSuggestions } from "./suggestions.js";
import { DocumentText } from "./text.js";
import { resumeWriting } from "./writing.js";

const COPY = { copy: true };

/**
 * All that the reader shows, as of one drawing.
 * @typedef {object} Reader
 * @property {Api.Summary} source
 * @property {Api.TopicView} topic
 * @property {boolean} mayEdit
 * @property {DocumentText} text
 * @property {Cursor} cursor
 * @property {Map<number, Desk.Label>} labels
 * @property {Set<number | undefined>} unsaved The sentences whose labels are in the outbox.
 * @property {Desk.ReadingState} state
 * @property {ReturnType<typeof useSuggestions>} suggestions
 * @property {ReturnType<typeof useTeam>} team
 * @property {Visit} visit
 */

/**
 * What lasts from one drawing to the next.
 * @typedef {object} Visit
 * @property {{current: Reader}} latest For what goes on after a wait.
 * @property {boolean} isLeaving Set once the document is closed, until the next one opens.
 * @property {boolean} isOver
 * @property {boolean} hasDecided
 * @property {number} strayedAt When a key last left the checker elsewhere than they expected.
 * @property {ReturnType<typeof arrival>} arrival
 */

/** @param {Desk.Visit} visit */
export function ReaderPage({ id, query }) {
  const summary = useSubject(`/documents/${id}/summary`, COPY);
  const topicId = useLast(summary.data?.topic_id);
  const { data: topic, instead } = useSubject(topicId === undefined ? undefined : `/topics/${topicId}`, COPY);
  const source = summary.data;
  const content = useSubject(source?.status === "ready" ? `/documents/${id}/compact` : undefined, COPY);
  const saved = useSubject(`/documents/${id}/labels`, COPY);
  const labels = useLabels([id], topic?.wording ?? 0, COPY).get(id);
  if (instead) return instead;
  if (summary.isLost) {
    return h(Closed, {
      title: "This source was removed",
      reason: "It is no longer among the topic’s sources.",
      href: `#/topics/${topicId}/sources`,
      onwards: "The other sources",
    });
  }
  if (!source || !topic) return summary.instead;
  if (source.status !== "ready") return h(NotReady, { source, topic });
  if (!content.data || !labels) return !saved.isLost && (content.instead || saved.instead);
  return h(OpenDocument, { source, topic, content: content.data, labels, query });
}

/** @param {Pick<Reader, "source" | "topic" | "labels"> & {content: Api.CompactDocument, query: URLSearchParams}} props */
function OpenDocument({ source, topic, content, labels, query }) {
  const redraw = useRedraw();
  const text = useMemo(() => new DocumentText(content), []);
  const visit = useRef(/** @type {Visit} */ ({ isLeaving: false, isOver: false, hasDecided: false })).current;
  const cursor = useMemo(
    () =>
      new Cursor(text, () => {
        visit.strayedAt = -Infinity;
        redraw();
      }),
    [],
  );
  const [suggestions, team] = [useSuggestions(source.id, topic), useTeam(source.id, query)];
  const waiting = new Set(unsaved(source.id).map((entry) => entry.index));
  /** @type {Reader} */
  const reader = {
    source,
    topic,
    mayEdit: topic.role !== "viewer",
    text,
    cursor,
    labels,
    unsaved: waiting,
    state: stateOf(source),
    suggestions,
    team,
    visit,
  };
  visit.latest = useCurrent(reader);
  const commands = readerCommands(reader);
  const [holder, panel] = [
    useRef(/** @type {HTMLElement | null} */ (null)),
    useRef(/** @type {HTMLElement | null} */ (null)),
  ];

  const shown = [labels, reader.state, suggestions.sentences, team.marks, team.comments, team.isShown];
  const marks = useMemo(() => marksOf(reader), shown);
  useListeners((signal) => {
    holder.current?.append(text.element);
    const asked = Number.parseInt(query.get("at") ?? "", 10);
    const resumeAt = reader.state === "reading" ? Math.max(0, ...labels.keys()) : 0;
    cursor.start(text.sentences[asked] ? asked : resumeAt, /** @type {HTMLElement} */ (panel.current), signal);
    if (query.has("cell"))
      text
        .node(cursor.index)
        .children[Number(query.get("cell"))]?.scrollIntoView({ block: "nearest", inline: "center" });
    Object.assign(visit, { arrival: arrival(source.id), strayedAt: opened.at });
    opened.at = -Infinity;
    signal.addEventListener("abort", () => (visit.isOver = true));
    if (reader.mayEdit) resumeWriting(reader);
  }, []);
  useLayoutEffect(() => {
    text.paint(marks);
    highlight(text, partsOf(reader));
  }, [marks]);
  const standing = [describe(reader, cursor.index), text.sentences[cursor.index]?.warning].filter(Boolean).join(". ");
  useLayoutEffect(() => speak(standing), [cursor.index, labels.get(cursor.index) && standing]);
  useKeys(commands);
  useTitle(source.title);
  useClaimInBar(topic);
  useTopicNews(topic, { wording: true });

  return h(
    ".reader",
    h(
      "article",
      h("header.source-head", drawHeading(reader)),
      h(".text", { lang: source.language }, h("div", { ref: holder }), reader.mayEdit && h(Gutter, { reader })),
    ),
    h(Panel, { reader, commands, element: panel }),
    h(MarginMap, { text, cursor, marks }),
  );
}

/**
 * Teammates' labels and the comments, by sentence, and whether the reader shows the labels.
 * A reviewer who comes from the board starts on the team's marks. Others don't, so that they read independently.
 * @param {number} documentId
 * @param {URLSearchParams} query
 */
function useTeam(documentId, query) {
  const [isShown, setShown] = useState(query.get("team") === "1");
  const [marks, comments] = [useData(`/documents/${documentId}/marks`), useData(`/documents/${documentId}/comments`)];
  return {
    marks: useMemo(() => Map.groupBy(marks?.items ?? [], ({ index }) => index), [marks]),
    comments: useMemo(() => Map.groupBy(comments?.items ?? [], ({ index }) => index), [comments]),
    /** While it is shown, nothing can be labelled: a reviewer casts no vote by a slip of the finger. */
    isShown,
    /** @param {boolean} chosen */
    show(chosen) {
      setShown(chosen);
      setQuery({ team: chosen ? "1" : "" });
    },
  };
}
