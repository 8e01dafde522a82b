// What all of a story's tabs share: its title, its report and the tabs.

import { API, patch } from "../../core/api.js";
import { ask, inform } from "../../ui/dialogs.js";
import { button, h } from "../../ui/dom.js";
import { input } from "../../ui/forms.js";
import { useTitle } from "../../ui/hooks.js";
import { useSubject } from "../failure.js";
import { tabs } from "../topic/frame.js";
import { WriterPage } from "../writer/writer-page.js";
import { storyFacts } from "./list.js";

const TABS = { "": "Draft", "/sources": "Sources", "/queries": "Queries", "/review": "Review", "/team": "Team" };

/** @typedef {{story: Api.StoryView, query: URLSearchParams}} Tab */

/**
 * Makes a page of a tab.
 * @type {(Content: (props: Tab) => Desk.Child) => Desk.View}
 */
export const storyPage =
  (Content) =>
  ({ id, query }) => {
    const { data: story, instead } = useSubject(`/stories/${id}`);
    useTitle(story?.title);
    if (!story) return instead;
    if (story.role === "writer") return h(WriterPage, { story });
    return h(
      ".page.story",
      h(
        ".topic-head",
        h(".grows", h("p.eyebrow", "Story"), h("h1", { dir: "auto" }, story.title), storyFacts(story)),
        h(
          ".row",
          story.role === "owner" && button("Rename", () => rename(story)),
          button("Report…", () => offerReport(story)),
        ),
      ),
      tabs("Story", `#/stories/${id}`, TABS),
      h(Content, { story, query }),
    );
  };

/** @param {Api.StoryView} story */
const rename = ({ id, title }) =>
  ask(
    "Rename the story",
    input("Title", "title", { required: true, maxlength: 500, value: title, dir: "auto" }),
    (values) => patch(`/stories/${id}`, values),
  );

/** @param {Api.StoryView} story */
function offerReport({ id }) {
  /** @type {(format: string, label: string) => Desk.Child} */
  const link = (format, label) =>
    h("li", h("a", { href: `${API}/stories/${id}/report?format=${format}`, download: true }, label));
  return inform(
    "Report",
    h(
      "p",
      "The unsourced statements come first, then the others with their quotes, then the draft and the sources. Notes are left out.",
    ),
    h("ul", link("html", "Web page, to read or print"), link("md", "Markdown")),
    h("p.muted", "The Word file and the list of changes, for the writer, are on the Queries tab."),
  );
}
