import { setQuery } from "../../core/router.js";
import { session } from "../../core/session.js";
import { h, loading, section } from "../../ui/dom.js";
import { checkbox, toggle } from "../../ui/forms.js";
import { useData, useLast } from "../../ui/hooks.js";
import { useLayoutEffect, useState } from "../../vendor/hooks.js";
import { ConclusionEditor } from "./conclusion.js";
import { drawEditions } from "./editions.js";
import { drawComments, drawEvidence } from "./evidence.js";
import { ExportLinks } from "./exports.js";
import { drawVerdict } from "./verdict.js";
import { outdatedNote, signer } from "./words.js";

/** @typedef {{topic: Api.TopicView, board: Api.Board, mayEdit: boolean, showTeam: () => void}} BoardView */

/** @param {import("../topic/frame.js").Tab} props */
export function BoardTab({ topic, query }) {
  const mayEdit = topic.role !== "viewer";
  const teamFirst = !mayEdit || topic.status !== "draft" || topic.returned;
  const [scope, setScope] = useState(query.get("scope") ?? (teamFirst ? "team" : "mine"));
  const [wantsDisputed, setWantsDisputed] = useState(false);
  // Noted also when it wasn't chosen, or a reload would hide the team's evidence once the topic is a draft again.
  useLayoutEffect(() => setQuery({ scope: scope === "team" || teamFirst ? scope : "" }), [scope]);
  const board = useLast(useData(`/topics/${topic.id}/evidence?scope=${scope}`));
  const editions = useData(`/topics/${topic.id}/editions`)?.items ?? [];
  // What is confirmed here is confirmed for the claim in the heading, so the two must agree.
  const view = board?.wording === topic.wording && { topic, board, mayEdit, showTeam: () => setScope("team") };
  const conclusions = view ? view.board.conclusions : [];
  const own = mayEdit ? conclusions.find(({ checker }) => checker === session.account?.name) : undefined;

  return [
    h(
      ".row",
      h(
        ".row.grows",
        h("div", toggle("Whose evidence", { mine: "Mine", team: "Team" }, scope, setScope)),
        scope === "team" &&
          checkbox("Only disagreements", {
            checked: wantsDisputed,
            onchange: ({ target }) => setWantsDisputed(target.checked),
          }),
      ),
      h(ExportLinks, { topicId: topic.id, scope }),
    ),
    h(
      ".conclusions",
      h(".halves", mayEdit && h(ConclusionEditor, { topic, own }), h("div", view && drawVerdict(view))),
      conclusions.filter((conclusion) => conclusion !== own).map(drawConclusion),
    ),
    view && drawComments(view),
    drawEditions(editions, topic),
    view ? drawEvidence(view, view.board.scope === "team" && wantsDisputed) : loading(),
    h("p.history-link", h("a", { href: `#/topics/${topic.id}/history` }, "History of this check")),
  ];
}

/** @param {Api.Conclusion} conclusion */
const drawConclusion = (conclusion) =>
  section(
    `Conclusion by ${signer(conclusion)}`,
    outdatedNote(conclusion),
    h("p.conclusion", { dir: "auto" }, conclusion.text),
  );
