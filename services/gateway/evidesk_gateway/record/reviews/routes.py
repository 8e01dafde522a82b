from fastapi import APIRouter
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.learning.revisions import lock_members
from evidesk.storage.tables import Member, User
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Context, Gateway
from evidesk_gateway.core.history import revision_of
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.locks import locked_topic
from evidesk_gateway.core.roles import on_topic
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.record.editions.freezing import Frozen, freeze, only_quoted_sources
from evidesk_gateway.record.editions.service import editions_of, store_edition
from evidesk_gateway.record.evidence.service import build_board
from evidesk_gateway.record.reviews import comments, service, withdrawals
from evidesk_gateway.record.reviews.schemas import Outcome, ReviewBody, VerdictBody, VerdictView
from evidesk_gateway.record.reviews.standing import standings

router = APIRouter(tags=["reviews"])
router.include_router(comments.router)
router.include_router(withdrawals.router)

_CHANGED = "The check has changed since you saw it. Look at it again before you approve it."
_NOT_AS_SUBMITTED = (
    "The check has changed since it was submitted. Have it submitted again, "
    "or look at the board and give its `revision`."
)


@router.get("/ratings")
def list_ratings(gateway: Gateway, _: SignedIn) -> Page[str]:
    """The newsroom's scale, from `EVIDESK_RATINGS`."""
    return Page(items=list(gateway.settings.ratings))


@router.put("/topics/{topic_id}/verdict", dependencies=[on_topic("editor")])
def put_verdict(topic_id: Id, body: VerdictBody, gateway: Gateway, user: SignedIn) -> VerdictView | None:
    """Replaces the team's one verdict. Putting an outdated one again confirms it."""
    with gateway.database.write() as session:
        member = locked_topic(session, user, topic_id, "editor")
        service.write_verdict(session, member, body, gateway.settings.ratings)
        return standings(session, [member])[topic_id].verdict


@router.post("/topics/{topic_id}/reviews", dependencies=[on_topic("editor")])
def review(
    topic_id: Id, body: ReviewBody, gateway: Gateway, user: SignedIn, idempotency: Idempotent
) -> Outcome:
    """Approval freezes an edition. The submitter can approve only if nobody else on the team can."""
    comment = (body.comment or "").strip() or None
    # Before the transaction, since drawing a report takes too long to hold a lock for.
    frozen = _prepare_edition(gateway, user, topic_id, comment) if body.action == "approve" else None
    with gateway.database.write() as session:
        member = locked_topic(session, user, topic_id, "editor")

        def act() -> Outcome:
            if body.action == "submit":
                service.submit(session, member, comment, body.reviewer)
            elif body.action == "return":
                service.send_back(session, member, comment)
            elif body.action == "drop":
                service.drop(session, member, comment)
            else:
                _approve(session, member, frozen, comment, body.revision)
            return Outcome.of(standings(session, [member])[topic_id])

        return idempotency.once(session, body.model_dump_json(), Outcome, act)


def _prepare_edition(gateway: Context, user: User, topic_id: int, comment: str | None) -> Frozen | None:
    with gateway.database.read() as session:
        # Counted before anything is read, so that no change can slip in between.
        revision = revision_of(session, topic_id)
        member = membership(session, user, topic_id, "editor")
        edition = service.next_edition(session, member, comment)
        if edition is None:
            return None
        board, earlier = build_board(session, member, "team", notes=False), editions_of(session, topic_id)
        if member.topic.story.title is not None:
            board = only_quoted_sources(board)
    return freeze(gateway, board.model_copy(update={"revision": revision}), edition, earlier)


def _approve(
    session: Session, member: Member, frozen: Frozen | None, comment: str | None, seen: int | None
) -> None:
    lock_members(session, Member.topic_id == member.topic_id)
    edition = service.next_edition(session, member, comment)
    if edition is None:
        return
    if seen is None and service.changed_since_submission(session, member.topic_id):
        raise ConflictError(_NOT_AS_SUBMITTED)
    revision = revision_of(session, member.topic_id)
    if frozen is None or frozen.revision != revision or seen not in (None, revision):
        raise ConflictError(_CHANGED)
    if frozen.edition != edition.model_copy(update={"approved_at": frozen.edition.approved_at}):
        raise ConflictError(_CHANGED)
    service.mark_approved(session, member, frozen.edition, comment)
    store_edition(session, frozen)
