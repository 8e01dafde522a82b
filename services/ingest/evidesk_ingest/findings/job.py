"""The job that gives each sentence of a story's draft a finding.

Passages are selected again whenever the draft or the sources change, which is cheap. A statement is judged
again only if it or its passages have changed.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import case, delete, func, select
from sqlalchemy.orm import Session

from evidesk.encoder import load_multilingual_encoder
from evidesk.findings import judging, records, selection
from evidesk.findings.pile import Pile
from evidesk.findings.statements import statements_of
from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Queue, enqueue, enqueue_if_absent
from evidesk.learning.document_store import vectors_from
from evidesk.learning.encoding import encoding_queue
from evidesk.learning.revisions import lock_story
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.database import upsert
from evidesk.storage.tables import Header, Sentence, Source, Vectors
from evidesk.storage.tables.findings import StoredFinding
from evidesk.storage.tables.stories import Draft
from evidesk.stories.citing import cited_sources
from evidesk.stories.consent import consent_of
from evidesk.stories.findings import Result, current_draft, has_team
from evidesk.stories.pile import RELEASE, basis_of, digest, pile_state
from evidesk_ingest.language import language_of
from evidesk_ingest.model_files import require_files

_SELECTED_A_STEP = 24
_JUDGED_A_STEP = 4
# Each turn has to load the sources again, which is kept to this share of it.
_LOADING_SHARE = 0.2

Row = dict[str, Any]


@dataclass(frozen=True)
class FindingsJob:
    settings: Settings

    def __call__(self, lease: Lease) -> None:
        with lease.database.read() as session:
            draft = current_draft(session, lease.target)
            if draft is None or not has_team(session, lease.target):
                return
            state = pile_state(session, lease.target)
            stored = session.scalars(select(StoredFinding).join(Draft).filter_by(story_id=lease.target)).all()
        sources = self._encoded(lease, state.usable)
        if not sources and (state.usable or state.has_unread):
            return  # The first source to be encoded enqueues this again.
        basis = basis_of(sources)
        done = {row.sentence for row in stored if (row.draft_id, row.basis) == (draft.id, basis)}
        if pending := [index for index in range(len(draft.sentences)) if index not in done]:
            started = time.monotonic()
            pile = Pile([self._load(lease, each) for each in sources])
            turn_ends = started + (time.monotonic() - started) / _LOADING_SHARE
            for rows in self._compare(lease, draft, pending, pile, stored):
                if not _publish(lease, [row | {"draft_id": draft.id, "basis": basis} for row in rows]):
                    return
                if time.monotonic() > turn_ends:
                    lease.pause()
        with lease.publish() as session:
            lock_story(session, lease.target)
            earlier = select(Draft.id).where(Draft.story_id == lease.target, Draft.id < draft.id)
            session.execute(delete(StoredFinding).where(StoredFinding.draft_id.in_(earlier)))
            announce(session, "findings", story_id=lease.target)
            if consent_of(session, lease.target, self.settings):
                enqueue(session, Kind.SECOND_READING, lease.target, Queue.INGEST)

    def _encoded(self, lease: Lease, sources: Sequence[Source]) -> list[Source]:
        """Gives those that have vectors, and enqueues the encoding of the others."""
        if not sources:
            return []
        require_files(lease, lease.target, [self.settings.encoder])
        made = select(Vectors.source_id).filter_by(key=load_multilingual_encoder(self.settings).fingerprint)
        with lease.database.read() as session:
            encoded = set(session.scalars(made.join(Source).filter_by(story_id=lease.target)))
        for source in sources:
            if source.id not in encoded:
                with lease.database.write() as session:
                    enqueue_if_absent(session, Kind.EMBED, source.id, encoding_queue(source.sentence_count))
        return [source for source in sources if source.id in encoded]

    def _load(self, lease: Lease, source: Source) -> records.Source:
        key = load_multilingual_encoder(self.settings).fingerprint
        fields = select(Sentence.text, Sentence.block, Sentence.kind, Sentence.header, Sentence.speaker)
        with lease.database.read() as session:
            arrays = session.scalars(select(Vectors.arrays).filter_by(source_id=source.id, key=key)).one()
            named = session.execute(select(Header.number, Header.columns).filter_by(source_id=source.id))
            headers: dict[int | None, tuple[str, ...]] = {number: tuple(columns) for number, columns in named}
            rows = session.connection().execute(
                fields.filter_by(source_id=source.id).order_by(Sentence.index)
            )
            sentences = [
                records.SourceSentence(text, block, kind, headers.get(header), speaker)
                for text, block, kind, header, speaker in rows
            ]
        return records.Source(source.id, source.title, sentences, vectors_from(arrays), source.language)

    def _compare(
        self, lease: Lease, draft: Draft, pending: list[int], pile: Pile, stored: Sequence[StoredFinding]
    ) -> Iterator[list[Row]]:
        """Gives the findings of the pending sentences, a few at a time."""
        with lease.database.read() as session:
            annotated = cited_sources(session, lease.target, draft.sentences)
        cited = {
            index: {each.source_id for each in own if each.source_id} for index, own in enumerate(annotated)
        }
        texts = [each["text"] for each in draft.sentences]
        statements = statements_of(texts, cited, language_of("\n".join(texts)))
        known = {row.key: {"key": row.key, "result": row.result, "second": row.second} for row in stored}
        for first in range(0, len(pending), _SELECTED_A_STEP):
            indexes = pending[first : first + _SELECTED_A_STEP]
            some = [statements[index] for index in indexes]
            require_files(lease, lease.target, selection.needs(some, self.settings))
            selected = dict(zip(indexes, selection.select(some, pile, self.settings), strict=True))
            keys = {index: digest([RELEASE, judging.key(each)]) for index, each in selected.items()}
            if kept := [known[key] | {"sentence": index} for index, key in keys.items() if key in known]:
                yield kept
            new = [index for index in indexes if keys[index] not in known]
            for start in range(0, len(new), _JUDGED_A_STEP):
                batch = new[start : start + _JUDGED_A_STEP]
                selections = [selected[index] for index in batch]
                require_files(lease, lease.target, judging.needs(selections, self.settings))
                results = [
                    Result.of(found, each.statement.context).model_dump(mode="json")
                    for each, found in zip(selections, judging.judge(selections, self.settings), strict=True)
                ]
                yield [
                    {"sentence": index, "key": keys[index], "result": result, "second": None}
                    for index, result in zip(batch, results, strict=True)
                ]


def announce_failure(session: Session, story_id: int, cause: str) -> None:
    announce(session, "findings", story_id=story_id)


def _publish(lease: Lease, rows: list[Row]) -> bool:
    """Gives False if the story has changed meanwhile. Nothing of a removed source is written."""
    cited = {id_ for row in rows for id_ in Result.model_validate(row["result"]).source_ids}
    with lease.publish() as session:
        lock_story(session, lease.target)
        present = select(func.count()).where(Source.story_id == lease.target, Source.id.in_(cited))
        if session.scalar(present) != len(cited) or not has_team(session, lease.target):
            return False
        insert = upsert(session, StoredFinding).values(rows)
        new = insert.excluded
        # The second reader may have answered since the row was read.
        second = case((StoredFinding.key == new.key, StoredFinding.second), else_=new.second)
        session.execute(
            insert.on_conflict_do_update(
                index_elements=[StoredFinding.draft_id, StoredFinding.sentence],
                set_={"basis": new.basis, "key": new.key, "result": new.result, "second": second},
            )
        )
        announce(session, "findings", story_id=lease.target)
        job = lease.locked_job(session)
        job.error = None
        return job.due_at is None
