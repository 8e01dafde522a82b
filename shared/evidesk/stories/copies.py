"""Finds a story's draft among its sources, since a text is no evidence for itself."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from cachetools import LRUCache
from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Sentence, Source
from evidesk.storage.tables.stories import Draft
from evidesk.text.wording import plain

Overlap = Literal["copy", "contains", "none"]

_SHARE = 0.7
_FEWEST_SHARED = 2
_NO_WORD = re.compile(r"\W+")

# By the hashes of the draft's versions and of the source, since none of them changes.
_known: LRUCache[tuple[tuple[str, ...], int, str | None], Overlap] = LRUCache(100_000)
_lock = threading.Lock()


@dataclass
class Copies:
    """Ids of sources."""

    containing: set[int] = field(default_factory=set)
    """They have most of a version's sentences, whatever a checker has made of that."""
    certain: set[int] = field(default_factory=set)
    undecided: set[int] = field(default_factory=set)
    """They have much else too, and no checker has said whether they are the writer's own words."""

    @property
    def excluded(self) -> set[int]:
        """They count for no claim."""
        return self.certain | self.undecided


def copies_of_draft(session: Session, story_id: int) -> Copies:
    """Compares the sources with every version, so that a revision doesn't turn a copy into evidence."""
    ready = select(Draft.sha256).filter_by(story_id=story_id, status="ready").order_by(Draft.id)
    hashes = tuple(session.scalars(ready))

    @cache
    def versions() -> list[set[str]]:
        each_version = session.scalars(ready.with_only_columns(Draft.sentences))
        return [{_words(each["text"]) for each in sentences} - {""} for sentences in each_version]

    copies = Copies()
    for source in session.scalars(select(Source).filter_by(story_id=story_id, status="ready")).all():
        key = (hashes, source.id, source.sha256)
        with _lock:
            overlap = _known.get(key)
        if overlap is None:
            overlap = "copy" if source.sha256 in hashes else _overlap(session, source, versions())
            with _lock:
                _known[key] = overlap
        if overlap != "none":
            copies.containing.add(source.id)
        if source.is_draft or (source.is_draft is None and overlap == "copy"):
            copies.certain.add(source.id)
        elif source.is_draft is None and overlap == "contains":
            copies.undecided.add(source.id)
    return copies


def _overlap(session: Session, source: Source, versions: Sequence[set[str]]) -> Overlap:
    """A copy has little else, so that an article which quotes the draft and answers it is none."""
    if not any(_SHARE * len(own) <= source.sentence_count for own in versions):
        return "none"
    texts = session.scalars(select(Sentence.text).filter_by(source_id=source.id)).all()
    whole = {_words(text) for text in texts}
    # In a transcript, a sentence may follow its speaker's name.
    theirs = whole | {_words(text.partition(": ")[2]) for text in texts}
    shared = [count for own in versions if (count := len(own & theirs)) >= max(1, _SHARE * len(own))]
    if not shared:
        return "none"
    return "copy" if max(shared) >= max(_FEWEST_SHARED, _SHARE * len(whole)) else "contains"


def _words(text: str) -> str:
    return _NO_WORD.sub(" ", plain(text).casefold()).strip()
