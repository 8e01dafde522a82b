// Beside the text, or below it in a narrow window: the current sentence, the document and the model.

import { post } from "../../core/api.js";
import { isClosed, isKept } from "../../core/labels.js";
import { button, h } from "../../ui/dom.js";
import { checkbox, toggle } from "../../ui/forms.js";
import { useLast } from "../../ui/hooks.js";
import { keyButton } from "../../ui/keys.js";
import { count, STATES } from "../../ui/words.js";
import { modelStatus } from "../model-status.js";
import { movingOn } from "./commands.js";
import { drawDetails } from "./details.js";
import { describe, hintAt, markOf, teamStops, undecided } from "./marks.js";
import { LEVELS } from "./suggestions.js";

/**
 * @import { Reader } from "./reader.js"
 * @typedef {(name: import("../../ui/keys.js").Shortcut, label: string, attributes?: Desk.Attributes) => Desk.Child} Command
 */

/** @param {{reader: Reader, commands: import("./commands.js").Commands, element: {current: HTMLElement | null}}} props */
export function Panel({ reader, commands, element }) {
  const { suggestions, team, state, mayEdit } = reader;
  /** @type {Command} */
  const command = (name, label, attributes) => keyButton(name, label, commands[name], attributes);
  // Once offered it stays, so that nothing moves.
  const hasTeam = useLast(team.isShown || team.marks.size > 0);
  const closing = isClosed(state)
    ? [
        button("Reopen", () => commands.reopen?.()),
        command(state === "finished" ? "finish" : "setAside", "Read next", { class: "primary" }),
      ]
    : [command("setAside", "Set aside"), command("finish", "Finish", { class: "primary" })];

  return h(
    "aside.panel",
    { "aria-label": "Decisions", class: team.isShown && "of-team", ref: element },
    h(
      ".whose",
      hasTeam &&
        toggle("Whose marks", { mine: "Mine", team: "Team" }, team.isShown ? "team" : "mine", (whose) =>
          team.show(whose === "team"),
        ),
    ),
    sentenceCard(reader, command),
    h(
      ".progress-part",
      h("p.tally", team.isShown ? `${count(teamStops(reader).length, "sentence")} marked` : ownTally(reader)),
      h(".pairs.jumps", command("previousSuggestion", "Previous"), command("nextSuggestion", "Next")),
      h(".pairs.closing.own", mayEdit && closing),
    ),
    drawDetails(reader, command),
    h(
      ".options.own",
      h(
        "label.level",
        h("span", "Fewer"),
        h("input", {
          type: "range",
          min: LEVELS.fewest,
          max: LEVELS.most,
          value: suggestions.level,
          "aria-label": "Fewer or more suggestions",
          oninput: ({ target }) => suggestions.setLevel(target.valueAsNumber),
        }),
        h("span", "More"),
      ),
      mayEdit &&
        checkbox("Go to the next after deciding", {
          checked: movingOn.isOn,
          onchange: ({ target }) => (movingOn.isOn = target.checked),
        }),
      drawModel(reader),
    ),
  );
}

/** @param {Reader} reader */
function drawModel({ source, topic, mayEdit, suggestions: { answer, scores, model } }) {
  const [problem, download] = [answer?.notice ?? answer?.stances_notice, answer?.download];
  const encodeAgain = () => post(`/documents/${source.id}/retry`);
  return h(
    ".model",
    modelStatus(model, topic),
    download && h("label.muted", `Downloading ${download.name} `, h("progress", { value: download.progress })),
    problem &&
      problem !== model.notice &&
      h(
        "p.muted",
        problem,
        " ",
        mayEdit && !scores && !download && button("Try again", encodeAgain, { class: "plain" }),
      ),
  );
}

/** @param {Reader} reader */
function ownTally(reader) {
  const {
    labels,
    state,
    suggestions: { scores, isSearching },
  } = reader;
  const accepted = [...labels.values()].filter((label) => label.evidence).length;
  const open = undecided(reader).length;
  const left = !scores
    ? "No scores yet"
    : scores.match === "no_match" && accepted === 0
      ? `No good match in this source${open ? ` · ${open} weak` : ""}`
      : isSearching && open === 0
        ? "Still searching"
        : `${count(open, "suggestion")} left`;
  const standing = isClosed(state) ? STATES[state] : left;
  return standing.startsWith("No good") ? standing : `${standing} · ${accepted} accepted`;
}

/**
 * It keeps its size, so that its buttons stay under the pointer. What varies is in details.js.
 * @param {Reader} reader
 * @param {Command} command
 */
function sentenceCard(reader, command) {
  const {
    labels,
    unsaved,
    cursor: { index },
    mayEdit,
  } = reader;
  const [label, plain] = [labels.get(index), { class: "plain" }];
  /** @type {(look: string, isOn: unknown) => Desk.Attributes} */
  const pressed = (look, isOn) => ({
    class: hintAt(reader, index) === look ? `${look} hinted` : look,
    "aria-pressed": String(Boolean(isOn)),
  });
  return h(
    ".sentence-part",
    h(
      "p.standing",
      { class: markOf(reader, index) },
      describe(reader, index),
      unsaved.has(index) && h("span.unsaved-word", " · unsaved"),
    ),
    mayEdit
      ? [
          h(
            ".pairs.verdicts.own",
            command("accept", "Accept", pressed("accepted", label?.evidence)),
            command("reject", "Reject", pressed("rejected", label && !isKept(label))),
            command("supports", "Supports", pressed("supports", label?.stance === "supports")),
            command("contradicts", "Contradicts", pressed("contradicts", label?.stance === "contradicts")),
          ),
          h(
            ".edits.own",
            command("note", "Note", plain),
            command("quote", "Quote", plain),
            command("clear", "Clear", plain),
            command("context", "Context", pressed("plain", label?.context)),
            command("repeats", "Repeat", pressed("plain", label?.repeats)),
            command("undo", "Undo", plain),
          ),
        ]
      : h("p.muted", "As a viewer, you can read but not label."),
  );
}
