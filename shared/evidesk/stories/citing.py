"""Ties a draft's annotations to the sources that they name, by address, file name or title.

It is worked out whenever it is asked for, so it holds whichever came first, the draft or the source.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Source
from evidesk.storage.tables.stories import Annotation, DraftSentence
from evidesk.text.wording import plain

_LEAD = re.compile(r"(?i)^\W*(?:sources?|src|see(?: also)?|cf|per|from|via|according to)\b\W*")
_PAGE = re.compile(r"(?i)(?:\b(?:pages?|pp?|pg|seite|página)\.?\s*|#page=)(\d{1,4})(?:\s*[-–]\s*\d+)?\b")
_TIME = re.compile(r"(?i)(?:\bat\s+)?(?<![\d:/])(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)\b(?!\s*[ap]\.?m\b)")
_TIME_IN_ADDRESS = re.compile(r"[?&#]t=(?=\d)(?:(\d{1,2})h)?(?:(\d{1,4})m)?(?:(\d{1,6})s?)?\b")
_SAME_AGAIN = re.compile(r"(?i)\W*(?:ibid|ebd)\b")
_FILE_NAME = re.compile(r"(?i)\w\.(?:pdf|docx?|xlsx?|csv|txt|html?|eml|msg|pptx|srt|vtt|jpe?g|png)\b")
_NO_PART_OF_A_PAGE = ("utm_", "fbclid=", "gclid=", "t=")
_SMALL_WORDS = frozenset(["a", "an", "and", "at", "by", "for", "in", "of", "on", "the", "to", "with"])


class Cited(NamedTuple):
    source_id: int | None
    page: int | None
    seconds: int | None


def cited_sources(session: Session, story_id: int, sentences: Sequence[DraftSentence]) -> list[list[Cited]]:
    """For each sentence, what each of its annotations cites. A source that couldn't be read is none."""
    if not any(sentence.get("annotations") for sentence in sentences):
        return [[] for _ in sentences]
    usable = select(Source).where(Source.story_id == story_id, Source.status != "failed")
    pile = _Names(session.scalars(usable.order_by(Source.id)).all())
    last_note = Cited(None, None, None)
    found: list[list[Cited]] = []
    for sentence in sentences:
        found.append([])
        for each in sentence.get("annotations", ()):
            cited = Cited(pile.source_of(each), *_place(each))
            if is_same_again(each):
                cited = Cited(last_note.source_id, cited.page or last_note.page, cited.seconds)
            last_note = cited if each["kind"] == "note" else last_note
            found[-1].append(cited)
    return found


def is_same_again(annotation: Annotation) -> bool:
    return annotation["kind"] == "note" and bool(_SAME_AGAIN.match(annotation["text"]))


def cites_something(annotation: Annotation) -> bool:
    """A comment may be only a remark, such as an editor's question."""
    text = annotation["text"]
    signs = (_LEAD.match(text), _PAGE.search(text), _FILE_NAME.search(text))
    return annotation["kind"] != "comment" or bool(annotation["url"]) or any(signs)


def cited_name(annotation: Annotation) -> str:
    """The same for two annotations that cite one source at different places."""
    return _address(annotation["url"]) if annotation["url"] else " ".join(_name_words(annotation["text"]))


class _Names:
    def __init__(self, sources: Sequence[Source]) -> None:
        # Of two readings of one page, the later stands.
        self._addresses = {
            _address(url): source.id
            for source in sources
            for url in (source.archive_url, source.url, source.fetched_from)
            if url
        }
        self._names: list[tuple[str, int]] = []
        self._details: list[tuple[set[str], set[str], int]] = []
        for source in sources:
            file = PurePosixPath(source.filename or "")
            names = [_words(name) for name in (source.title or "", file.name, file.stem)]
            self._names += [(f" {' '.join(words)} ", source.id) for words in names if words]
            own = {word for words in names for word in words}
            details = _words(" ".join(filter(None, [source.author, source.publisher, source.date])))
            self._details.append((own, own | set(details), source.id))

    def source_of(self, annotation: Annotation) -> int | None:
        """None too if two sources fit as well as each other."""
        if annotation["url"] and (known := self._addresses.get(_address(annotation["url"]))):
            return known
        if annotation["kind"] == "link":
            return None
        said, words = f" {' '.join(_words(annotation['text']))} ", _name_words(annotation["text"])
        # One word, such as "Report", names a source only if it is all that is said.
        fits = [
            (len(name), id_)
            for name, id_ in self._names
            if name in said and (name.count(" ") > 2 or [name.strip()] == words)
        ]
        longest = max(fits, default=(0, 0))[0]
        best = {id_ for length, id_ in fits if length == longest}
        if not best and len(telling := set(words) - _SMALL_WORDS) > 1:
            best = {id_ for own, details, id_ in self._details if telling <= details and telling & own}
        return best.pop() if len(best) == 1 else None


def _place(annotation: Annotation) -> tuple[int | None, int | None]:
    """A link's words are the draft's own, so only its address can give a place."""
    url = annotation["url"] or ""
    text = "" if annotation["kind"] == "link" else annotation["text"].replace(url, "")
    page = _PAGE.search(text) or re.search(r"#page=(\d{1,4})\b", url)
    time = _TIME.search(text) or _TIME_IN_ADDRESS.search(url)
    hours, minutes, seconds = (int(part or 0) for part in time.groups()) if time else (0, 0, 0)
    return int(page[1]) if page else None, 3600 * hours + 60 * minutes + seconds if time else None


def _address(url: str) -> str:
    bare = re.sub(r"(?i)^https?://(?:www\.)?", "", unquote(url.partition("#")[0]))
    path, _, query = bare.partition("?")
    host, _, rest = path.partition("/")
    kept = [pair for pair in query.split("&") if not pair.startswith(_NO_PART_OF_A_PAGE)]
    return f"{host.lower()}/{rest.rstrip('/')}?{'&'.join(kept)}"


def _name_words(text: str) -> list[str]:
    return _words(_TIME.sub(" ", _PAGE.sub(" ", _LEAD.sub("", text))))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text).casefold())
