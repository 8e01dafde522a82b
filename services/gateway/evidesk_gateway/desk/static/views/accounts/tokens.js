import { list, post, remove } from "../../core/api.js";
import { confirm, reveal } from "../../ui/dialogs.js";
import { action, empty, facts, h, live } from "../../ui/dom.js";
import { form, input } from "../../ui/forms.js";
import { moment } from "../../ui/words.js";

/** An account's API tokens, to list, create and revoke. */
export async function tokensOf(account) {
  const path = `/users/${account.id}/tokens`;
  const element = h("div");
  const show = live(element, (tokens) => (tokens.length ? h("ul.rows", tokens.map(row)) : empty("No tokens.")));
  const load = async () => show(await list(path));

  function row(token) {
    const name = token.name || `Token ${token.id}`;
    const revoke = async () => {
      if (!(await confirm(`Revoke “${name}”?`, "Whatever uses it stops working at once.", "Revoke", { danger: true }))) return;
      await remove(`${path}/${token.id}`);
      await load();
    };
    return h("li", h(".grows", name, facts(`Made ${moment(token.created_at)}`)), action("Revoke", name, revoke));
  }

  async function create({ name }, key) {
    const { token } = await post(path, { name }, key);
    reveal("New token", "Copy it now: it is shown only this once.", token);
    await load();
  }

  await load();
  return [element, form(create, h(".row.ends", input("What the token is for", "name", { required: true }), h("button", "Create a token")))];
}
