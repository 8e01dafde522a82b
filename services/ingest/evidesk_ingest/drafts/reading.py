"""A draft's file as sentences, each with its annotations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from evidesk.errors import TooLargeError
from evidesk.files.decoding import one_line
from evidesk.sources import Extracted, NewSource
from evidesk.storage.tables import Query
from evidesk.storage.tables.stories import (
    DRAFT_TOO_LONG,
    MAX_DRAFT_CHARACTERS,
    MAX_DRAFT_SENTENCES,
    Annotation,
    DraftSentence,
)
from evidesk.stories.queries import added_to_comment, number_in_comment
from evidesk.text.alignment import Alignment
from evidesk.text.rows import with_headers
from evidesk.text.segmentation.lists import BULLETS
from evidesk_ingest.assembly import TOO_MANY_CHARACTERS, TOO_MANY_SENTENCES
from evidesk_ingest.drafts.annotations import take_annotations
from evidesk_ingest.drafts.annotations.marks import Mark, addresses_in, web_address
from evidesk_ingest.drafts.cues import cues_in
from evidesk_ingest.extract import extract

_NUMBER = r"\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})(?:\.\d{1,3})*(?:\.\)|[.)])"
_LABEL = re.compile(rf"(?:[{BULLETS}] ?|(?:[-*+]|{_NUMBER}|\[\d+\]) )(?=\S)")
_TOO_MANY_NOTES = f"A draft's notes and comments can have {MAX_DRAFT_CHARACTERS:,} characters at most."
# A comment on a whole section is about the section, and is shown once.
_MOST_SENTENCES_A_MARK = 12
_NO_NAME = "Someone"


@dataclass(frozen=True)
class Answer:
    """A reply to one of our comments, in a file that has come back."""

    query_id: int
    by: str
    text: str


@dataclass(frozen=True)
class ReadDraft:
    sentences: list[DraftSentence]
    answers: list[Answer]
    media_type: str
    language: str | None
    warning: str | None


def read(file: NewSource, queries: Sequence[Query] = (), before: Sequence[DraftSentence] = ()) -> ReadDraft:
    """`queries` and `before`, the last version, tell our comments and their replies from the writer's own."""
    rest, marked = take_annotations(file)
    extracted = _extract(rest)
    sentences = _sentences(extracted)
    for mark in marked.marks:
        mark.text, mark.by = one_line(mark.text), one_line(mark.by or "")[:200] or None
    marks, answers = _without_queries(marked.marks, queries, before)
    if marks:
        alignment = Alignment(
            marked.text, [extracted.text[each.start : each.end] for each in extracted.sentences]
        )
        size = 0
        for mark in sorted(marks, key=lambda mark: mark.end):
            touched = alignment.sentences_at(mark.start, mark.end)
            for index in touched if len(touched) <= _MOST_SENTENCES_A_MARK else touched[:1]:
                own = _annotations(mark)
                sentences[index].setdefault("annotations", []).extend(own)
                if (size := size + sum(len(each["text"]) + 20 for each in own)) > MAX_DRAFT_CHARACTERS:
                    raise TooLargeError(_TOO_MANY_NOTES)
    for sentence in sentences:
        linked = {each["url"] for each in sentence.get("annotations", ())}
        if written := [url for url in addresses_in(sentence["text"]) if url not in linked]:
            sentence.setdefault("annotations", []).extend(_annotations(Mark("link", 0, 0, "", written)))
    warning = " ".join(filter(None, [extracted.warning, marked.warning])) or None
    return ReadDraft(sentences, answers, extracted.media_type, extracted.language, warning)


def _annotations(mark: Mark) -> list[Annotation]:
    """A note has its first address as its own, and a link for each of the others."""
    written = [] if mark.kind == "link" else addresses_in(mark.text)
    urls = list(dict.fromkeys(filter(None, map(web_address, mark.urls + written))))
    links = [Annotation(kind="link", text=url, url=url, by=mark.by) for url in urls]
    if not mark.text or (mark.kind == "link" and not urls):
        return links
    return [Annotation(kind=mark.kind, text=mark.text, url=next(iter(urls), None), by=mark.by), *links[1:]]


def _without_queries(
    marks: Sequence[Mark], queries: Sequence[Query], before: Sequence[DraftSentence]
) -> tuple[list[Mark], list[Answer]]:
    """Not every program keeps threads, so a new comment that ends where one of ours does is a reply too."""
    by_number = {query.number: query for query in queries}
    earlier = {each["text"] for sentence in before for each in sentence.get("annotations", ())}
    threads: dict[int | None, Query] = {}
    by_end: dict[int, Query] = {}
    kept, answers = [], []
    for index, mark in enumerate(marks):
        query = by_number.get(number_in_comment(mark.text)) if mark.kind == "comment" else None
        if query and (added := added_to_comment(query, mark.text)) is not None:
            threads[index] = by_end[mark.end] = query
            answers += [Answer(query.id, _NO_NAME, added)] if added else []
            continue
        is_loose = mark.kind == "comment" and mark.answers is None and mark.text not in earlier
        if query := by_end.get(mark.end) if is_loose else threads.get(mark.answers):
            threads[index] = query
            answers += [Answer(query.id, mark.by or _NO_NAME, mark.text)] if mark.text else []
        else:
            kept.append(mark)
    return kept, answers


def _extract(file: NewSource) -> Extracted:
    try:
        return extract(file)
    except TooLargeError as error:
        # A source's limits are higher, and a draft cut down to them would be refused again.
        if str(error) in (TOO_MANY_SENTENCES, TOO_MANY_CHARACTERS):
            raise TooLargeError(DRAFT_TOO_LONG) from error
        raise


def _sentences(extracted: Extracted) -> list[DraftSentence]:
    if len(extracted.sentences) > MAX_DRAFT_SENTENCES:
        raise TooLargeError(DRAFT_TOO_LONG)
    sentences: list[DraftSentence] = []
    # Counted as it grows, since each row of a table repeats the headers.
    characters = 0
    for sentence in extracted.sentences:
        text = " ".join(with_headers(extracted.text[sentence.start : sentence.end], sentence.columns).split())
        characters += len(text)
        if characters > MAX_DRAFT_CHARACTERS:
            raise TooLargeError(DRAFT_TOO_LONG)
        opens_item = sentence.kind == "item" and (not sentences or sentences[-1]["block"] != sentence.block)
        label = _LABEL.match(text) if opens_item else None
        text = text[label.end() :] if label else text
        sentences.append(
            DraftSentence(
                text=text,
                block=sentence.block,
                kind=sentence.kind,
                speaker=sentence.speaker,
                warning=sentence.warning,
                cues=cues_in(text, extracted.language, is_heading=sentence.kind == "heading"),
            )
        )
        if label:
            sentences[-1]["label"] = label[0].strip()
    return sentences
