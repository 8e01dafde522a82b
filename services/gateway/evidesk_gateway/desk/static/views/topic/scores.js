import { h } from "../../ui/dom.js";

/**
 * Says what holds the scores up, if anything does.
 * @param {Partial<Pick<Api.Sifting, "download" | "notice" | "stances_notice" | "untrained">>} answer
 */
export function holdUp({ download, notice, stances_notice, untrained }) {
  if (download) {
    return h(
      "p.muted",
      `Downloading ${download.name}. This happens only once. `,
      h("progress", { value: download.progress, "aria-label": "Downloaded so far" }),
    );
  }
  const cause =
    notice ?? stances_notice ?? (untrained && "This model suggests nothing until you have finished a document.");
  return cause && h("p.muted", cause);
}
