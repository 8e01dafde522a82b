"""A story's team, which each of its topics also shows as its own."""

from fastapi import APIRouter
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError
from evidesk.storage.tables import User
from evidesk.storage.tables.stories import StoryRole, Writer
from evidesk_gateway.core.access import story_access, story_or_writer_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.people.accounts.service import find_user
from evidesk_gateway.people.members import service
from evidesk_gateway.people.members.schemas import MemberView, NewStoryMember, StoryRoleChange

router = APIRouter(prefix="/stories/{story_id}/members")


@router.get("")
def list_story_members(story_id: Id, gateway: Gateway, user: SignedIn) -> Page[MemberView]:
    """The team, and then the writers."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        team = [service.member_view(place) for place in service.team_of(session, story_id)]
        return Page(
            items=team + [service.member_view(each) for each in service.writers_of(session, story_id)]
        )


@router.post("", status_code=201)
def add_story_member(story_id: Id, body: NewStoryMember, gateway: Gateway, user: SignedIn) -> MemberView:
    """For owners. They gain the draft, the sources and every claim. A `writer` gains only the draft."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "owner", lock=True)
        added = find_user(session, body.name)
        if added is None:
            raise BadInputError(f"There is no account named “{body.name}”. An admin can make one.")
        return _give_role(session, story_id, user, added, body.role, change_role=body.change_role)


@router.patch("/{user_id}")
def change_story_role(
    story_id: Id, user_id: Id, body: StoryRoleChange, gateway: Gateway, user: SignedIn
) -> MemberView:
    with gateway.database.write() as session:
        story_access(session, user, story_id, "owner", lock=True)
        writer = session.get(Writer, (story_id, user_id))
        changed = writer.user if writer else service.teammate(session, story_id, user_id)
        return _give_role(session, story_id, user, changed, body.role)


@router.delete("/{user_id}", status_code=204)
def remove_story_member(story_id: Id, user_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """For owners, or to leave."""
    with gateway.database.write() as session:
        if user_id == user.id:
            story_or_writer_access(session, user, story_id, lock=True)
        else:
            story_access(session, user, story_id, "owner", lock=True)
        if writer := session.get(Writer, (story_id, user_id)):
            service.remove_writer(session, writer, user)
        else:
            service.set_role(session, story_id, user, service.teammate(session, story_id, user_id), None)


def _give_role(
    session: Session, story_id: int, by: User, user: User, role: StoryRole, *, change_role: bool = True
) -> MemberView:
    if role == "writer":
        return service.member_view(service.make_writer(session, story_id, by, user, change_role=change_role))
    return service.member_view(service.set_role(session, story_id, by, user, role, change_role=change_role))
