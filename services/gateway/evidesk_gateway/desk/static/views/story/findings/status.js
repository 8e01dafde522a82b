// How the comparison of the whole draft stands, and what it had to leave out.

import { post } from "../../../core/api.js";
import { button, facts, h } from "../../../ui/dom.js";
import { keyButton } from "../../../ui/keys.js";
import { count } from "../../../ui/words.js";
import { holdUp } from "../../topic/scores.js";
import { secondReaderNotice, secondReaderSwitch } from "./second-reader.js";
import { byRisk, isOpen, WORDS } from "./standing.js";

const LEFT_OUT = {
  unread: ["is still being read", "are still being read"],
  failed: ["could not be read", "could not be read"],
  undecided: ["may be a copy of the draft", "may be copies of the draft"],
};

/**
 * @param {Api.StoryView} story
 * @param {Api.Findings} findings
 * @param {import("../stops.js").Stop[]} stops
 * @param {() => unknown} next
 */
export function drawFindingsStatus(story, findings, stops, next) {
  const { items, pending, error, notice, download, left_out, sources } = findings;
  /** @param {string} label */
  const toSources = (label) => h("a", { href: `#/stories/${story.id}/sources` }, label);
  if (!sources && !left_out.length)
    return h("p.caution", toSources("Add the draft’s sources"), ", and each sentence is compared with them.");
  const open = Map.groupBy(byRisk(stops).filter(isOpen), ({ finding }) => finding?.finding);
  const counts = Object.entries(WORDS).map(([kind, words]) => {
    const own = open.get(/** @type {keyof typeof WORDS} */ (kind));
    return own && `${own.length} ${words[2]}`;
  });
  const compared = items.filter(({ finding }) => finding).length;
  const gaps = Object.entries(LEFT_OUT).flatMap(([why, [one, many]]) => {
    const { length } = left_out.filter((each) => each.why === why);
    return length ? count(length, `source ${one}`, `sources ${many}`) : [];
  });
  const retry = story.role !== "viewer" && (() => post(`/stories/${story.id}/findings/retry`));
  const again = retry && [" ", button("Try again", retry, { class: "plain" })];
  const unencoded = left_out.find(({ why, cause }) => why === "failed" && cause);
  return [
    h(
      ".findings-line",
      open.size > 0 && keyButton("nextFinding", "Go through the findings", next),
      facts(
        counts,
        !open.size && !pending && sources > 0 && "No open findings",
        pending && !error && (compared < items.length ? `Comparing: ${compared} of ${items.length}…` : "Comparing…"),
        secondReaderSwitch(story, findings.second_reader),
      ),
    ),
    error && h("p.problem", { role: "alert" }, `The comparison has stopped. ${error}`, again),
    pending && (download || notice) && holdUp({ download, notice }),
    gaps.length > 0 &&
      h(
        "p.caution",
        `The findings are incomplete: ${new Intl.ListFormat("en").format(gaps)}. `,
        unencoded && `“${unencoded.title}”: ${unencoded.cause} `,
        toSources("See the sources"),
        ".",
      ),
    secondReaderNotice(story, findings.second_reader, again),
  ];
}
