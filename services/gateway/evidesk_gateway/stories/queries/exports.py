"""What goes to the writer: their Word file with the queries in it, and the list of changes.

Both hold only what a checker typed or chose for a query.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from fastapi import Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.files.filetypes import FileType
from evidesk.files.word.markup import Remark, with_remarks
from evidesk.files.word.plain import Paragraph, plain_file
from evidesk.storage.tables import Query, Sentence, Source, User, utc_now
from evidesk.storage.tables.queries import UNSETTLED
from evidesk.storage.tables.stories import Annotation, Draft, DraftSentence
from evidesk.stories.findings import current_draft
from evidesk.stories.queries import about_line, change_line, opening
from evidesk.text.alignment import whole_words, words_in
from evidesk.text.wording import plain
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.context import Context
from evidesk_gateway.core.downloads import content_disposition
from evidesk_gateway.record.evidence.reports import file_stem, render
from evidesk_gateway.sources.documents.confidential import UNDESCRIBED
from evidesk_gateway.sources.documents.service import shown_title
from evidesk_gateway.stories.queries.service import made_as_proposed, queries_of, require_discreet, text_now

_HEADER = re.compile(r"(?:^|; )[^;:]*: ")
_WORDS_AROUND = 4


@dataclass(frozen=True)
class Correction:
    """A line of the list of changes."""

    number: int
    before: str
    was: str
    new: str | None
    after: str
    why: str
    source: str


def word_file(gateway: Context, user: User, story_id: int) -> Response:
    with gateway.database.read() as session:
        _, story = story_access(session, user, story_id)
        draft, queries = _waiting(session, story_id)
        original = draft.content if draft.media_type == FileType.DOCX else None
    remarks = [_remark(query, draft) for query in queries]
    if original:
        content = with_remarks(original, [_in_file(each) for each in draft.sentences], remarks)
    else:
        plain_copy = plain_file(list(map(_paragraph, _blocks(draft))))
        content = with_remarks(
            plain_copy, [each["text"] for each in draft.sentences], _comments(draft) + remarks
        )
    stem = PurePosixPath(draft.filename or "").stem or file_stem(story.title or "") or "draft"
    headers = content_disposition("attachment", f"{stem.removesuffix('-queries')}-queries.docx")
    return Response(content, media_type=FileType.DOCX, headers=headers)


def list_of_changes(gateway: Context, user: User, story_id: int) -> Response:
    with gateway.database.read() as session:
        _, story = story_access(session, user, story_id)
        draft, queries = _waiting(session, story_id)
        lines = [_correction(session, query) for query in queries]
    content = render(
        "changes.html", "evidesk_gateway.stories", story=story, draft=draft, lines=lines, made_at=utc_now()
    )
    headers = content_disposition("attachment", f"changes-{file_stem(story.title or '') or story_id}.html")
    return Response(content, media_type="text/html", headers=headers)


def _waiting(session: Session, story_id: int) -> tuple[Draft, list[Query]]:
    """The draft, and the queries that still ask something of the writer, in its order."""
    if (draft := current_draft(session, story_id)) is None:
        raise ConflictError("This story has no draft yet.")
    queries = queries_of(session, story_id)
    made = made_as_proposed(queries, draft)
    waiting = [each for each in queries if each.state in UNSETTLED and each.id not in made]
    require_discreet(session, story_id, waiting)
    return draft, sorted(waiting, key=lambda each: (each.sentence is None, each.sentence or 0, each.start))


def _remark(query: Query, draft: Draft) -> Remark:
    """A sentence that has changed since gets a comment on the whole of it, and no tracked change."""
    now, index = text_now(query, draft), query.sentence or 0
    by, at = query.user.name, query.created_at.strftime("%Y-%m-%dT%H:%M:%SZ")
    in_words = "" if query.replacement is None else change_line(query)
    # Other quotation marks leave the offsets as they are.
    if now is not None and len(now) == len(query.wording) and plain(now) == plain(query.wording):
        return Remark(index, query.start, query.end, opening(query), by, at, query.replacement, in_words)
    whole = len(draft.sentences[index]["text"])
    return Remark(index, 0, whole, opening(query), by, at, in_words=f"{about_line(query)}\n{in_words}")


def _in_file(sentence: DraftSentence) -> str:
    """Blanks the headers that were written into a table's row, since the file doesn't have them there."""
    text = sentence["text"]
    return _HEADER.sub(lambda header: " " * len(header[0]), text) if sentence["kind"] == "row" else text


def _blocks(draft: Draft) -> list[list[DraftSentence]]:
    return [list(own) for _, own in groupby(draft.sentences, key=lambda sentence: sentence["block"])]


def _paragraph(sentences: Sequence[DraftSentence]) -> Paragraph:
    first = sentences[0]
    speaker = (
        first["speaker"] if first["speaker"] and not first["text"].startswith(first["speaker"]) else None
    )
    leads: list[tuple[str, list[str]]] = [
        (lead, []) for lead in (first.get("label"), speaker and f"{speaker}:") if lead
    ]
    own = [
        (each["text"], [_footnote(note) for note in each.get("annotations", ()) if note["kind"] != "comment"])
        for each in sentences
    ]
    return Paragraph(leads + own, first["kind"] == "heading")


def _footnote(note: Annotation) -> str:
    text, url = "" if note["kind"] == "link" else note["text"], note["url"] or ""
    return text if url in text else f"{text} {url}"


def _comments(draft: Draft) -> list[Remark]:
    """The draft's own, for a plain copy."""
    at = draft.created_at.strftime("%Y-%m-%dT%H:%M:%SZ")
    return [
        Remark(index, 0, len(sentence["text"]), _footnote(note), note["by"] or "In the draft", at)
        for index, sentence in enumerate(draft.sentences)
        for note in sentence.get("annotations", ())
        if note["kind"] == "comment"
    ]


def _correction(session: Session, query: Query) -> Correction:
    text = query.wording
    start, end = whole_words(text, query.start, query.end)
    new = (
        None
        if query.replacement is None
        else text[start : query.start] + query.replacement + text[query.end : end]
    )
    first = [at for at, _ in words_in(text[:start])][-_WORDS_AROUND:][:1] or [0]
    last = [end + at for _, at in words_in(text[end:])][:_WORDS_AROUND][-1:] or [len(text)]
    before, after = (
        "… " * (first[0] > 0) + text[first[0] : start],
        text[end : last[0]] + " …" * (last[0] < len(text)),
    )
    source = _source(session, query)
    # A quote that a finding filled in would take the list past one page, and names the source twice.
    why = "\n".join(line for line in query.text.split("\n") if not line.startswith(f"{source}: “"))
    return Correction(query.number, before, text[start:end], new, after, why or query.text, source)


def _source(session: Session, query: Query) -> str:
    source = session.scalar(select(Source).filter_by(id=query.source_id, story_id=query.story_id))
    if source is None:
        return ""
    if source.confidential:
        return source.public_description or UNDESCRIBED
    page = session.scalar(select(Sentence.page).filter_by(source_id=source.id, index=query.source_sentence))
    return shown_title(source) + (f", page {page}" if page else "")
