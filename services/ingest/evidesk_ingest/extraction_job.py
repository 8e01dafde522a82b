"""The job that turns a source into stored sentences."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields

from sqlalchemy import delete, insert, update
from sqlalchemy.orm import Session

from evidesk import sources
from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.learning.encoding import enqueue_source
from evidesk.learning.revisions import lock_story
from evidesk.settings import Settings
from evidesk.sources import READER_VERSION, Citation, Extracted, NewSource, opening_words
from evidesk.storage.changes import announce
from evidesk.storage.tables import Header, Original, Sentence, Source, SourceText
from evidesk.text.search_terms import stored_terms
from evidesk_ingest.carrying_over import carry_over
from evidesk_ingest.extract import extract

_BATCH = 2_000
_SHARE_FOR_READING = 0.8
_PROGRESS_SECONDS = 0.5
_STORED_AS_READ = [field.name for field in fields(sources.Sentence) if field.name != "columns"]


@dataclass(frozen=True)
class Extraction:
    settings: Settings

    def __call__(self, lease: Lease) -> None:
        with lease.database.read() as session:
            source = session.get(Source, lease.target)
            original = session.get(Original, lease.target)
        if source is None or source.status != "processing":
            return
        if original is None:  # Release 0.1.0 fetched in this job.
            with lease.publish() as session:
                return enqueue(session, Kind.FETCH, source.id, Queue.INGEST)
        received = NewSource(
            original.name or source.filename,
            original.content,
            source.form,
            Citation(url=source.url),
            charset=original.charset,
        )
        report = _progress_reporter(lease, source)
        extracted = extract(received, lambda share: report(share * _SHARE_FOR_READING))
        _store_sentences(lease, extracted, report)
        with lease.publish() as session:
            # With the story locked, a claim added right now is either seen here or sees the source ready.
            lock_story(session, source.story_id)
            if source := session.get(Source, lease.target, with_for_update={"key_share": True}):
                _make_ready(session, source, extracted)
                if source.replaces_id and (old := session.get(Source, source.replaces_id)):
                    carry_over(session, old, source, lease.job.user_id)
                # A source added alone goes before a batch of them, here as in extraction.
                priority = Priority.NORMAL if lease.job.priority == Priority.FIRST else Priority.LAST
                enqueue_source(session, source, priority)


def mark_failed(session: Session, source_id: int, cause: str) -> None:
    failed = update(Source).filter_by(id=source_id).values(status="failed", error=cause)
    if story_id := session.scalar(failed.returning(Source.story_id)):
        announce(session, "source", story_id=story_id)


def _progress_reporter(lease: Lease, source: Source) -> Callable[[float], None]:
    reported_at = time.monotonic()

    def report(share: float) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= _PROGRESS_SECONDS:
            with lease.publish() as session:
                session.execute(update(Source).filter_by(id=source.id).values(progress=share))
                announce(session, "source", story_id=source.story_id)
            reported_at = time.monotonic()

    return report


def _store_sentences(lease: Lease, extracted: Extracted, report: Callable[[float], None]) -> None:
    """In batches, so that SQLite's one write lock is never held for long. Nobody reads them until `ready`."""
    distinct = dict.fromkeys(sentence.columns for sentence in extracted.sentences if sentence.columns)
    headers = {columns: number for number, columns in enumerate(distinct)}
    with lease.publish() as session:
        session.execute(delete(Sentence).filter_by(source_id=lease.target))
        session.execute(delete(Header).filter_by(source_id=lease.target))
        session.add_all(
            Header(
                source_id=lease.target,
                number=n,
                columns=list(names),
                search_terms=stored_terms("\t".join(names), extracted.language),
            )
            for names, n in headers.items()
        )
    for first in range(0, len(extracted.sentences), _BATCH):
        rows = []
        for index, sentence in enumerate(extracted.sentences[first : first + _BATCH], first):
            text = extracted.text[sentence.start : sentence.end]
            row = {name: getattr(sentence, name) for name in _STORED_AS_READ}
            row |= {"source_id": lease.target, "index": index, "header": headers.get(sentence.columns or ())}
            rows.append(row | {"text": text, "search_terms": stored_terms(text, extracted.language)})
        with lease.publish() as session:
            session.connection().execute(insert(Sentence), rows)
        report(_SHARE_FOR_READING + (1 - _SHARE_FOR_READING) * first / len(extracted.sentences))


def _make_ready(session: Session, source: Source, extracted: Extracted) -> None:
    session.add(SourceText(source_id=source.id, text=extracted.text))
    # What the checker or their table said about the source stands.
    for name, found in asdict(extracted.citation).items():
        setattr(source, name, getattr(source, name) or found)
    source.title = source.title or source.filename or source.url or _opening_words(extracted)
    source.media_type, source.language = extracted.media_type, extracted.language
    source.ocr, source.warning = extracted.ocr, extracted.warning
    source.sentence_count = len(extracted.sentences)
    source.status, source.progress, source.error = "ready", 1.0, None
    source.reader_version = READER_VERSION
    announce(session, "source", story_id=source.story_id)


def _opening_words(extracted: Extracted) -> str:
    first = extracted.sentences[0]
    return opening_words(extracted.text[first.start : first.end])
