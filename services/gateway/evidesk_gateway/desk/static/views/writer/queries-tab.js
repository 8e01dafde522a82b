// All of a story's queries, and the ways in which they reach the writer.

import { API, post } from "../../core/api.js";
import { confirm } from "../../ui/dialogs.js";
import { button, empty, h, loading, section } from "../../ui/dom.js";
import { useData } from "../../ui/hooks.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { drawQuery, isUnsettled } from "./query.js";

/** @param {import("../story/frame.js").Tab} props */
export function QueriesTab({ story }) {
  const path = /** @type {const} */ (`/stories/${story.id}`);
  const queries = useData(`${path}/queries`);
  const writers = useData(`${path}/members`)?.items.filter(({ role }) => role === "writer") ?? [];
  if (!queries) return loading();
  if (!queries.items.length) return empty("No queries yet. Select a sentence of the draft, and press Q.");
  const live = queries.items.filter(isUnsettled);
  const unsent = live.filter(({ sent_at }) => !sent_at);
  const heldBack = live.filter(({ held_back }) => held_back).map(({ number }) => `query ${number}`);

  async function send() {
    const names = new Intl.ListFormat("en").format(writers.map(({ name }) => name));
    const effect = `${names} will see their words, their proposed changes and their replies. This can’t be undone.`;
    if (!(await confirm(`Send ${count(unsent.length, "query", "queries")}?`, effect, "Send"))) return;
    await post(`${path}/queries/send`, { ids: unsent.map(({ id }) => id) });
    toast("Sent.");
  }
  /** @type {(format: string, label: string) => Desk.Child} */
  const file = (format, label) => h("a", { href: `${API}${path}/report?format=${format}`, download: true }, label);
  /** @type {(title: string, own: Api.QueryView[]) => Desk.Child} */
  const list = (title, own) =>
    own.length > 0 &&
    section(
      title,
      own.map((query) =>
        drawQuery(
          story,
          query,
          queries.draft_id,
          query.sentence !== null && h("a", { href: `#${path}?sentence=${query.sentence}` }, "In the draft"),
        ),
      ),
    );
  return h(
    ".measure.stack",
    heldBack.length > 0 &&
      h(
        "p.caution",
        `Nothing can go to the writer while a query quotes a confidential source: ${heldBack.join(", ")}.`,
      ),
    live.length > 0 &&
      !heldBack.length && [
        h(
          ".row.for-writer",
          story.role !== "viewer" &&
            writers.length > 0 &&
            unsent.length > 0 &&
            button(`Send ${unsent.length} to the writer…`, send, { class: "primary" }),
          file("docx", "Word file with comments and tracked changes"),
          file("changes", "List of changes"),
        ),
        h(
          "p.muted",
          "Both files hold the open and answered queries, sent or not, and no notes or findings.",
          !writers.length && " To have the writer reply here, add them on the Team tab.",
        ),
      ],
    list(
      "Answered",
      live.filter(({ state }) => state === "answered"),
    ),
    list(
      "Open",
      live.filter(({ state }) => state === "open"),
    ),
    list(
      "Settled",
      queries.items.filter((query) => !isUnsettled(query)),
    ),
  );
}
