"""The job that asks the second reader about a story's findings, riskiest first."""

from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from evidesk.findings.records import Finding, Passage, Statement
from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Queue, enqueue
from evidesk.learning.revisions import lock_story
from evidesk.second_reader import BusyError, DroppedError, second_opinion
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.tables import Source, StoredFinding
from evidesk.stories.consent import consent_of, second_reading, sendable_sources, tries_left
from evidesk.stories.findings import Result, SecondReading, current_draft, has_team
from evidesk.stories.passages import lines_around
from evidesk.stories.pile import basis_of, pile_state

_NEIGHBOURS = 4
# With the instructions and the answer, this fits the 4,096 tokens that Ollama gives a model by default.
_MOST_CHARACTERS = 8_000


@dataclass(frozen=True)
class SecondReadingJob:
    settings: Settings

    def __call__(self, lease: Lease) -> None:
        with lease.database.read() as session:
            draft = current_draft(session, lease.target)
            consent = consent_of(session, lease.target, self.settings)
            if draft is None or consent is None:
                return
            basis = basis_of(pile_state(session, lease.target).usable)
            rows = session.scalars(select(StoredFinding).filter_by(draft_id=draft.id, basis=basis))
            sendable = sendable_sources(session, consent)
            waiting = [
                (tries, row)
                for row in rows
                if (tries := tries_left(Result(**row.result), second_reading(row, consent), sendable))
            ]
        # One that has timed out goes last, so that it can't hold up the others.
        for tries, row in sorted(waiting, key=lambda each: (-each[0], -each[1].result["risk"])):
            if not self._ask(lease, row, draft.sentences[row.sentence]["text"], tries):
                return
            lease.pause()

    def _ask(self, lease: Lease, row: StoredFinding, text: str, tries: int) -> bool:
        """Gives False if the job is to end."""
        result = Result(**row.result)
        # What may be sent is looked up again for each request.
        with lease.database.read() as session:
            consent = consent_of(session, lease.target, self.settings)
            if consent is None or not has_team(session, lease.target):
                return False
            if not result.source_ids <= sendable_sources(session, consent):
                return True
            passages = _generous(session, result)
        own = tuple(passages[each.source_id, each.index] for each in result.passages)
        local = Finding(result.finding, result.risk, result.reasons, own)
        sent = [passages[place] for place in sorted(passages)]
        reading, wait = SecondReading(destination=consent.destination), 0
        try:
            found = second_opinion(self.settings, Statement(text, result.context), local, sent)
            reading.result = Result.of(found, result.context)
        except DroppedError as error:
            reading.notice = str(error)
        except BusyError as error:
            reading.notice, reading.tries_left, wait = str(error), tries - 1, error.wait
        with lease.publish() as session:
            lock_story(session, lease.target)
            if consent_of(session, lease.target, self.settings) is None:
                return False
            same = update(StoredFinding).filter_by(draft_id=row.draft_id, sentence=row.sentence, key=row.key)
            session.execute(same.values(second=reading.model_dump(mode="json")))
            announce(session, "findings", story_id=lease.target)
            if wait:
                enqueue(session, Kind.SECOND_READING, lease.target, Queue.INGEST, delay=wait)
            return lease.locked_job(session).due_at is None


def _generous(session: Session, result: Result) -> dict[tuple[int, int], Passage]:
    """The finding's passages, and as many of their neighbours as fit, nearest first."""
    speakers = {(each.source_id, each.index): each.speaker for each in result.passages}
    lines = lines_around(session, speakers, _NEIGHBOURS)
    named = select(Source.id, Source.title).where(Source.id.in_(result.source_ids))
    titles = dict(session.execute(named).all())
    passages: dict[tuple[int, int], Passage] = {}
    characters = 0
    for step in sorted(range(-_NEIGHBOURS, _NEIGHBOURS + 1), key=abs):
        for source_id, index in speakers:
            place = source_id, index + step
            if place in passages or (line := lines.get(place)) is None:
                continue
            columns = tuple(line.columns) if line.columns else None
            characters += sum(map(len, (line.text, titles[source_id] or "", *(columns or ()))))
            if step and characters > _MOST_CHARACTERS:
                return passages
            speaker = speakers.get(place) or line.speaker
            passages[place] = Passage(source_id, titles[source_id], place[1], line.text, speaker, columns)
    return passages
