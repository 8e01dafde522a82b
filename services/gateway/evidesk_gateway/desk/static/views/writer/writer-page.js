// A story as its writer sees it: the queries sent to them, their draft, and what they have handed in.

import { newKey, post } from "../../core/api.js";
import { ask } from "../../ui/dialogs.js";
import { button, empty, facts, h, loading, section } from "../../ui/dom.js";
import { input } from "../../ui/forms.js";
import { useData } from "../../ui/hooks.js";
import { toast } from "../../ui/toast.js";
import { count, moment } from "../../ui/words.js";
import { reviseDraft } from "../story/draft-form.js";
import { chooseFiles, fileForm } from "../topic/add-sources.js";
import { drawAnnotation } from "./beside.js";
import { drawQuery, isUnsettled } from "./query.js";

/** @param {{story: Api.StoryView}} props */
export function WriterPage({ story }) {
  const [path, newest] = [/** @type {const} */ (`/stories/${story.id}`), story.draft];
  const queries = useData(`${path}/queries`);
  const draft = useData(Boolean(queries?.draft_id) && `${path}/draft`);
  const supplied = useData(`${path}/supplied`)?.items ?? [];
  if (!queries) return loading();

  /** @param {File[]} files */
  async function addFiles(files) {
    for (const file of files) {
      const failed = (await post(`${path}/documents`, await fileForm(file), newKey())).items.find(({ error }) => error);
      if (failed) throw new Error(`${failed.title}: ${failed.error}`);
    }
    toast(`${count(files.length, "file")} handed in.`);
  }
  const addLink = () =>
    ask(
      "Hand in a link",
      input("Address", "url", { type: "url", required: true, autofocus: true }),
      (values, key) => post(`${path}/documents`, values, key),
      "Hand it in",
    );
  /** @type {(title: string, wanted: (query: Api.QueryView) => boolean) => Desk.Child} */
  const list = (title, wanted) => {
    const own = queries.items.filter(wanted);
    return (
      own.length > 0 &&
      section(
        title,
        own.map((query) => drawQuery(story, query, queries.draft_id)),
      )
    );
  };
  /** @param {Api.QueryView} query */
  const waits = ({ state, as_proposed }) => state === "open" && !as_proposed;
  return h(
    ".page.column",
    h("p.eyebrow", "Your story"),
    h("h1", { dir: "auto" }, story.title),
    h(
      ".row",
      button(newest ? "Hand in a revision…" : "Hand in the draft…", () => reviseDraft(story.id)),
      button("Hand in sources…", () => chooseFiles(addFiles, true)),
      button("Hand in a link…", addLink),
    ),
    newest?.status === "processing" && h("p.muted", { role: "status" }, "The draft is being read…"),
    newest?.status === "failed" && h("p.problem", { role: "alert" }, `The draft could not be read. ${newest.error}`),
    list("Waiting for you", waits) || empty("No query waits for you."),
    list("With the checkers", (query) => isUnsettled(query) && !waits(query)),
    list("Settled", (query) => !isUnsettled(query)),
    supplied.length > 0 &&
      section(
        "Sources that you handed in",
        h(
          "ul.rows",
          supplied.map(({ id, title, at }) => h("li", { key: id }, h("span.grows", title), facts(moment(at)))),
        ),
      ),
    draft &&
      section(
        `The draft, version ${draft.number}`,
        [...Map.groupBy(draft.sentences, ({ block }) => block).values()].map((own) => [
          h(
            own[0].kind === "heading" ? "h3" : "p.own-draft",
            { dir: "auto" },
            [own[0].label ?? [], own.map(({ text }) => text)].flat().join(" "),
          ),
          own.flatMap(({ annotations }) => annotations).map((note) => drawAnnotation(note)),
        ]),
      ),
  );
}
