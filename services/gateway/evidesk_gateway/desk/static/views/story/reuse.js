// Choosing among the sources that have been read for other topics and stories.

import { getAll, post } from "../../core/api.js";
import { ask, inform } from "../../ui/dialogs.js";
import { button, empty, h } from "../../ui/dom.js";
import { checkbox, input } from "../../ui/forms.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { useState } from "../../vendor/hooks.js";

const TITLE = "Reuse sources";
const MOST_SHOWN = 100;

/** @param {Desk.Owner} owner */
export const reuseButton = (owner) => button("Reuse…", () => chooseSources(owner));

/** @param {Desk.Owner} owner */
async function chooseSources(owner) {
  const [all, own] = await Promise.all([getAll("/sources"), getAll(`${owner}/documents`)]);
  const here = new Set(own.items.map((source) => ("source_id" in source ? source.source_id : source.id)));
  const sources = all.items.filter((source) => !here.has(source.id)).reverse();
  if (!sources.length) return inform(TITLE, h("p", "Your other topics and stories have no source to reuse yet."));

  /** @type {Set<number>} */
  const chosen = new Set();
  await ask(
    TITLE,
    [
      h("p.muted", "Everyone on this team gets a copy of each source, without the labels."),
      h(Choices, { sources, chosen }),
    ],
    async () => {
      if (!chosen.size) throw new Error("Tick the sources to reuse.");
      let known = 0;
      for (const source_id of chosen) known += Number((await post(`${owner}/reused-sources`, { source_id })).duplicate);
      const fresh = chosen.size - known;
      toast(
        [
          fresh && `Added ${count(fresh, "source")}.`,
          known && `${count(known, "source was", "sources were")} already here.`,
        ]
          .filter(Boolean)
          .join(" "),
      );
    },
    "Add",
  );
}

/**
 * Changes `chosen` as the boxes are ticked.
 * @param {{sources: Api.Reusable[], chosen: Set<number>}} props
 */
function Choices({ sources, chosen }) {
  const [typed, setTyped] = useState("");
  const words = typed.toLowerCase().split(/\s+/);
  const found = sources.filter(({ title, publisher, url, used_in }) =>
    words.every((word) => [title, publisher, url, used_in].join(" ").toLowerCase().includes(word)),
  );
  /** @param {Api.Reusable} source */
  const option = ({ id, title, publisher, date, used_in }) =>
    checkbox(
      h("span", { dir: "auto" }, title, h("small", [publisher, date, `in “${used_in}”`].filter(Boolean).join(" · "))),
      { checked: chosen.has(id), onchange: ({ target }) => (target.checked ? chosen.add(id) : chosen.delete(id)) },
    );
  return [
    input("Filter", "filter", { type: "search", autocomplete: "off", oninput: ({ target }) => setTyped(target.value) }),
    h(
      ".reusable",
      found.slice(0, MOST_SHOWN).map(option),
      !found.length && empty("No source has these words."),
      found.length > MOST_SHOWN && empty(`${found.length - MOST_SHOWN} more. Type to narrow the list.`),
    ),
  ];
}
