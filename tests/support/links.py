"""Makes links to a page's quotes, and finds out what Chromium marks for each."""

import base64
import io
import json
import re
import unicodedata
from dataclasses import asdict
from itertools import takewhile

import numpy as np
from PIL import Image

from evidesk.sources import Citation, NewSource
from evidesk.storage.tables import Sentence, Source
from evidesk_gateway.record.evidence.citations import link
from evidesk_ingest.extract import extract

URL = "https://news.example/page"

# No API tells what a text fragment marks. So marks get a colour, and each character's pixel is looked at.
_COLOUR = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`*::target-text { background: #f0f !important; color: #f0f !important }
        * { scroll-behavior: auto !important }`);
    document.adoptedStyleSheets = [sheet];
}"""
_CHARACTERS = """() => {
    const found = [], range = new Range();
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode;
        if (!node.parentElement.checkVisibility({ visibilityProperty: true })) continue;
        for (const { 0: character, index } of node.data.matchAll(/\\S/gu)) {
            range.setStart(node, index);
            range.setEnd(node, index + character.length);
            const box = [...range.getClientRects()].at(-1);
            if (!box?.width) continue;
            found.push([character, scrollX + box.x + box.width / 2, scrollY + box.y + box.height / 2]);
        }
    }
    return JSON.stringify(found);
}"""
# Marks stay until their text is replaced.
_UNMARK = """() => {
    const nodes = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) nodes.push(walker.currentNode);
    for (const node of nodes) if (node.parentElement.checkVisibility()) node.replaceWith(node.data);
}"""
_PAINTED = """async () => {
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    return [scrollX, scrollY];
}"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_HEIGHT = 500
_NOTE_MARKERS = re.compile(r"\[[^\[\]]{1,30}\]")


class Marker:
    """A tab that shows one page. The page's scripts don't run, and it can load nothing else."""

    def __init__(self, browser, content):
        headers = {
            "Content-Type": "text/html",
            "Content-Security-Policy": _POLICY,
        }

        def answer(route):
            if route.request.url == URL:
                route.fulfill(body=content, headers=headers)
            else:
                route.abort()

        self.page = browser.new_page(viewport={"width": 1280, "height": _HEIGHT}, offline=True)
        self.page.route("**/*", answer)
        self.page.goto(URL)
        self.page.evaluate(_COLOUR)
        self.devtools = self.page.context.new_cdp_session(self.page)
        found = json.loads(self.page.evaluate(_CHARACTERS))
        self.characters = np.array([each[0] for each in found])
        self.points = np.array([each[1:] for each in found])

    def marked(self, url, screens=1):
        """The characters that the link marks, without spaces, in so many screens from where it scrolls to."""
        if ":~:" not in url:
            return ""
        self.page.evaluate(_UNMARK)
        self.devtools.send("Page.navigate", {"url": url, "transitionType": "typed"})
        for _ in range(5):  # The search may take a few frames.
            if (is_marked := self._marked_on_screen()).any():
                break
        for _ in range(screens - 1):
            self.page.evaluate(f"scrollTo(0, scrollY + {_HEIGHT * 0.8})")
            is_marked |= self._marked_on_screen()
        return "".join(self.characters[is_marked])

    def _marked_on_screen(self):
        x, y = (self.points - self.page.evaluate(_PAINTED)).astype(int).T
        shot = self.devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
        pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(shot))).convert("RGB"))
        seen = (x >= 0) & (x < pixels.shape[1]) & (y >= 0) & (y < pixels.shape[0])
        is_marked = np.zeros(len(x), dtype=bool)
        is_marked[seen] = (pixels[y[seen], x[seen]] == (255, 0, 255)).all(axis=1)
        return is_marked


def stored(content, name=None, url=URL, form="file"):
    """A source's row, its text and its sentences' rows, as they come out of the database."""
    extracted = extract(NewSource(name, content, form, Citation(url=url)))
    source = Source(**vars(extracted.citation), ocr=extracted.ocr)
    rows = []
    for sentence in extracted.sentences:
        fields = json.loads(json.dumps(asdict(sentence)))
        rows.append(Sentence(**fields, text=extracted.text[sentence.start : sentence.end]))
    return source, extracted.text, rows


def quotes(content, every=5):
    """The kind, text and link of each sentence, and of a passage, a part or a cell at every fifth."""
    source, text, rows = stored(content)
    for index, row in enumerate(rows):
        yield "sentence", row.text, link(source, [row])
        words = list(re.finditer(r"[^\t]+" if row.kind == "row" else r"\S+", row.text))
        if row.kind == "row":
            yield "cell", words[-1][0], link(source, [row], (row.start + words[-1].start(), row.end))
        elif index % every == 0:
            run = list(takewhile(lambda each: each.kind != "row", rows[index : index + 3]))
            yield "passage", text[row.start : run[-1].end], link(source, run)
            if len(words) > 6:
                start, end = row.start + words[2].start(), row.start + words[-3].end()
                yield "part", text[start:end], link(source, [row], (start, end))


def verdict(quote, url, marked):
    """A mark may take in note markers that stand within the quote."""
    if ":~:" not in url:
        return "plain URL"
    if not marked:
        return "nothing marked"
    # A list in a table's cell is quoted with semicolons, and the marks of `<q>` aren't text in the page.
    ours, theirs = (
        re.sub(r"[\s;“”]", "", _NOTE_MARKERS.sub("", unicodedata.normalize("NFKC", each)))
        for each in (quote, marked)
    )
    return "exact" if ours == theirs else "part marked" if theirs in ours else "other text"
