import { getAll, patch, post } from "../../core/api.js";
import { session } from "../../core/session.js";
import { ask, inform, reveal } from "../../ui/dialogs.js";
import { say } from "../../ui/direction.js";
import { action, external, facts, h, section, tag } from "../../ui/dom.js";
import { checkbox, choice, form, input, submitButton } from "../../ui/forms.js";
import { useData, useTitle } from "../../ui/hooks.js";
import { toast } from "../../ui/toast.js";
import { useSubject } from "../failure.js";
import { Tokens } from "./tokens.js";

export function AdminPage() {
  const { data: users, instead } = useSubject("/users");
  const status = useData("/status");
  useTitle("Accounts");
  if (!users) return instead;
  return h(
    ".page.column",
    h("h1", "Accounts"),
    form(
      async ({ name, admin }, key) => showLink(await post("/users", { name, admin: Boolean(admin) }, key)),
      h(
        ".row.ends",
        input("Name of a new account", "name", { required: true, autocomplete: "off" }),
        checkbox("Admin", { name: "admin" }),
        submitButton("Add account"),
      ),
    ),
    section(
      "Everyone",
      h("p.muted", "A member sees each link, token and password that you make for them."),
      h("ul.rows", users.items.map(accountRow)),
    ),
    status &&
      section(
        "Services",
        h(
          ".row",
          status.parts.map(({ name, up }) => tag(`${name}: ${up ? "up" : "down"}`, up ? "neutral" : "bad")),
          status.mlflow_url && external(status.mlflow_url, "Open MLflow"),
        ),
      ),
  );
}

/** @param {Api.Account} user */
async function showLink(user) {
  const { url } = await post(`/users/${user.id}/sign-in-link`);
  reveal("Sign-in link", say`Give it to ${user.name} alone. It works once, within a day.`, url);
}

/** @param {Api.Account} user */
function accountRow(user) {
  /** @param {object} fields */
  const change = (fields) => patch(`/users/${user.id}`, fields);
  const setPassword = () =>
    ask(
      say`Set a password for ${user.name}`,
      input("New password", "password", { type: "password", required: true, autocomplete: "new-password" }),
      (fields) => change(fields).then(() => toast("Password saved.")),
    );
  async function disable() {
    const { items: teams } = await getAll(`/users/${user.id}/solely-owned-teams`);
    /** @param {Record<string, string>} chosen */
    const save = (chosen) =>
      change({
        disabled: true,
        new_owners: Object.entries(chosen)
          .filter(([, heir]) => heir)
          .map(([story, heir]) => ({ story_id: Number(story), user_id: Number(heir) })),
      });
    await ask(
      say`Disable ${user.name}?`,
      [
        h("p", "They are signed out, and their API tokens are revoked for good. Their work stays."),
        teams.length > 0 &&
          h("p", "They are the only owner of each team below. Until it has another, nobody can change who is on it."),
        teams.map(({ story_id, members }, index) =>
          choice(
            `New owner of team ${index + 1}`,
            String(story_id),
            [
              { value: "", label: "Nobody" },
              ...members.map(({ user_id, name, role }) => ({ value: String(user_id), label: say`${name} (${role})` })),
            ],
            "",
          ),
        ),
      ],
      save,
      "Disable",
    );
  }
  const isOther = user.id !== session.account?.id;
  return h(
    "li",
    { key: user.id },
    h(
      ".grows",
      h("strong", user.name),
      facts(user.admin && tag("Admin"), user.disabled && tag("Disabled", "bad"), !user.has_password && "No password"),
    ),
    h(
      ".actions",
      !user.disabled && action("Sign-in link", user.name, () => showLink(user)),
      action("Tokens", user.name, () => inform(say`Tokens of ${user.name}`, h(Tokens, { account: user }))),
      isOther && [
        action("Set password", user.name, setPassword),
        action(user.admin ? "Remove admin" : "Make admin", user.name, () => change({ admin: !user.admin })),
        action(user.disabled ? "Enable" : "Disable", user.name, () =>
          user.disabled ? change({ disabled: false }) : disable(),
        ),
      ],
    ),
  );
}
