"""A story's report: each statement with its quotes, the unsourced first, then the draft and the sources."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from fastapi import APIRouter, Response

from evidesk.files.filetypes import FileType
from evidesk.storage.tables import Story, User, utc_now
from evidesk.storage.tables.stories import Draft
from evidesk.stories.copies import Copies, copies_of_draft
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Context, Gateway
from evidesk_gateway.core.downloads import content_disposition
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.record.editions.freezing import board_data, only_quoted_sources
from evidesk_gateway.record.evidence.reports import cuttings_for, file_stem, render
from evidesk_gateway.record.evidence.schemas import Board, SourceView
from evidesk_gateway.record.evidence.service import build_board
from evidesk_gateway.stories.checklist import checklist, own_members
from evidesk_gateway.stories.claims import MAX_CLAIMS
from evidesk_gateway.stories.drafts.cited import missing_sources
from evidesk_gateway.stories.drafts.schemas import DraftSentenceView, MissingSource
from evidesk_gateway.stories.drafts.service import draft_view
from evidesk_gateway.stories.queries.exports import list_of_changes, word_file
from evidesk_gateway.stories.queries.schemas import QueryView
from evidesk_gateway.stories.queries.service import views
from evidesk_gateway.stories.reviews.schemas import StoryEditionView
from evidesk_gateway.stories.schemas import ChecklistItem

router = APIRouter()

_MEDIA_TYPES = {"html": "text/html", "md": "text/markdown"}


@dataclass(frozen=True)
class Group:
    title: str
    mark: str
    """What stands beside a statement in the draft."""
    explanation: str = ""


_NOBODY = "Nobody has accepted evidence for these"
_GROUPS = {
    "no_match": Group(
        "Unsourced: no match",
        "no match",
        f"{_NOBODY}, and the model found nothing in the sources that bears on them.",
    ),
    "unread": Group(
        "Unsourced: no evidence accepted",
        "unsourced",
        f"{_NOBODY} as they are worded. The sources may hold some.",
    ),
    "changed": Group(
        "Changed since it was checked",
        "changed",
        "The quotes, and any verdict, are for what an earlier draft said.",
    ),
    "context": Group(
        "Leans on a sentence that has changed",
        "context changed",
        "Its “it” or “she” may now mean something else.",
    ),
    "verdict": Group("Verdict", "verdict"),
    "contradicted": Group("Contradicted", "contradicted"),
    "partly": Group(
        "Partly supported", "partly", "Some of the evidence supports these, and some contradicts them."
    ),
    "disputed": Group("Disputed", "disputed", "The checkers disagree on these."),
    "no_stance": Group(
        "Evidence with no stance", "no stance", "Nobody has said whether the quotes support these."
    ),
    "supported": Group("Supported", "supported"),
    "removed": Group("No longer in the draft", "removed"),
}


@dataclass(frozen=True)
class Entry:
    number: int
    item: ChecklistItem
    board: Board

    @property
    def standing(self) -> str:
        item = self.item
        change = item.statement.change if item.statement else None
        if item.verdict and not item.verdict.outdated:
            return change or "verdict"
        if change != "removed" and not item.evidence:
            return "no_match" if item.state == "no_match" else "unread"
        return change or ("no_stance" if item.state == "unread" else item.state)

    @property
    def group(self) -> Group:
        """Each rating has a group of its own."""
        if self.standing == "verdict" and (verdict := self.item.verdict):
            return Group(f"Verdict: {verdict.rating}", verdict.rating)
        return _GROUPS[self.standing]


@dataclass(frozen=True)
class Report:
    story: Story
    draft: Draft | None
    entries: list[Entry]
    queries: list[QueryView]
    missing: list[MissingSource]
    copies: Copies

    @property
    def unchecked(self) -> list[str]:
        """The sentences that have no claim, less the headings that seem to state nothing."""
        claimed = {_sentence_of(entry.item) for entry in self.entries}
        sentences = enumerate(self.draft.sentences if self.draft else [])
        return [
            each["text"]
            for index, each in sentences
            if index not in claimed and (each["cues"] or each["kind"] != "heading")
        ]

    def groups(self) -> dict[Group, list[Entry]]:
        groups = defaultdict(list)
        for entry in sorted(self.entries, key=lambda entry: list(_GROUPS).index(entry.standing)):
            groups[entry.group].append(entry)
        return groups

    def still_open(self) -> list[str]:
        """What an editor should know of before signing. A verdict is named too, since it may be "False"."""
        numbers = {
            group.title: [entry.number for entry in entries]
            for group, entries in self.groups().items()
            if entries[0].standing not in ("supported", "removed")
        }
        moved = [
            entry.number
            for entry in self.entries
            if entry.item.statement and entry.item.statement.stood_under
        ]
        lines = [f"{title} ({_numbered('statement', 'statements', own)})" for title, own in numbers.items()]
        lines += (
            [f"Moved under another heading ({_numbered('statement', 'statements', moved)})"] if moved else []
        )
        for state, title in ("open", "Open"), ("answered", "Answered, and not settled"):
            if own := [query.number for query in self.queries if query.state == state]:
                lines.append(f"{title} ({_numbered('query', 'queries', own)})")
        counts = {
            "Sentences that nobody checked": len(self.unchecked),
            "Sources that the draft cites and the team doesn’t have": len(self.missing),
        }
        lines += [f"{title}: {count}" for title, count in counts.items() if count]
        return lines if self.draft else ["The story has no draft", *lines]

    def render(self, gateway: Context, format: str, editions: Sequence[StoryEditionView] = ()) -> bytes:
        """With `editions`, it is the last of them. Call it with no transaction open."""
        boards = [entry.board for entry in self.entries]
        sources = _sources(boards)
        return render(
            f"story.{format}",
            __package__,
            story=self.story,
            made_at=utc_now(),
            editions=editions,
            draft=self.draft,
            groups=self.groups(),
            paragraphs=_paragraphs(self.draft, self.entries),
            queries=self.queries,
            unchecked=self.unchecked,
            missing=self.missing,
            sources=sources,
            copies=[source for source in sources if source.source_id in self.copies.certain],
            undecided=[source for source in sources if source.source_id in self.copies.undecided],
            cuttings=cuttings_for(gateway.database, boards) if format == "html" else {},
        )

    def data(self) -> dict[str, Any]:
        """For an edition's JSON."""
        statements = [
            {"number": entry.number, "standing": entry.standing}
            | entry.item.model_dump(mode="json", include={"statement"})
            | board_data(only_quoted_sources(entry.board))
            for entry in self.entries
        ]
        return {
            "title": self.story.title,
            "draft": self.draft
            and draft_view(self.draft).model_dump(mode="json") | {"sha256": self.draft.sha256},
            "statements": statements,
            "queries": [each.model_dump(mode="json") for each in self.queries],
            "unchecked": self.unchecked,
            "missing_sources": [each.model_dump(mode="json") for each in self.missing],
        }


