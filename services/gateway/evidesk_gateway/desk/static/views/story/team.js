import { remove } from "../../core/api.js";
import { go } from "../../core/router.js";
import { confirm } from "../../ui/dialogs.js";
import { button, h, section } from "../../ui/dom.js";
import { count } from "../../ui/words.js";
import { AssignmentSection } from "../assignments.js";
import { Members } from "../topic/team.js";

/** @param {import("./frame.js").Tab} props */
export const StoryTeamTab = ({ story }) =>
  h(
    ".measure",
    h(Members, { owner: `/stories/${story.id}`, ownRole: story.role, noun: "story" }),
    h(AssignmentSection, {
      owner: `/stories/${story.id}`,
      assignment: story.assignment,
      mayEdit: story.role !== "viewer",
    }),
    story.role === "owner" &&
      section(
        "Delete",
        h(
          "p",
          button("Delete this story…", () => deleteStory(story)),
        ),
      ),
  );

/** @param {Api.StoryView} story */
async function deleteStory({ id, topic_ids, sources }) {
  const warning = `Its draft, ${count(topic_ids.length, "claim")} and ${count(sources, "source")} are erased, with everyone’s labels, notes and editions. This can’t be undone, so export what you need first.`;
  if (!(await confirm("Delete this story?", warning, "Delete", { danger: true }))) return;
  await remove(`/stories/${id}`);
  go("#/");
}
