import { put } from "../../core/api.js";
import { flush, unsaved } from "../../core/outbox.js";
import { signOut } from "../../core/session.js";
import { confirm } from "../../ui/dialogs.js";
import { button, h, section } from "../../ui/dom.js";
import { form, input } from "../../ui/forms.js";
import { useTitle } from "../../ui/hooks.js";
import { toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { useSubject } from "../failure.js";
import { AdminActions } from "./admin-actions.js";
import { Tokens } from "./tokens.js";

export function AccountPage() {
  const { data: account, instead } = useSubject("/me");
  useTitle("Your account");
  if (!account) return instead;
  return h(
    ".page.column",
    h(".row", h("h1.grows", account.name), button("Sign out", leave)),
    section("Password", passwordForm(account)),
    section(
      "API tokens",
      h(
        "p.muted",
        "A token lets a script act as you. The ",
        h("a", { href: "/docs" }, "API reference"),
        " lists the calls.",
      ),
      h(Tokens, { account }),
    ),
    h(AdminActions),
  );
}

/** @param {Api.OwnAccount} account */
function passwordForm({ has_password, needs_current_password }) {
  /** @param {Record<string, string>} values */
  async function save(values) {
    await put("/me/password", values);
    toast("Password saved. Your other logins have ended.");
  }
  /** @param {string} autocomplete */
  const secret = (autocomplete) => ({ type: "password", required: true, autocomplete });
  return form(
    save,
    !has_password && h("p.muted", "You have none yet. With one, you can sign in without a link."),
    has_password &&
      !needs_current_password &&
      h("p.muted", "You have just signed in by link, so you don’t need the old one."),
    h(
      ".row.ends",
      needs_current_password && input("Current password", "current_password", secret("current-password")),
      input("New password", "password", secret("new-password")),
      h("button", "Save password"),
    ),
  );
}

async function leave() {
  await flush();
  const waiting = unsaved().length;
  const warning = "They stay in this browser until you sign in here again.";
  if (waiting && !(await confirm(`Sign out with ${count(waiting, "unsaved change")}?`, warning, "Sign out"))) return;
  history.replaceState(null, "", "#/");
  await signOut();
}
