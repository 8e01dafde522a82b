// A quote as it stands in its PDF or image.

import { API } from "../core/api.js";
import { inform } from "../ui/dialogs.js";
import { button, external, h } from "../ui/dom.js";
import { useListeners, useResource } from "../ui/hooks.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";

const NO_OUTLINE = "An earlier release read this document, so the quote isn’t outlined. Read it again to get outlines.";
const ZOOMS = [1, 1.5, 2, 3, 4];

/** @typedef {{documentId: number, first: number, last: number}} Quote */

/** @param {string | null | undefined} mediaType */
export const hasPages = (mediaType) => /^(application\/pdf$|image\/)/.test(mediaType ?? "");

/** @type {(quote: Quote, what: string) => string} */
const addressOf = ({ documentId, first, last }, what) =>
  `${API}/documents/${documentId}/${what}?first=${first}&last=${last}`;

// One at a time: a browser has few connections, and saving a label needs one.
let loading = Promise.resolve();

/**
 * A picture of the passage, which opens the whole page. It loads when it comes into view.
 * Without a picture the words stay, and the dialog gives the reason.
 * @param {Quote} quote
 */
export function Cutting(quote) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const [image, setImage] = useState(/** @type {{done: () => void, isLoaded?: boolean} | null} */ (null));
  useListeners((signal) => {
    /** @type {() => Promise<void>} */
    const load = () =>
      new Promise((done) => {
        if (signal.aborted) return done();
        signal.addEventListener("abort", () => done());
        setImage({ done });
      });
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        loading = loading.then(load);
      },
      { rootMargin: "400px" },
    );
    if (element.current) observer.observe(element.current);
    signal.addEventListener("abort", () => observer.disconnect());
  }, []);
  /** @param {boolean} isLoaded */
  const end = (isLoaded) => {
    image?.done();
    setImage(isLoaded && image ? { ...image, isLoaded } : null);
  };
  return button(
    [
      !image?.isLoaded && "See the original page",
      image &&
        h("img", {
          src: addressOf(quote, "cutting"),
          alt: "See the original page",
          hidden: !image.isLoaded,
          onload: () => end(true),
          onerror: () => end(false),
        }),
    ],
    () => showPage(quote),
    { class: "plain cutting", ref: element },
  );
}

/**
 * Shows the original page with the passage outlined. Resolves when the dialog closes.
 * @param {Quote} quote
 */
export const showPage = (quote) => inform("The original", h(Pages, quote));

/** @param {Quote} quote */
function Pages(quote) {
  const { data, error } = useResource(`/documents/${quote.documentId}/place?first=${quote.first}&last=${quote.last}`);
  const [[drawn, failed], setProgress] = useState([0, 0]);
  const [zoom, setZoom] = useState(0);
  const sheets = useRef(/** @type {HTMLElement | null} */ (null));
  const pages = data?.pages ?? [];
  useLayoutEffect(() => {
    const [box, image] = [sheets.current, sheets.current?.querySelector("img")];
    if (box && image) box.scrollTop = (pages[0].top ?? 0) * image.height - box.clientHeight / 3;
  }, [drawn > 0, zoom]);

  function status() {
    if (!data || !(drawn || failed)) return error?.message ?? "Drawing the page…";
    const [{ number, top }] = pages;
    const link = external(`${API}/documents/${quote.documentId}/original#page=${number}`, "Open the file");
    if (failed) return [`Page ${failed} could not be drawn. `, link];
    return [
      pages.length > 1 ? `Pages ${number} to ${pages.at(-1)?.number}. ` : `Page ${number}. `,
      top === null && `${NO_OUTLINE} `,
      link,
    ];
  }

  /** @type {(label: string, by: number) => Desk.Child} */
  const zoomButton = (label, by) =>
    button(label, () => ZOOMS[zoom + by] && setZoom(zoom + by), {
      "data-repeats": true,
      "aria-disabled": !ZOOMS[zoom + by] && "true",
    });
  return [
    h(".row", h("p.grows", { role: "status" }, status()), zoomButton("Zoom out", -1), zoomButton("Zoom in", 1)),
    h(
      ".original-pages",
      {
        ref: sheets,
        tabindex: 0,
        autofocus: true,
        role: "group",
        "aria-label": "Pages",
        style: { "--zoom": ZOOMS[zoom] },
      },
      pages.slice(0, drawn + 1).map(({ number, top }, at) =>
        h("img", {
          src: `${addressOf(quote, "page")}&page=${number}`,
          alt: `Page ${number}${top === null ? "" : ", with the quote outlined"}`,
          hidden: at === drawn,
          onload: () => setProgress([at + 1, 0]),
          onerror: () => setProgress([at, number]),
        }),
      ),
    ),
  ];
}
