from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Path
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError, NotFoundError
from evidesk.jobs.queue import Kind, Queue, enqueue_if_absent
from evidesk.learning.encoding import enqueue_source
from evidesk.storage.changes import announce
from evidesk.storage.database import OUTAGES
from evidesk.storage.tables import Source
from evidesk.storage.tables.findings import SecondReaderConsent, StoredFinding
from evidesk.storage.tables.stories import Draft
from evidesk.stories.findings import enqueue_findings
from evidesk.stories.pile import pile_state
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_story
from evidesk_gateway.core.schemas import Id, Paging
from evidesk_gateway.sources.documents.confidential import mark
from evidesk_gateway.stories.findings.schemas import Consent, Findings, Secrecy, Take, Taken
from evidesk_gateway.stories.findings.taking import set_dismissed, take
from evidesk_gateway.stories.findings.view import StoryFindings

router = APIRouter(prefix="/stories/{story_id}", tags=["findings"])

FindingId = Annotated[str, Path(pattern="^[0-9a-f]{1,64}$")]


@router.get("/findings")
def get_findings(story_id: Id, gateway: Gateway, user: SignedIn, window: Paging) -> Findings:
    """A finding for each sentence of the draft. Ask again while `pending`, or at a `findings` event."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        stored = StoryFindings(session, story_id, gateway.settings)
        following = range(window.after + 1, len(stored.sentences))
        findings = stored.view(following[: window.limit])
    if len(following) > window.limit:
        findings.next = window.following(following[window.limit - 1])
    for kind in stored.missing_jobs():
        # Reading mustn't fail because the disk is full.
        with suppress(*OUTAGES), gateway.database.write() as session:
            if kind == Kind.FINDINGS:
                enqueue_findings(session, story_id)
            else:
                enqueue_if_absent(session, kind, story_id, Queue.INGEST)
    return findings


@router.post("/findings/retry", status_code=202)
def retry_findings(story_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """Tries again whatever has failed: the comparison, a source's encoding, or the second reader."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)
        _forget_second_readings(session, story_id, failed_only=True)
        enqueue_findings(session, story_id)
        for each in pile_state(session, story_id).left_out:
            if (each.why, each.source.status) == ("failed", "ready"):
                enqueue_source(session, each.source)


@router.post("/findings/{finding_id}/take", dependencies=[on_story("editor")])
def take_finding(
    story_id: Id,
    finding_id: FindingId,
    gateway: Gateway,
    user: SignedIn,
    idempotency: Idempotent,
    body: Take | None = None,
) -> Taken:
    """Makes the sentence a claim, and labels the finding's passages as the caller's evidence for it.

    Safe to repeat. If the sentence or its finding has changed since the caller saw it, the answer is 409.
    """
    asked = body or Take()
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)

        def act() -> Taken:
            stored = StoryFindings(session, story_id, gateway.settings)
            draft_id, index = _place(stored, finding_id)
            [found] = stored.items(range(index, index + 1))
            return take(session, user, story_id, draft_id, found, asked)

        return idempotency.once(session, asked.model_dump_json(exclude_unset=True), Taken, act)


@router.put("/findings/{finding_id}/dismissal", status_code=204)
def dismiss_finding(story_id: Id, finding_id: FindingId, gateway: Gateway, user: SignedIn) -> None:
    """Puts a finding aside for the team, until it changes. That says nothing about the statement."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)
        _place(StoryFindings(session, story_id, gateway.settings), finding_id)
        set_dismissed(session, story_id, finding_id, user)


@router.delete("/findings/{finding_id}/dismissal", status_code=204)
def restore_finding(story_id: Id, finding_id: FindingId, gateway: Gateway, user: SignedIn) -> None:
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)
        set_dismissed(session, story_id, finding_id, None)


@router.put("/second-reader", status_code=204, dependencies=[on_story("owner")])
def turn_on_second_reader(story_id: Id, body: Consent, gateway: Gateway, user: SignedIn) -> None:
    """For owners. Lets the draft, and passages of the sources that the story has now, go to the model.

    Confidential sources are never sent. Call it again to include sources that were added later.
    """
    with gateway.database.write() as session:
        story_access(session, user, story_id, "owner", lock=True)
        if (destination := gateway.settings.second_reader) is None:
            raise ConflictError("No second reader is set up. An operator names one in the settings.")
        if body.destination != destination:
            raise ConflictError(f"The second reader is {destination}. Give that as the destination.")
        pile = set(session.scalars(select(Source.id).filter_by(story_id=story_id)))
        sources = sorted(pile if body.source_ids is None else pile.intersection(body.source_ids))
        session.merge(
            SecondReaderConsent(
                story_id=story_id, user_id=user.id, destination=destination, source_ids=sources
            )
        )
        enqueue_findings(session, story_id)
        announce(session, "findings", story_id=story_id)


@router.delete("/second-reader", status_code=204)
def turn_off_second_reader(story_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """For owners. Nothing more is sent, and the local findings stand again."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "owner", lock=True)
        session.execute(delete(SecondReaderConsent).filter_by(story_id=story_id))
        _forget_second_readings(session, story_id, failed_only=False)
        announce(session, "findings", story_id=story_id)


@router.put("/documents/{source_id}/confidential", status_code=204, dependencies=[on_story("editor")])
def mark_confidential(story_id: Id, source_id: Id, body: Secrecy, gateway: Gateway, user: SignedIn) -> None:
    """As `PATCH /documents/{id}` does, also before the story has a claim. Only an owner can undo it."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor" if body.confidential else "owner", lock=True)
        source = session.scalar(select(Source).filter_by(id=source_id, story_id=story_id))
        if source is None:
            raise NotFoundError(f"This story has no source {source_id}.")
        mark(session, source, user, confidential=body.confidential, description=source.public_description)
        announce(session, "source", story_id=story_id)


def _place(stored: StoryFindings, finding_id: str) -> tuple[int, int]:
    """The ids of a finding's draft and sentence."""
    for index, shown in stored.shown.items():
        if shown.id == finding_id and stored.draft:
            return stored.draft.id, index
    raise ConflictError("The sentence or its finding has changed. Look at it again.")


def _forget_second_readings(session: Session, story_id: int, *, failed_only: bool) -> None:
    drafts = select(Draft.id).filter_by(story_id=story_id)
    forgetting = update(StoredFinding).where(StoredFinding.draft_id.in_(drafts)).values(second=None)
    if failed_only:
        forgetting = forgetting.where(StoredFinding.second["notice"].as_string().is_not(None))
    session.execute(forgetting)