@router.get(
    "/stories/{story_id}/report",
    response_class=Response,
    responses={
        200: {"content": {media_type: {} for media_type in [*_MEDIA_TYPES.values(), FileType.DOCX.value]}}
    },
)
def get_story_report(
    story_id: Id, gateway: Gateway, user: SignedIn, format: Literal["html", "md", "docx", "changes"] = "html"
) -> Response:
    """The whole team's work, without notes.

    `docx` and `changes` are for the writer, and hold only the queries that are open or answered, sent or not:
    the first in the writer's own file, as comments and tracked changes, and the second as a list.
    """
    if format in ("docx", "changes"):
        return (word_file if format == "docx" else list_of_changes)(gateway, user, story_id)
    report = gather(gateway, user, story_id)
    headers = content_disposition(
        "attachment", f"story-{file_stem(report.story.title or '') or story_id}.{format}"
    )
    return Response(report.render(gateway, format), media_type=_MEDIA_TYPES[format], headers=headers)


def gather(gateway: Context, user: User, story_id: int) -> Report:
    """Call with no session open."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        members = own_members(session, story_id, user.id, after=0, limit=MAX_CLAIMS)
    draft, items = checklist(gateway, user, story_id, members, passages=1)
    with gateway.database.read() as session:
        # Asked again, since the team or its claims may have changed while the predictor ranked.
        _, story = story_access(session, user, story_id)
        copies = copies_of_draft(session, story_id)
        boards = {
            member.topic_id: _without(build_board(session, member, "team", notes=False), copies.excluded)
            for member in own_members(session, story_id, user.id, after=0, limit=MAX_CLAIMS)
        }
        queries, missing = views(session, story_id).items, missing_sources(session, story_id)
    items = [item for item in items if item.topic_id in boards]
    items.sort(key=lambda item: (_sentence_of(item) is None, _sentence_of(item) or 0))
    entries = [Entry(number, item, boards[item.topic_id]) for number, item in enumerate(items, 1)]
    return Report(story, draft, entries, queries, missing, copies)


def _numbered(one: str, many: str, numbers: Sequence[int]) -> str:
    return f"{many if len(numbers) > 1 else one} {', '.join(map(str, numbers))}"


def _sentence_of(item: ChecklistItem) -> int | None:
    return item.statement.sentence if item.statement else None


def _without(board: Board, source_ids: Collection[int]) -> Board:
    documents = {source.id for source in board.sources if source.source_id in source_ids}
    return board.model_copy(
        update={"passages": [each for each in board.passages if each.document_id not in documents]}
    )


def _paragraphs(
    draft: Draft | None, entries: Sequence[Entry]
) -> list[list[tuple[DraftSentenceView, list[Entry]]]]:
    """The draft's sentences, each with the claims that were made of it."""
    claims = defaultdict(list)
    for entry in entries:
        claims[_sentence_of(entry.item)].append(entry)
    blocks = groupby(draft_view(draft).sentences if draft else [], key=lambda sentence: sentence.block)
    return [[(sentence, claims[sentence.index]) for sentence in sentences] for _, sentences in blocks]


def _sources(boards: Sequence[Board]) -> list[SourceView]:
    """Each source once. It counts as read by someone only if they have finished it for every claim."""
    by_source = defaultdict(list)
    for board in boards:
        for source in board.sources:
            by_source[source.source_id].append(source)
    merged = []
    for uses in by_source.values():
        finished = set.intersection(*(set(use.finished_by) for use in uses))
        aside = set.intersection(*(set(use.set_aside_by) for use in uses))
        begun = {name for use in uses for name in use.begun_by + use.finished_by} - finished
        readers = {"finished_by": sorted(finished), "begun_by": sorted(begun), "set_aside_by": sorted(aside)}
        earlier = finished.intersection(name for use in uses for name in use.finished_earlier_by)
        merged.append(uses[0].model_copy(update=readers | {"finished_earlier_by": sorted(earlier)}))
    return merged
