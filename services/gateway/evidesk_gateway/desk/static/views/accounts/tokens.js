import { post, remove } from "../../core/api.js";
import { confirm, reveal } from "../../ui/dialogs.js";
import { action, empty, facts, h, loading } from "../../ui/dom.js";
import { form, input } from "../../ui/forms.js";
import { useData } from "../../ui/hooks.js";
import { moment } from "../../ui/words.js";

/**
 * An account's API tokens, to list, create and revoke.
 * @param {{account: Api.Account}} props
 */
export function Tokens({ account }) {
  const path = /** @type {const} */ (`/users/${account.id}/tokens`);
  const tokens = useData(path)?.items;

  /** @param {Api.TokenView} token */
  function row(token) {
    const name = token.name || `Token ${token.id}`;
    const revoke = async () => {
      if (!(await confirm(`Revoke “${name}”?`, "Whatever uses it stops working at once.", "Revoke", { danger: true })))
        return;
      await remove(`${path}/${token.id}`);
    };
    return h(
      "li",
      { key: token.id },
      h(".grows", name, facts(`Made ${moment(token.created_at)}`)),
      action("Revoke", name, revoke),
    );
  }

  /**
   * @param {Record<string, string>} values
   * @param {string} key
   */
  async function create({ name }, key) {
    const { token } = await post(path, { name }, key);
    reveal("New token", "Copy it now: it is shown only this once.", token);
  }

  return [
    !tokens ? loading() : tokens.length ? h("ul.rows", tokens.map(row)) : empty("No tokens."),
    form(
      create,
      h(".row.ends", input("What the token is for", "name", { required: true }), h("button", "Create a token")),
    ),
  ];
}
