"""Recognises a page that was served in place of its article."""

import re

from evidesk.errors import BadInputError
from evidesk_ingest.readers.blocks import Block
from evidesk_ingest.readers.markup import Passage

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
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?[Ff]alse')
_CUT_SHORT = "The page has a paywall, so its end may be missing. Compare it with the original."
_LAST_PASSAGES = 3


def paywall_warning(blocks: list[Block], found: list[Passage], page: str) -> str | None:
    """For a page that shows much of its article. A subscriber's saved copy has the same mark."""
    texts = [block.text for passage in found for block in passage.blocks]
    end = texts.index(blocks[-1].text) if blocks[-1].text in texts else len(texts)
    around_end = " ".join(texts[end : end + 1 + _LAST_PASSAGES])
    return _CUT_SHORT if _NOT_FREE.search(page) or _PAYWALL.search(around_end) else None


def refuse_stub(blocks: list[Block], found: list[Passage], page: str) -> None:
    length = sum(len(block.text) for block in blocks)
    if length > _STUB_CHARACTERS:
        return
    shown = " ".join(block.text for passage in found for block in passage.blocks if passage.linked < 0.9)
    if _PAYWALL.search(shown) or _NOT_FREE.search(page):
        raise BadInputError(f"The page is behind a paywall: it shows the article's start at most. {_SAVE_IT}")
    if length < 400 and _ROBOT_CHECK.search(page):
        raise BadInputError(f"The site showed a check for robots in place of the page. {_SAVE_IT}")
    if not length or (length < 200 and _NEEDS_SCRIPTS.search(" ".join(block.text for block in blocks))):
        raise BadInputError(f"The page has no text. It may need JavaScript. {_SAVE_IT}")
