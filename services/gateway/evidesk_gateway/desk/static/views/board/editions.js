import { API, ApiError, patch } from "../../core/api.js";
import { dialog } from "../../ui/dialogs.js";
import { say } from "../../ui/direction.js";
import { action, button, facts, h, section, tag } from "../../ui/dom.js";
import { moment } from "../../ui/words.js";

const SHARING =
  "Everyone with an account can then read it and its later corrections. This is what they get. To hide a source’s identity, mark it confidential in its details.";
// A stored ClaimReview may name a source that has been marked confidential since.
const FOR_PUBLISHING = "&as_shared=true";
const FORMATS = { html: "Report", md: "Markdown", json: "Data", claimreview: "ClaimReview" };

/** @type {(edition: Api.EditionView, format?: string) => string} */
export const editionAddress = ({ topic_id, number }, format = "html") =>
  `${API}/topics/${topic_id}/editions/${number}?format=${format}`;

/**
 * The report as outsiders get it. The gateway has escaped every text in it.
 * @param {Api.EditionView} edition
 */
async function sharedReport(edition) {
  const response = await fetch(`${editionAddress(edition)}&as_shared=true`);
  if (!response.ok) throw new ApiError(response.status, (await response.json()).detail);
  const page = await response.text();
  return h("article", {
    dangerouslySetInnerHTML: { __html: page.slice(page.indexOf("<main>") + "<main>".length, page.indexOf("</main>")) },
    ref: (report) =>
      report?.querySelectorAll("a").forEach((/** @type {HTMLAnchorElement} */ link) => void (link.target = "_blank")),
  });
}

/**
 * Gives true on yes. Sharing an edition shares the later ones too, so it shows them all.
 * @param {Api.EditionView[]} editions
 * @returns {Promise<boolean | undefined>}
 */
async function confirmSharing(editions) {
  const reports = await Promise.all(editions.map(sharedReport));
  return dialog(`Share edition ${editions[0].number}?`, (close) => [
    h("p", SHARING),
    h(".shared-report", { role: "region", "aria-label": "What others get", tabindex: 0 }, reports),
    h(
      ".buttons",
      button("Cancel", () => close(false)),
      button("Share it", () => close(true), { class: "primary" }),
    ),
  ]);
}

/**
 * @param {Api.EditionView[]} editions
 * @param {Api.TopicView} topic
 */
export const drawEditions = (editions, topic) =>
  editions.length > 0 &&
  section(
    "Editions",
    h(
      "ul.rows",
      editions.toReversed().map((edition) => {
        const { number, shared } = edition;
        async function share() {
          if (shared || (await confirmSharing(editions.filter((each) => each.number >= number))))
            await patch(`/topics/${topic.id}/editions/${number}`, { shared: !shared });
        }
        return h(
          "li.edition",
          { key: number },
          h(
            ".grows",
            h("p", h("strong", `Edition ${number}: ${edition.rating}`)),
            edition.claim !== topic.claim && h("p.remark", "For ", h("q", { dir: "auto" }, edition.claim)),
            edition.correction && h("p.remark", { dir: "auto" }, `Correction: ${edition.correction}`),
            facts(
              say`Approved by ${edition.approved_by}${edition.own_work ? " (their own work)" : ""}`,
              moment(edition.approved_at),
              number < editions.length && tag(`Corrected by edition ${number + 1}`, "warn"),
              shared && tag("Shared with the newsroom"),
            ),
          ),
          h(
            ".row.exports",
            Object.entries(FORMATS).map(([format, label]) =>
              h(
                "a",
                {
                  href: editionAddress(edition, format) + (format === "claimreview" ? FOR_PUBLISHING : ""),
                  download: true,
                  "aria-label": `${label}: edition ${number}`,
                },
                label,
              ),
            ),
            topic.role === "owner" &&
              action(shared ? "Stop sharing" : "Share with the newsroom", `edition ${number}`, share),
          ),
        );
      }),
    ),
  );
