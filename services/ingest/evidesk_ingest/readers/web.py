"""A web page's article and citation.

trafilatura chooses the paragraphs, but rewrites what it keeps (spacing, superscripts, merged cells). So each
paragraph is tagged before it runs, and those whose tags survive are taken from our own reading of the tree.
"""

import re
from collections import Counter

import trafilatura

from evidesk.decoding import decode_page, one_line
from evidesk.errors import BadInputError
from evidesk.isolation import Progress
from evidesk.sheets import is_figure
from evidesk_ingest.readers.blocks import Block, Reading
from evidesk_ingest.readers.markup import Element, Passage, parse, passages
from evidesk_ingest.readers.web_citation import citation_of

# Braille patterns: printable, so they are kept, but not letters, so they don't sway the choice.
_TAG_DIGITS = 0x2800
_TAG = re.compile("\u28ff([\u2800-\u287f]{3})")
_SAVE_IT = "Open it in your browser, save it and add the copy."
_STUB_CHARACTERS = 1200
_PAYWALL = re.compile(
    r"(subscribe|sign in|log ?in|register)\b[^.]{0,40} to (continue|keep|read|unlock)\b|already a subscriber|"
    r"(only|exclusively|exclusive|reserved|available) (available )?(for|to) (our |paid |paying )?subscribers|"
    r"(is|are) for (paid )?subscribers|subscribers only|free articles? (limit|this month)",
    re.IGNORECASE,
)
_ROBOT_CHECK = re.compile(
    r"just a moment\.\.\.|checking your browser|verify(ing)? (that )?you are (a )?human|are you a robot",
    re.IGNORECASE,
)
_NEEDS_SCRIPTS = re.compile(r"(enable|turn on|requires?) javascript|javascript is (required|disabled)", re.I)
_FILLER = re.compile(
    r"\W*(advertisement|advertising|sponsored( content)?|ad|(story|article) continues below.{0,20}|"
    r"(continue reading|skip) (below|advertisement|the main story)|share( this( \w+)?)?|"
    r"media (caption|playback is unsupported.*))\W*",
    re.IGNORECASE,
)
_DATELINE = re.compile(
    r"(published|updated|posted|last updated)\b.*\d{4}.*|\d+ \w+ \d{4}|\w+ \d+, \d{4}|\d+ (comments|shares|min(ute)? read)|"
    r"from the section .*|(?-i:By( [A-Z][\w.'’-]*,?| and){2,8})",
    re.IGNORECASE,
)
_TEASER = re.compile(r"\W*(related|read (more|also|next)|also read|see also|more)\b[\w ]{0,12}:", re.I)


def read(content: bytes, progress: Progress) -> Reading:
    return read_page(decode_page(content))


def read_page(page: str) -> Reading:
    tree = parse(page)
    found = passages(tree)
    blocks = _article(tree, found)
    _refuse_stub(blocks, found, page)
    return Reading(blocks, citation_of(parse(page), page))


def _article(tree: Element, found: list[Passage]) -> list[Block]:
    for number, passage in enumerate(found):
        tag = "\u28ff" + "".join(chr(_TAG_DIGITS + (number >> shift & 127)) for shift in (14, 7, 0))
        for element, slot in passage.slots:
            setattr(element, slot, tag + (getattr(element, slot) or ""))
    text = trafilatura.extract(tree, include_comments=False) or ""
    numbers = {
        sum(ord(d) - _TAG_DIGITS << s for d, s in zip(tag, (14, 7, 0), strict=True))
        for tag in _TAG.findall(text)
    }
    chosen = {number for number in numbers if number < len(found)}
    if not chosen:
        # The article may be in the page's JSON-LD alone.
        return [Block(one_line(line)) for line in text.splitlines()]
    kept = [found[number] for number in sorted(chosen | _overlooked(found, chosen))]
    blocks = [block for passage in kept if not _is_furniture(passage) for block in passage.blocks]
    while blocks[1:] and blocks[-1].kind == "heading":
        blocks.pop()  # Of links that were left out.
    lead = next((index for index, block in enumerate(blocks) if len(block.text) > 80), 0)
    return [block for block in blocks[:lead] if not _DATELINE.fullmatch(block.text)] + blocks[lead:]


def _overlooked(found: list[Passage], chosen: set[int]) -> set[int]:
    """Prose, subheadings and tables of figures that stand among the chosen paragraphs."""
    homes = Counter(found[number].parent.getparent() for number in chosen if found[number].parent.tag == "p")
    overlooked = set()
    for number, passage in enumerate(found):
        parent, blocks = passage.parent, passage.blocks
        if parent.tag == "table":
            cells = [cell for block in blocks for cell in block.text.split("\t")]
            is_near = any(homes[ancestor] for ancestor in list(parent.iterancestors())[:3])
            wanted = is_near and sum(map(is_figure, cells)) > len(cells) / 5
        elif blocks[0].kind == "heading":
            wanted = number + 1 in chosen and number - 1 in chosen and not passage.linked
        else:
            is_plain = parent.tag == "p" and not parent.get("class") and passage.linked < 0.8
            wanted = is_plain and homes[parent.getparent()] > 1 and blocks[0].text.endswith(tuple('.”"'))
        if wanted:
            overlooked.add(number)
    return overlooked


def _is_furniture(passage: Passage) -> bool:
    if passage.parent.tag == "table":
        return False
    text = passage.blocks[0].text
    in_menu = any(a.tag == "nav" or a.get("role") == "navigation" for a in passage.parent.iterancestors())
    is_teaser = passage.linked > 0.5 and _TEASER.match(text)
    return bool((in_menu and passage.linked > 0.5) or is_teaser or _FILLER.fullmatch(text))


def _refuse_stub(blocks: list[Block], found: list[Passage], page: str) -> None:
    length = sum(len(block.text) for block in blocks)
    if length > _STUB_CHARACTERS:
        return
    shown = " ".join(block.text for passage in found for block in passage.blocks if passage.linked < 0.9)
    if _PAYWALL.search(shown) or re.search(r'"isAccessibleForFree"\s*:\s*"?[Ff]alse', page):
        raise BadInputError(f"The page is behind a paywall: it shows the article's start at most. {_SAVE_IT}")
    if length < 400 and _ROBOT_CHECK.search(page):
        raise BadInputError(f"The site showed a check for robots in place of the page. {_SAVE_IT}")
    if not length or (length < 200 and _NEEDS_SCRIPTS.search(" ".join(block.text for block in blocks))):
        raise BadInputError(f"The page has no text. It may need JavaScript. {_SAVE_IT}")
