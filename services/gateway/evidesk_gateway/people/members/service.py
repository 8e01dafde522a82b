"""A story's team, which is the team of each of its topics."""

from sqlalchemy import delete, select, true
from sqlalchemy.orm import Session, joinedload

from evidesk.errors import ConflictError, NotFoundError
from evidesk.learning.revisions import lock_story
from evidesk.storage.changes import announce
from evidesk.storage.database import upsert
from evidesk.storage.tables import Member, Membership, Role, Topic, User
from evidesk.storage.tables.stories import Writer
from evidesk.stories.writers import FOR_WRITER
from evidesk_gateway.core.history import record_for_story
from evidesk_gateway.people.members.schemas import MemberView


def team_of(session: Session, story_id: int) -> list[Membership]:
    active = select(Membership).filter_by(story_id=story_id, active=True).options(joinedload(Membership.user))
    return list(session.scalars(active.order_by(Membership.user_id)))


def set_role(
    session: Session,
    story_id: int,
    by: User | None,
    user: User,
    role: Role | None,
    *,
    change_role: bool = True,
) -> Membership:
    """Adds someone or changes their role. With no role, it takes them off the team."""
    lock_story(session, story_id)
    place = session.get(Membership, (story_id, user.id), populate_existing=True)
    before = place.role if place and place.active else None
    held = "writer" if session.get(Writer, (story_id, user.id)) else before
    if not change_role and held not in (None, role):
        raise ConflictError(f"{user.name} is on the team already, as {held}.")
    session.execute(delete(Writer).filter_by(story_id=story_id, user_id=user.id))
    place = place or Membership(story_id=story_id, user_id=user.id)
    place.role, place.active = role or place.role, role is not None
    session.add(place)
    owners = [each.user for each in team_of(session, story_id) if each.role == "owner"]
    if before == "owner" and all(owner.disabled for owner in owners):
        raise ConflictError("A topic needs an owner who can sign in. Make someone else one first.")
    if role != before:
        add_members(session, story_id)
        states = [each and {"name": user.name, "role": each} for each in (before, role)]
        record_for_story(session, story_id, by.id if by else None, "team", *states)
    if role is None:
        announce(session, "access_lost", story_id=story_id, user_id=user.id)
    return place


def writers_of(session: Session, story_id: int) -> list[Writer]:
    return list(session.scalars(select(Writer).filter_by(story_id=story_id).order_by(Writer.user_id)))


def make_writer(session: Session, story_id: int, by: User, user: User, *, change_role: bool = True) -> Writer:
    """A checker who becomes a writer leaves the team. Call with the story locked."""
    if writer := session.get(Writer, (story_id, user.id)):
        return writer
    if (place := session.get(Membership, (story_id, user.id))) and place.active:
        set_role(session, story_id, by, user, None, change_role=change_role)
    writer = Writer(story_id=story_id, user_id=user.id)
    session.add(writer)
    session.flush()
    record_for_story(session, story_id, by.id, "team", after={"name": user.name, "role": "writer"})
    announce(session, FOR_WRITER, story_id=story_id, user_id=user.id)
    return writer


def remove_writer(session: Session, writer: Writer, by: User) -> None:
    session.delete(writer)
    record_for_story(session, writer.story_id, by.id, "team", {"name": writer.user.name, "role": "writer"})
    announce(session, "access_lost", story_id=writer.story_id, user_id=writer.user_id)


def add_members(session: Session, story_id: int) -> None:
    """Gives everyone on the team their `Member` in each of the story's topics. Call with the story locked."""
    pairs = (
        select(Topic.id, Membership.user_id)
        .join(Membership, true())
        .where(Topic.story_id == story_id, Membership.story_id == story_id)
    )
    session.flush()
    session.execute(
        upsert(session, Member).from_select(["topic_id", "user_id"], pairs).on_conflict_do_nothing()
    )


def teammate(session: Session, story_id: int, user_id: int) -> User:
    place = session.get(Membership, (story_id, user_id))
    if place is None or not place.active:
        raise NotFoundError(f"Account {user_id} is not on this topic.")
    return place.user


def member_view(place: Membership | Writer) -> MemberView:
    role = "writer" if isinstance(place, Writer) else place.role
    return MemberView.of(place, role=role, name=place.user.name, disabled=place.user.disabled)
