// The bar at the top: where the checker is, whether their work is saved, and their account.

import { connection } from "../core/api.js";
import { unsaved } from "../core/outbox.js";
import { go } from "../core/router.js";
import { session } from "../core/session.js";
import { useLayoutEffect, useState } from "../vendor/hooks.js";
import { h } from "./dom.js";
import { useEvents } from "./hooks.js";
import { keyButton, showKeys, useKeys } from "./keys.js";

/** @type {(topic: Api.TopicView | null) => void} */
let showTopic = () => {};

/**
 * For a page whose claim would otherwise be out of sight.
 * @param {Api.TopicView} topic
 */
export function useClaimInBar(topic) {
  useLayoutEffect(() => {
    showTopic(topic);
    return () => showTopic(null);
  }, [topic]);
}

export function Bar() {
  const [topic, setTopic] = useState(/** @type {Api.TopicView | null} */ (null));
  showTopic = setTopic;
  useEvents("outbox", "reachable", "account");
  useKeys({ help: showKeys, search: () => go("#/search") });
  const { account } = session;
  return [
    h("a.brand", { href: "#/" }, h("img", { src: "/static/icon.svg", alt: "" }), h("span", "Evidesk")),
    h(".place", topic && h("a", { href: `#/topics/${topic.id}`, dir: "auto" }, topic.claim)),
    h(".saving", account && saving()),
    h(
      "nav",
      { "aria-label": "Account" },
      account && [
        h("a", { href: "#/search" }, "Search"),
        keyButton("help", "Keys", showKeys, { class: "plain keys" }),
        account.admin && h("a", { href: "#/admin" }, "Accounts"),
        h("a.own-name", { href: "#/account", "aria-label": `Your account: ${account.name}` }, account.name),
      ],
    ),
  ];
}

function saving() {
  const waiting = unsaved().length;
  const changes = waiting ? `${waiting} unsaved` : "All saved";
  if (!connection.reachable) return h("span.state.warn", `Offline · ${changes}`);
  return h(waiting ? "span.state.busy" : "span.state.good", changes);
}
