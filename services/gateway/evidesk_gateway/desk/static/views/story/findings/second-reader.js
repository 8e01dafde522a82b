// The owner's switch for the second reader, which says what goes where before anything does.

import { getAll, put, remove } from "../../../core/api.js";
import { ask } from "../../../ui/dialogs.js";
import { button, h } from "../../../ui/dom.js";
import { count } from "../../../ui/words.js";

/**
 * @param {Api.StoryView} story
 * @param {Api.SecondReader | null} reader
 */
export function secondReaderSwitch(story, reader) {
  if (!reader) return null;
  const isOwner = story.role === "owner";
  if (!reader.turned_on_by)
    return isOwner && button("Use a second reader…", () => turnOn(story, reader), { class: "plain" });
  return h(
    "span",
    `Second reader: ${reader.destination}${reader.pending ? ", reading…" : ""} `,
    isOwner && button("Turn off", () => remove(`/stories/${story.id}/second-reader`), { class: "plain" }),
  );
}

/**
 * @param {Api.StoryView} story
 * @param {Api.SecondReader | null} reader
 * @param {Desk.Child} again
 */
export const secondReaderNotice = (story, reader, again) =>
  reader?.turned_on_by && [
    reader.notice && h("p.caution", `${reader.notice} The local finding stands wherever it gave no answer.`, again),
    reader.held_back > 0 &&
      h(
        "p.muted",
        `${count(reader.held_back, "newer source is", "newer sources are")} not sent to the second reader. `,
        story.role === "owner" && button("Include…", () => turnOn(story, reader), { class: "plain" }),
      ),
  ];

/**
 * @param {Api.StoryView} story
 * @param {Api.SecondReader} reader
 */
async function turnOn({ id }, { destination }) {
  const { items } = await getAll(`/stories/${id}/documents`);
  const sent = items.filter((source) => !source.confidential && !source.withdrawn);
  const secret = items.filter((source) => source.confidential).length;
  return ask(
    "Use a second reader",
    [
      h("p", "A large language model reads each statement too. The draft’s sentences, in every version, go to:"),
      h("p", h("b", destination)),
      h("p", sent.length ? "So do titles and passages from these sources:" : "No source can be sent yet."),
      h(
        "ul.effects.reusable",
        sent.map(({ title }) => h("li", { dir: "auto" }, title)),
      ),
      h(
        "p.muted",
        secret ? `${count(secret, "confidential source is", "confidential sources are")} never sent. ` : "",
        "To keep a source back, first mark it confidential on the Sources tab. Sources that are added later aren’t sent until you say so.",
      ),
    ],
    () => put(`/stories/${id}/second-reader`, { destination, source_ids: sent.map((source) => source.id) }),
    "Send the text there",
  );
}
