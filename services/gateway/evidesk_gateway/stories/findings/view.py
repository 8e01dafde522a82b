"""A story's findings as they stand, from stored results alone."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.jobs.queue import Kind
from evidesk.learning.downloads import current_download
from evidesk.settings import Settings
from evidesk.storage.tables import Job, Source, User
from evidesk.storage.tables.findings import Dismissal, StoredFinding
from evidesk.storage.tables.stories import Draft
from evidesk.stories.consent import consent_of, second_reading, sendable_sources, tries_left
from evidesk.stories.findings import Result, SecondReading, current_draft
from evidesk.stories.passages import Line, lines_around
from evidesk.stories.pile import basis_of, digest, pile_state
from evidesk.text.wording import plain
from evidesk_gateway.sources.documents.service import shown_title
from evidesk_gateway.stories.findings.cells import key_cells
from evidesk_gateway.stories.findings.schemas import (
    FindingPassage,
    FindingReason,
    Findings,
    FindingView,
    LeftOutSource,
    MarkedWords,
    NearSentence,
    SecondReader,
)

_NOT_SENT = "It was not sent, since it rests on a source that is confidential or held back."


@dataclass(frozen=True)
class Shown:
    id: str
    result: Result
    """The second reader's, if it has one."""
    second: SecondReading | None
    tries_left: int
    up_to_date: bool


class StoryFindings:
    """Use it within the transaction that checked the caller's access."""

    def __init__(self, session: Session, story_id: int, settings: Settings) -> None:
        self._session, self._story_id, self._settings = session, story_id, settings
        self.draft = current_draft(session, story_id)
        self.sentences = self.draft.sentences if self.draft else []
        self._pile = pile_state(session, story_id)
        self._sources = {source.id: source for source in self._pile.usable}
        self._consent = consent_of(session, story_id, settings)
        self._sendable = sendable_sources(session, self._consent) if self._consent else set()
        self.shown = self._load() if self.draft else {}
        self._behind = sum(each.up_to_date for each in self.shown.values()) < len(self.sentences)
        self._asking = any(each.tries_left and each.up_to_date for each in self.shown.values())
        self._job, self._second_job = (
            session.get(Job, (kind, story_id)) for kind in (Kind.FINDINGS, Kind.SECOND_READING)
        )

    def missing_jobs(self) -> list[Kind]:
        """The work that is due and that nothing has enqueued, as after an upgrade."""
        waits = self._pile.encoding or (self._pile.has_unread and not self._sources)
        due = {
            Kind.FINDINGS: self._behind and not waits and not self._job,
            Kind.SECOND_READING: self._asking and not self._second_job,
        }
        return [kind for kind, is_due in due.items() if is_due]

    def view(self, indexes: range) -> Findings:
        newest = select(Draft).filter_by(story_id=self._story_id).order_by(Draft.id.desc()).limit(1)
        latest = self._session.scalar(newest)
        revising = latest is not None and latest.status == "processing"
        pending = revising or self._behind or (self.draft is not None and self._pile.has_unread)
        job = self._job if self._behind else None
        causes = [each.error for each in (job, *self._pile.encoding) if each and pending and not each.failed]
        if latest and latest.status == "failed":
            causes.append(f"The newest draft could not be read. {latest.error}")
        partial = [("The draft", self.draft.warning if self.draft else None)]
        partial += [(f"“{shown_title(each)}”", each.warning) for each in self._pile.usable]
        return Findings(
            items=self.items(indexes, whole=self._pile.is_whole and latest is self.draft),
            pending=pending,
            draft_id=self.draft.id if self.draft else None,
            sources=len(self._sources),
            left_out=[
                LeftOutSource.of(each, source_id=each.source.id, title=shown_title(each.source))
                for each in self._pile.left_out
            ],
            warnings=[f"{name}: {warning}" for name, warning in partial if warning],
            error=job.error if job and job.failed else None,
            notice=next(filter(None, causes), None),
            download=current_download(self._session) if pending else None,
            second_reader=self._second_reader(),
        )

    def items(self, indexes: range, *, whole: bool = False) -> list[FindingView]:
        results = [self.shown[index].result for index in indexes if index in self.shown]
        places = {(each.source_id, each.index) for result in results for each in result.passages}
        lines = lines_around(self._session, places, 1)
        by = select(Dismissal.finding_id, User.name).join(User).where(Dismissal.story_id == self._story_id)
        dismissed = dict(self._session.execute(by).all())
        items = []
        for index in indexes:
            sentence = self.sentences[index]
            item = FindingView(sentence=index, text=sentence["text"], warning=sentence["warning"])
            if shown := self.shown.get(index):
                result = shown.result
                item.id, item.finding, item.risk = shown.id, result.finding, result.risk
                item.reasons = [FindingReason.of(reason) for reason in result.reasons]
                item.passages = _passages(item.text, result, self._sources, lines)
                item.context = list(result.context)
                item.current, item.dismissed_by = whole and shown.up_to_date, dismissed.get(shown.id)
                self._describe_second_reading(item, shown)
            items.append(item)
        return items

    def _load(self) -> dict[int, Shown]:
        """Leaves out a finding that rests on a source which is no longer evidence."""
        stored = select(StoredFinding).filter_by(draft_id=self.draft and self.draft.id)
        rows = {row.sentence: row for row in self._session.scalars(stored)}
        basis = basis_of(self._pile.usable)
        said: Counter[str] = Counter()
        shown = {}
        for index, sentence in enumerate(self.sentences):
            words = plain(sentence["text"])
            said[words] += 1
            row = rows.get(index)
            if row and (local := Result.model_validate(row.result)).source_ids <= self._sources.keys():
                second = second_reading(row, self._consent)
                result = second.result if second and second.result else local
                id_ = _finding_id(words, said[words], result)
                tries = tries_left(local, second, self._sendable)
                shown[index] = Shown(id_, result, second, tries, row.basis == basis)
        return shown

    def _describe_second_reading(self, item: FindingView, shown: Shown) -> None:
        if shown.second:
            item.second_reader = (
                "read" if shown.second.result else "waiting" if shown.tries_left else "failed"
            )
            item.notice = shown.second.notice
        elif shown.tries_left:
            item.second_reader = "waiting"
        elif self._consent and item.passages and item.finding != "nothing_to_check":
            item.second_reader, item.notice = "not_sent", _NOT_SENT

    def _second_reader(self) -> SecondReader | None:
        if (destination := self._settings.second_reader) is None:
            return None
        consent, job = self._consent, self._second_job if self._asking else None
        notices = (each.second.notice for each in self.shown.values() if each.second)
        held_back = [id_ for id_, each in self._sources.items() if not each.confidential] if consent else []
        return SecondReader(
            destination=destination,
            turned_on_by=self._session.get_one(User, consent.user_id).name if consent else None,
            pending=self._asking and not (job and job.failed),
            stalled=any(each.second and each.tries_left for each in self.shown.values()),
            notice=(job and job.error) or next(filter(None, notices), None),
            held_back=len(set(held_back) - self._sendable),
        )


