import { ApiError, get } from "../core/api.js";
import { on } from "../core/events.js";
import { poll } from "../core/poll.js";
import { redraw } from "../core/router.js";
import { button, h } from "../ui/dom.js";

const TITLES = { 0: "Evidesk can’t be reached", 403: "This isn’t open to you", 404: "Nothing here" };

export function errorView(error, signal) {
  if (!(error instanceof ApiError)) console.error(error);
  if (error.status === 0) {
    on("reachable", (reachable) => reachable && redraw(), signal);
    poll(signal, () => get("/me"));
  }
  const title = TITLES[error.status] ?? "This page didn’t load";
  return {
    title,
    element: h(".page.slim",
      h("h1", title),
      h("p.lede", error.status === 0 ? "This page will load by itself when the connection is back." : error.message),
      h(".row", error.status !== 404 && button("Try again", redraw), h("a", { href: "#/" }, "All topics")),
    ),
  };
}
