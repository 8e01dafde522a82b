// Shows a member each way into their account that someone else has made.

import { ownKey, session } from "../../core/session.js";
import { say } from "../../ui/direction.js";
import { button, facts, h, section } from "../../ui/dom.js";
import { useData, useRedraw } from "../../ui/hooks.js";
import { moment } from "../../ui/words.js";

const DEEDS = {
  account: "made your account, with its first API token",
  token: "made an API token for your account",
  sign_in_link: "made a sign-in link for your account",
  password: "set your password",
};
const NEWS_MS = 30 * 24 * 3600 * 1000;

/** @param {Api.AdminActionView} action */
const told = ({ by, kind }) => say`${by ?? "Someone at the server’s command line"} ${DEEDS[kind]}.`;
const useActions = () => useData(session.account && `/users/${session.account.id}/admin-actions`)?.items;

// Kept in the browser: at the gateway, whoever got into the account could mark it as seen.
const seenIds = () => JSON.parse(localStorage.getItem(ownKey("admin actions seen")) ?? "[]");
/** @param {Api.AdminActionView[]} actions */
const markSeen = (actions) =>
  localStorage.setItem(ownKey("admin actions seen"), JSON.stringify([...seenIds(), ...actions.map(({ id }) => id)]));

/** The link that the checker signs in with is no news to them. */
export const ownLink = { isExpected: false };

export function AdminNotice() {
  const [actions, redraw] = [useActions(), useRedraw()];
  if (!actions) return null;
  if (ownLink.isExpected) markSeen(actions.filter(({ kind }) => kind === "sign_in_link").slice(-1));
  ownLink.isExpected = false;
  const seen = seenIds();
  const news = actions.filter(
    ({ id, kind, at }) => kind !== "account" && !seen.includes(id) && Date.now() - Date.parse(at) < NEWS_MS,
  );
  function dismiss() {
    markSeen(news);
    redraw();
  }
  return (
    news.length > 0 &&
    h(
      ".message.warn",
      h(
        "p",
        told(news[news.length - 1]),
        " ",
        h("a", { href: "#/account" }, news.length > 1 ? `See all ${news.length}` : "See your account"),
      ),
      button("Dismiss", dismiss, { class: "plain" }),
    )
  );
}

export function AdminActions() {
  const actions = useActions() ?? [];
  return (
    actions.length > 0 &&
    section(
      "What admins have done",
      h(
        "p.muted",
        "Whoever holds one of these can read your topics. Revoke a token that you didn’t ask for. Saving a password ends all other logins.",
      ),
      h(
        "ul.rows",
        actions.toReversed().map((action) => h("li", h(".grows", told(action), facts(moment(action.at))))),
      ),
    )
  );
}
