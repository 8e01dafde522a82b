// "Did we check this before?"

import { API } from "../../core/api.js";
import { external, facts, h, tag } from "../../ui/dom.js";
import { useLast, useResource, useRested } from "../../ui/hooks.js";
import { useState } from "../../vendor/hooks.js";
import { labelledTag } from "../story/states.js";

const PAUSE_MS = 300;
const SHORTEST = 8;

/**
 * A claim's field, and under it the earlier checks that are like what is typed. `own` is a topic to leave out.
 * It is only a help beside the form, which reports for itself if the gateway is down.
 * @param {{field: Desk.Child, first?: string, own?: number}} props
 */
export function SimilarClaims({ field, first = "", own }) {
  const [typed, setTyped] = useState(first);
  const claim = useRested([...typed.trim()].slice(0, 2000).join(""), PAUSE_MS);
  const isAsked = claim.length >= SHORTEST;
  const { data, error } = useResource(isAsked && `/similar-claims?${new URLSearchParams({ claim })}`);
  const answer = useLast(data);
  const items = isAsked && answer && !error ? answer.items.filter(({ topic_id }) => topic_id !== own) : [];
  return [
    h("div", { oninput: ({ target }) => setTyped(target.value) }, field),
    h(
      ".similar-claims",
      { "aria-live": "polite" },
      items.length > 0 && [
        h("p.muted", items[0].identical ? "This very claim has been checked before:" : "Checked before?"),
        h(
          "ul.rows",
          items.map((earlier) => earlierRow(earlier)),
        ),
      ],
    ),
  ];
}

/**
 * @param {Api.EarlierClaim} earlier
 * @param {Desk.Child} [text]
 */
export function earlierRow({ topic_id, claim, is_member, rating, outdated, edition, state, story, at }, text = claim) {
  const link = is_member
    ? h("a", { href: `#/topics/${topic_id}/evidence`, dir: "auto" }, text)
    : external(`${API}/topics/${topic_id}/editions/${edition}?format=html`, text);
  return h(
    "li",
    h(
      ".grows",
      link,
      facts(
        state && (!rating || outdated) && labelledTag(state),
        rating ? tag(rating, outdated ? "warn" : "neutral") : "No verdict yet",
        outdated && "for an earlier wording",
        story && h("span", "In the story “", h("bdi", story), "”"),
        new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" }),
        !is_member && `Edition ${edition}, shared by another team`,
      ),
    ),
  );
}
