"""What a story's owner has agreed to send to the second reader."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.settings import Settings
from evidesk.storage.tables import Source
from evidesk.storage.tables.findings import SecondReaderConsent, StoredFinding
from evidesk.storage.tables.record import Withdrawal
from evidesk.stories.findings import SECOND_READER_TRIES, Result, SecondReading


def consent_of(session: Session, story_id: int, settings: Settings) -> SecondReaderConsent | None:
    """Consent is given for one destination, and lapses if the operator names another."""
    consent = session.get(SecondReaderConsent, story_id)
    return consent if consent and consent.destination == settings.second_reader else None


def sendable_sources(session: Session, consent: SecondReaderConsent) -> set[int]:
    """A source that came after the consent waits for another, since nobody could mark it in time."""
    public = select(Source.id).filter_by(story_id=consent.story_id, confidential=False)
    public = public.outerjoin(Withdrawal).where(Withdrawal.source_id.is_(None))
    return set(session.scalars(public)) & set(consent.source_ids)


def second_reading(row: StoredFinding, consent: SecondReaderConsent | None) -> SecondReading | None:
    reading = SecondReading.model_validate(row.second) if row.second else None
    return reading if reading and consent and reading.destination == consent.destination else None


def tries_left(result: Result, reading: SecondReading | None, sendable: Iterable[int]) -> int:
    """How often the second reader may still be asked about a finding.

    If one passage can't be sent, nothing is: the statement may quote it, and the rest would mislead.
    """
    if result.finding == "nothing_to_check" or not result.passages or result.source_ids.difference(sendable):
        return 0
    return reading.tries_left if reading else SECOND_READER_TRIES
