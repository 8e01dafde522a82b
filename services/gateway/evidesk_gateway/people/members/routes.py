from fastapi import APIRouter

from evidesk.errors import BadInputError
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.locks import locked_topic
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.people.accounts.service import find_user
from evidesk_gateway.people.members.schemas import MemberView, NewMember, RoleChange
from evidesk_gateway.people.members.service import member_view, set_role, team_of, teammate

router = APIRouter(prefix="/topics/{topic_id}/members", tags=["teams"])


@router.get("")
def list_members(topic_id: Id, gateway: Gateway, user: SignedIn) -> Page[MemberView]:
    with gateway.database.read() as session:
        team = team_of(session, membership(session, user, topic_id).topic.story_id)
        return Page(items=[member_view(place) for place in team])


@router.post("", status_code=201)
def add_member(topic_id: Id, body: NewMember, gateway: Gateway, user: SignedIn) -> MemberView:
    """For owners. Adding someone who is on the topic sets their role, so the call is safe to repeat."""
    with gateway.database.write() as session:
        story_id = locked_topic(session, user, topic_id, "owner").topic.story_id
        added = find_user(session, body.name)
        if added is None:
            raise BadInputError(f"There is no account named “{body.name}”. An admin can make one.")
        return member_view(set_role(session, story_id, user, added, body.role, change_role=body.change_role))


@router.patch("/{user_id}")
def change_role(topic_id: Id, user_id: Id, body: RoleChange, gateway: Gateway, user: SignedIn) -> MemberView:
    with gateway.database.write() as session:
        story_id = locked_topic(session, user, topic_id, "owner").topic.story_id
        return member_view(set_role(session, story_id, user, teammate(session, story_id, user_id), body.role))


@router.delete("/{user_id}", status_code=204)
def remove_member(topic_id: Id, user_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """For owners, or to leave. Their evidence stays on the team's board, without their notes."""
    with gateway.database.write() as session:
        member = locked_topic(session, user, topic_id, "viewer" if user_id == user.id else "owner")
        story_id = member.topic.story_id
        set_role(session, story_id, user, teammate(session, story_id, user_id), None)
