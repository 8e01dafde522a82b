import { h } from "../../ui/dom.js";
import { count } from "../../ui/words.js";

const LEAST_JUDGED = 20;
const LEAST_FOUND = 5;

/**
 * Evidence found against sentences judged. It flattens as finds get rare, which is all that it can tell.
 * @param {Pick<Api.Sifting, "found_at" | "judged" | "sentences">} answer
 */
export function curve({ found_at, judged, sentences }) {
  const [width, height] = [Math.max(judged, LEAST_JUDGED), Math.max(found_at.length, LEAST_FOUND)];
  const steps = found_at.map((at, found) => `H${at - 1}L${at} ${height - found - 1}`).join("");
  const summary = `${found_at.length} found in ${count(judged, "sentence")} judged`;
  const since = judged - (found_at.at(-1) ?? 0);
  const rest = sentences - judged;
  return h(
    "figure.curve",
    h("h2", summary),
    h(
      "svg",
      {
        viewBox: `0 0 ${width} ${height}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `A curve: ${summary}`,
      },
      h("path", { d: `M0 ${height}${steps}H${judged}` }),
    ),
    h(
      "figcaption.muted",
      h("p", "Evidence found, against sentences judged."),
      found_at.length > 0 && since > 0 && h("p", `${since} judged since the last find.`),
      rest > 0 && h("p", `Evidence may still be among the ${count(rest, "other sentence")}.`),
    ),
  );
}
