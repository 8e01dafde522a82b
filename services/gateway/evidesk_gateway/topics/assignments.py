"""Who is to check and review a story or a topic, and by when."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError
from evidesk.storage.tables import Membership, User
from evidesk.storage.tables.stories import Assigned
from evidesk_gateway.people.accounts.service import find_user
from evidesk_gateway.topics.schemas import Assignment, AssignmentChange

_CAN_CHECK = Membership.active & (Membership.role != "viewer")


def assign(session: Session, story_id: int, work: Assigned, change: AssignmentChange) -> None:
    """`work` is the story or one of its topics. Call with the story locked."""
    given = change.model_fields_set
    if "checker" in given:
        work.checker_id = _editor(session, story_id, change.checker)
    if "reviewer" in given:
        work.reviewer_id = _editor(session, story_id, change.reviewer)
    if "due" in given:
        work.due = change.due


def assignments(session: Session, works: Sequence[tuple[int, Assigned]]) -> list[Assignment]:
    """Takes each with the id of its story. Someone who has left its team is no longer named."""
    story_ids = {story_id for story_id, work in works if work.checker_id or work.reviewer_id}
    editors = select(Membership.story_id, User.id, User.name).join(User).where(_CAN_CHECK)
    rows = session.execute(editors.where(Membership.story_id.in_(story_ids))).all() if story_ids else []
    names: dict[tuple[int, int | None], str] = {(story_id, id_): name for story_id, id_, name in rows}
    return [
        Assignment(
            checker=names.get((story_id, work.checker_id)),
            reviewer=names.get((story_id, work.reviewer_id)),
            due=work.due,
        )
        for story_id, work in works
    ]


def _editor(session: Session, story_id: int, name: str | None) -> int | None:
    if not name:
        return None
    user = find_user(session, name)
    own = select(Membership.user_id).filter_by(story_id=story_id, user_id=user and user.id)
    if (id_ := session.scalar(own.where(_CAN_CHECK))) is None:
        raise BadInputError(f"“{name}” is not an editor or owner on this team.")
    return id_
