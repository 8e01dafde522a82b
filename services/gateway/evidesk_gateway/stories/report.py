"""A story's report: each statement with its quotes, the unsourced first, then the draft and the sources."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from fastapi import APIRouter, Response

from evidesk.storage.tables import utc_now
from evidesk.storage.tables.stories import Draft
from evidesk.stories.copies import copies_of_draft
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.downloads import content_disposition
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.record.evidence.reports import cuttings_for, file_stem, render
from evidesk_gateway.record.evidence.schemas import Board, SourceView
from evidesk_gateway.record.evidence.service import build_board
from evidesk_gateway.stories.checklist import checklist, own_members
from evidesk_gateway.stories.claims import MAX_CLAIMS
from evidesk_gateway.stories.drafts.schemas import DraftSentenceView
from evidesk_gateway.stories.drafts.service import draft_view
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
    "verdict": Group("Verdict", "verdict"),
    "contradicted": Group("Contradicted", "contradicted"),
    "disputed": Group(
        "Disputed", "disputed", "The evidence points both ways, or the checkers disagree on it."
    ),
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


@router.get(
    "/stories/{story_id}/report",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def get_story_report(
    story_id: Id, gateway: Gateway, user: SignedIn, format: Literal["html", "md"] = "html"
) -> Response:
    """The whole team's work, without notes."""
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
    items = [item for item in items if item.topic_id in boards]
    items.sort(key=lambda item: (_sentence_of(item) is None, _sentence_of(item) or 0))
    entries = [Entry(number, item, boards[item.topic_id]) for number, item in enumerate(items, 1)]
    groups = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: list(_GROUPS).index(entry.standing)):
        groups[entry.group].append(entry)
    paragraphs = _paragraphs(draft, entries)
    sources = _sources(list(boards.values()))
    content = render(
        f"story.{format}",
        __package__,
        story=story,
        made_at=utc_now(),
        draft=draft,
        groups=groups,
        paragraphs=paragraphs,
        unpicked=sum(
            bool(sentence.cues) and not own for paragraph in paragraphs for sentence, own in paragraph
        ),
        sources=sources,
        copies=[source for source in sources if source.source_id in copies.certain],
        undecided=[source for source in sources if source.source_id in copies.undecided],
        cuttings=cuttings_for(gateway.database, boards.values()) if format == "html" else {},
    )
    headers = content_disposition("attachment", f"story-{file_stem(story.title or '') or story_id}.{format}")
    return Response(content, media_type=_MEDIA_TYPES[format], headers=headers)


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
    views = defaultdict(list)
    for board in boards:
        for source in board.sources:
            views[source.source_id].append(source)
    merged = []
    for uses in views.values():
        finished = set.intersection(*(set(use.finished_by) for use in uses))
        aside = set.intersection(*(set(use.set_aside_by) for use in uses))
        begun = {name for use in uses for name in use.begun_by + use.finished_by} - finished
        readers = {"finished_by": sorted(finished), "begun_by": sorted(begun), "set_aside_by": sorted(aside)}
        earlier = finished.intersection(name for use in uses for name in use.finished_earlier_by)
        merged.append(uses[0].model_copy(update=readers | {"finished_earlier_by": sorted(earlier)}))
    return merged
