// The sources that the draft cites and the pile lacks.

import { post } from "../../core/api.js";
import { ask } from "../../ui/dialogs.js";
import { button, external, facts, h, section } from "../../ui/dom.js";
import { checkbox } from "../../ui/forms.js";
import { useData } from "../../ui/hooks.js";
import { count } from "../../ui/words.js";

/**
 * With `brief`, it is one line that leads to the list.
 * @param {{story: Api.StoryView, brief?: boolean}} props
 */
export function MissingSources({ story, brief }) {
  const path = /** @type {const} */ (`/stories/${story.id}`);
  const missing = useData(Boolean(story.draft) && `${path}/draft/missing-sources`)?.items ?? [];
  if (!missing.length) return null;
  const urls = missing.flatMap(({ url }) => url ?? []);
  const addLinks = () =>
    ask(
      "Add the draft’s links as sources",
      [
        h("p.muted", "Evidesk fetches each page that is ticked, so its site will see a visit."),
        h(
          ".reusable",
          urls.map((url) => checkbox(url, { name: url, defaultChecked: true })),
        ),
      ],
      (ticked) => Object.keys(ticked).length > 0 && post(`${path}/draft/links`, { urls: Object.keys(ticked) }),
      "Add them",
    );
  const offer =
    story.role !== "viewer" &&
    urls.length > 0 &&
    button(`Add its ${count(urls.length, "link")}…`, addLinks, { class: brief ? "plain" : "" });
  if (brief) {
    const words = `The draft cites ${count(missing.length, "source")} that you don’t have`;
    return facts(h("a", { href: `#${path}/sources` }, words), offer);
  }
  return section(
    "Cited in the draft, and not here",
    h(
      "ul.rows",
      missing.map(({ text, url, sentences }) =>
        h(
          "li",
          h(
            ".grows",
            h("span", { dir: "auto" }, text),
            facts(
              url && external(url, url),
              h("a", { href: `#${path}?sentence=${sentences[0]}` }, `For ${count(sentences.length, "sentence")}`),
            ),
          ),
        ),
      ),
    ),
    story.topic_ids.length > 0 &&
      h("p.muted", "If one of these is among the sources, give that source the title that the note has."),
    offer && h("p", offer),
  );
}