def _finding_id(words: str, occurrence: int, result: Result) -> str:
    """Stays the same through a revision or a new source that changes nothing of what the checker saw."""
    reasons = [(each.kind, each.text) for each in result.reasons]
    places = [(each.source_id, each.index) for each in result.passages]
    return digest([words, occurrence, result.context, result.finding, reasons, places])


def _passages(
    statement: str, result: Result, sources: Mapping[int, Source], lines: Mapping[tuple[int, int], Line]
) -> list[FindingPassage]:
    marks = [mark for reason in result.reasons for mark in reason.marks]
    # A `citation` marks another source than the one that the finding is about.
    decides = {
        (mark.source_id, mark.index)
        for each in result.reasons
        if each.kind != "citation"
        for mark in each.marks
    }
    aside = {(mark.source_id, mark.index) for mark in marks} - decides
    places = [(each.source_id, each.index) for each in result.passages]
    if result.finding == "agrees":
        decides = set(places)
    elif decides.isdisjoint(places):
        decides = set(sorted(places, key=aside.__contains__)[:1])
    passages = []
    for place in result.passages:
        source_id, index = place.source_id, place.index
        line = lines[source_id, index]
        before, after = (
            NearSentence(text=near.text, speaker=near.speaker)
            if near and not (near.columns or line.columns)
            else None
            for near in (lines.get((source_id, index - 1)), lines.get((source_id, index + 1)))
        )
        own = [MarkedWords.of(mark) for mark in marks if (mark.source_id, mark.index) == (source_id, index)]
        cells = [mark.column for mark in own if mark.column is not None]
        passages.append(
            FindingPassage(
                **line._asdict() | {"speaker": place.speaker or line.speaker},
                source_id=source_id,
                title=shown_title(sources[source_id]),
                index=index,
                before=before,
                after=after,
                marks=own,
                key_cells=key_cells(line.text, cells, statement) if line.columns else [],
                deciding=(source_id, index) in decides,
            )
        )
    return passages
