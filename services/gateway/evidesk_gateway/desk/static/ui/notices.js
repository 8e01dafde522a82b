// Says which part of the system is down, and what that means for the checker.

import { connection } from "../core/api.js";
import { useLayoutEffect, useState } from "../vendor/hooks.js";
import { action, h } from "./dom.js";
import { useData, useEvents } from "./hooks.js";

const OFFLINE = "Evidesk can’t be reached. Read on: your labels are kept in this browser, and sent when it is back.";

/** Several make one message, which would otherwise cover a phone's screen. */
export function Notices() {
  useEvents("reachable");
  const status = useData("/status");
  const [dismissed, setDismissed] = useState(/** @type {string[]} */ ([]));
  const all = connection.reachable
    ? (status?.parts ?? []).flatMap(({ up, notice }) => (up || !notice ? [] : [notice]))
    : [OFFLINE];
  useLayoutEffect(() => setDismissed((texts) => texts.filter((text) => all.includes(text))), [all.join()]);
  const notices = all.filter((text) => !dismissed.includes(text));
  const summary = notices.length > 1 ? `${notices.length} services are down.` : notices[0];
  return (
    notices.length > 0 &&
    h(
      ".message.warn",
      notices.length > 1
        ? h(
            "details",
            h("summary", summary),
            notices.map((text) => h("p", text)),
          )
        : h("p", summary),
      action("Dismiss", summary, () => setDismissed(all)),
    )
  );
}
