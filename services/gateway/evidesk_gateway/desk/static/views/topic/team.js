import { patch, post, remove } from "../../core/api.js";
import { go } from "../../core/router.js";
import { session } from "../../core/session.js";
import { confirm } from "../../ui/dialogs.js";
import { say } from "../../ui/direction.js";
import { action, button, h, loading, section, tag } from "../../ui/dom.js";
import { choice, form, input, select, submitButton } from "../../ui/forms.js";
import { useData } from "../../ui/hooks.js";
import { capital } from "../../ui/words.js";
import { AssignmentSection } from "../assignments.js";
import { moveSection } from "../story/move.js";

const ROLES = ["editor", "viewer", "owner"];

/** @param {import("./frame.js").Tab} props */
export function TeamTab({ topic }) {
  return h(
    ".measure",
    h(Members, { owner: `/topics/${topic.id}`, ownRole: topic.role, noun: topic.story ? "story" : "topic" }),
    topic.story && h("p.muted", `This is the team of the story “${topic.story.title}”, and of all its claims.`),
    h(AssignmentSection, {
      owner: `/topics/${topic.id}`,
      assignment: topic.assignment,
      mayEdit: topic.role !== "viewer",
    }),
    topic.role === "owner" && moveSection(topic),
    topic.role === "owner" &&
      section(
        "Delete",
        button("Delete this topic…", () => deleteTopic(topic)),
      ),
  );
}

/** @param {{owner: Desk.Owner, ownRole: string, noun: string}} props */
export function Members({ owner, ownRole, noun }) {
  const [path, isOwner] = [`${owner}/members`, ownRole === "owner"];
  const members = useData(`${owner}/members`)?.items;
  const hasWriters = owner.startsWith("/stories");
  const roles = (hasWriters ? [...ROLES, "writer"] : ROLES).map((value) => ({ value, label: capital(value) }));

  /** @param {Api.MemberView} member */
  function row({ user_id, name, role, disabled }) {
    const isMe = user_id === session.account?.id;
    /** @param {{target: HTMLSelectElement}} event */
    async function onchange({ target }) {
      try {
        await patch(`${path}/${user_id}`, { role: target.value });
      } catch (error) {
        target.value = role;
        throw error;
      }
    }
    async function takeOff() {
      const effect = "The evidence stays on the team’s board. An owner can add the account again.";
      const [question, yes] = isMe ? [`Leave this ${noun}?`, "Leave"] : [say`Take ${name} off this ${noun}?`, "Remove"];
      if (!(await confirm(question, effect, yes, { danger: true }))) return;
      await remove(`${path}/${user_id}`);
      if (isMe) go("#/");
    }
    return h(
      "li",
      { key: user_id },
      h("strong.grows", name, isMe && " (you)"),
      disabled && tag("Disabled", "bad"),
      isOwner ? select({ "aria-label": `Role of ${name}`, value: role, onchange }, roles) : tag(capital(role)),
      (isOwner || isMe) && action(isMe ? "Leave" : "Remove", name, takeOff),
    );
  }

  return section(
    "Members",
    h(
      "p.muted",
      "Editors add sources and label, each with a model of their own. Viewers read and export. Owners also manage the claim, the model and the team.",
      hasWriters && " Writers see only the draft, and the queries that you send them.",
    ),
    members ? h("ul.rows", members.map(row)) : loading(),
    isOwner &&
      form(
        (values) => post(path, { ...values, change_role: false }),
        h(
          ".row.ends",
          input("Account name", "name", { required: true, autocomplete: "off" }),
          choice("Role", "role", roles, "editor"),
          submitButton("Add member"),
        ),
      ),
  );
}

/** @param {Api.TopicView} topic */
async function deleteTopic({ id, story }) {
  const lost = story
    ? "Its sources stay in the story. Everyone’s labels, notes and models go"
    : "Its sources go, with everyone’s labels, notes and models";
  const warning = `${lost}, and so do its history and editions. This can’t be undone, so export what you need first.`;
  if (!(await confirm("Delete this topic?", warning, "Delete", { danger: true }))) return;
  await remove(`/topics/${id}`);
  go(story ? `#/stories/${story.id}` : "#/");
}
