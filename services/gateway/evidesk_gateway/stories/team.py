"""A story's team, which each of its topics also shows as its own."""

from fastapi import APIRouter

from evidesk.errors import BadInputError
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.people.accounts.service import find_user
from evidesk_gateway.people.members.schemas import MemberView, NewMember, RoleChange
from evidesk_gateway.people.members.service import member_view, set_role, team_of, teammate

router = APIRouter(prefix="/stories/{story_id}/members")


@router.get("")
def list_story_members(story_id: Id, gateway: Gateway, user: SignedIn) -> Page[MemberView]:
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        return Page(items=[member_view(place) for place in team_of(session, story_id)])


@router.post("", status_code=201)
def add_story_member(story_id: Id, body: NewMember, gateway: Gateway, user: SignedIn) -> MemberView:
    """For owners. They gain the draft, the sources and every claim."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "owner", lock=True)
        added = find_user(session, body.name)
        if added is None:
            raise BadInputError(f"There is no account named “{body.name}”. An admin can make one.")
        return member_view(set_role(session, story_id, user, added, body.role, change_role=body.change_role))


@router.patch("/{user_id}")
def change_story_role(
    story_id: Id, user_id: Id, body: RoleChange, gateway: Gateway, user: SignedIn
) -> MemberView:
    with gateway.database.write() as session:
        story_access(session, user, story_id, "owner", lock=True)
        return member_view(set_role(session, story_id, user, teammate(session, story_id, user_id), body.role))


@router.delete("/{user_id}", status_code=204)
def remove_story_member(story_id: Id, user_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """For owners, or to leave."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "viewer" if user_id == user.id else "owner", lock=True)
        set_role(session, story_id, user, teammate(session, story_id, user_id), None)
