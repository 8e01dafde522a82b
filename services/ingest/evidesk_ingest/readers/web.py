"""A web page's article and citation.

trafilatura chooses the paragraphs, but rewrites what it keeps (spacing, superscripts, merged cells). So each
paragraph is tagged before it runs, and those whose tags survive are taken from our own reading of the tree.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

import trafilatura

from evidesk.files.decoding import clean, decode_page, one_line
from evidesk.files.isolation import Progress
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.doubts import take_marks
from evidesk_ingest.readers.google_docs import COMMENTS_LEFT_OUT, drop_comments
from evidesk_ingest.readers.html_styles import apply_styles
from evidesk_ingest.readers.html_text import page_text
from evidesk_ingest.readers.html_tree import Element, is_struck, parse
from evidesk_ingest.readers.markup import Passage, passages
from evidesk_ingest.readers.web_citation import ARCHIVE_BANNERS, citation_of
from evidesk_ingest.readers.web_omissions import omitted
from evidesk_ingest.readers.web_stubs import paywall_warning, refuse_stub

# Braille patterns: printable, so they are kept, but not letters, so they don't sway the choice.
_TAG_DIGITS = 0x2800
_TAG = re.compile("\u28ff([\u2800-\u287f]{3})")
_SHORT_PAGE_CHARACTERS = 1200
_FILLER = re.compile(
    r"\W*(advertisement|advertising|sponsored( content)?|ad|(story|article) continues below.{0,20}|"
    r"(continue reading|skip) (below|advertisement|the main story)|share( this( \w+)?)?|"
    r"media (caption|playback is unsupported.*))\W*",
    re.IGNORECASE,
)
_DATELINE = re.compile(
    r"(published|updated|posted|last updated)\b.*\d{4}.*|\d+ \w+ \d{4}|\w+ \d+, \d{4}|"
    r"\d+ (comments|shares|min(ute)? read)|"
    r"from the section .*|(?-i:By( [A-Z][\w.'’-]*,?| and){2,8})",
    re.IGNORECASE,
)
_POST_CREDIT = re.compile(r"[—–-] ?(.{1,80}? \( ?@[\w.@-]+ ?\))")
_CONSENT = re.compile("cookie|consent|gdpr|onetrust", re.IGNORECASE)
_TEASER = re.compile(r"\W*(related|read (more|also|next)|also read|see also|more)\b[\w ]{0,12}:", re.I)


def read(content: bytes, progress: Progress) -> Content:
    return read_page(decode_page(content))


def read_page(page: str, sheets: Mapping[str, str] | None = None) -> Content:
    """`sheets` are the style sheets that were saved with the page, by the addresses that it links to."""
    tree = parse(page)
    for link in tree.xpath("//link[@rel='stylesheet']"):
        link.tag, link.text = "style", clean((sheets or {}).get(link.get("href"), "")).replace("\f", " ")
    warning = COMMENTS_LEFT_OUT if drop_comments(tree) else None
    apply_styles(tree)
    shown = page_text(tree)
    for notice in tree.xpath("//body//*[@id or @class]"):
        if _CONSENT.search(f"{notice.get('id')} {notice.get('class')}") and _is_consent_notice(notice):
            notice.clear(keep_tail=True)
    for banner in tree.xpath(ARCHIVE_BANNERS):
        banner.clear(keep_tail=True)
    found = passages(tree, shown)
    blocks = _article(tree, found)
    refuse_stub(blocks, found, page)
    warning = warning or paywall_warning(blocks, found, page)
    return Content(blocks, citation_of(parse(page), page), warning=warning, page_text=shown.text)


def _is_consent_notice(element: Element) -> bool:
    text = element.text_content()
    return "cookies" in text.lower() and len(text) < 3000 and not element.xpath(".//h1|.//main|.//article")


def _article(tree: Element, found: list[Passage]) -> list[Block]:
    for number, passage in enumerate(found):
        tag = "\u28ff" + "".join(chr(_TAG_DIGITS + (number >> shift & 127)) for shift in (14, 7, 0))
        for element, slot in passage.slots:
            setattr(element, slot, tag + (getattr(element, slot) or ""))
    for struck in [element for element in tree.iter() if is_struck(element)]:
        struck.clear(keep_tail=True)
        struck.tag = "span"
    text = trafilatura.extract(tree, include_comments=False) or ""
    numbers = {
        sum(ord(d) - _TAG_DIGITS << s for d, s in zip(tag, (14, 7, 0), strict=True))
        for tag in _TAG.findall(text)
    }
    chosen = {number for number in numbers if number < len(found)}
    # On a short page trafilatura may settle for something outside the part that is marked as the content.
    if len(text) < _SHORT_PAGE_CHARACTERS:
        main = {n for n, passage in enumerate(found) if passage.parent.xpath("ancestor-or-self::main")}
        chosen = (chosen & main or main) if main else chosen
    if not chosen:
        # The article may be in the page's JSON-LD alone.
        return [Block(take_marks(one_line(line))[0]) for line in text.splitlines()]
    kept = [found[number] for number in sorted(chosen | omitted(found, chosen))]
    _credit_posts(kept)
    blocks = [block for passage in kept if not _is_furniture(passage) for block in passage.blocks]
    while blocks[1:] and blocks[-1].kind == "heading":
        blocks.pop()  # Of links that were left out.
    lead = next((index for index, block in enumerate(blocks) if len(block.text) > 80), 0)
    return [block for block in blocks[:lead] if not _DATELINE.fullmatch(block.text)] + blocks[lead:]


def _credit_posts(kept: list[Passage]) -> None:
    """An embedded post's words are its writer's, who is named in its last line."""
    quotes = groupby(kept, key=lambda passage: passage.parent.xpath("ancestor-or-self::blockquote[1]"))
    for quote, group in quotes:
        *post, last = group
        if quote and (credit := _POST_CREDIT.match(last.blocks[0].text)):
            for passage in post:
                passage.blocks = [replace(block, speaker=credit[1]) for block in passage.blocks]


def _is_furniture(passage: Passage) -> bool:
    if passage.parent.tag == "table":
        return False
    text = passage.blocks[0].text
    in_menu = passage.parent.xpath("ancestor-or-self::*[self::nav or @role='navigation']")
    is_teaser = passage.linked > 0.5 and _TEASER.match(text)
    return bool((in_menu and passage.linked > 0.5) or is_teaser or _FILLER.fullmatch(text))
