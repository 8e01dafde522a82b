from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError, NotFoundError
from evidesk.revisions import lock_members
from evidesk.storage.tables import Member, Role
from evidesk_gateway.access import membership
from evidesk_gateway.accounts.callers import SignedIn
from evidesk_gateway.accounts.users import find_user
from evidesk_gateway.context import Gateway
from evidesk_gateway.schemas import Id, Page
from evidesk_gateway.topics.schemas import MemberView, NewMember, RoleChange

router = APIRouter(prefix="/topics/{topic_id}/members", tags=["teams"])


@router.get("")
def list_members(topic_id: Id, gateway: Gateway, user: SignedIn) -> Page[MemberView]:
    with gateway.database.read() as session:
        membership(session, user, topic_id)
        members = session.scalars(
            select(Member).filter_by(topic_id=topic_id, active=True).order_by(Member.id)
        )
        return Page(items=[_view(member) for member in members])


@router.post("", status_code=201)
def add_member(topic_id: Id, body: NewMember, gateway: Gateway, user: SignedIn) -> MemberView:
    """For owners. Adding someone who is on the topic sets their role, so the call is safe to repeat."""
    with gateway.database.write() as session:
        membership(session, user, topic_id, "owner")
        added = find_user(session, body.name)
        if added is None:
            raise BadInputError(f"There is no account named “{body.name}”. An admin can make one.")
        team = _locked_team(session, topic_id)
        if added.id not in team:
            team[added.id] = Member(topic_id=topic_id, user_id=added.id, user=added)
            session.add(team[added.id])
        return _set_role(team, team[added.id], body.role)


@router.patch("/{user_id}")
def change_role(topic_id: Id, user_id: Id, body: RoleChange, gateway: Gateway, user: SignedIn) -> MemberView:
    with gateway.database.write() as session:
        membership(session, user, topic_id, "owner")
        team = _locked_team(session, topic_id)
        return _set_role(team, _active(team, user_id), body.role)


@router.delete("/{user_id}", status_code=204)
def remove_member(topic_id: Id, user_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """For owners, or to leave. Their labels are hidden, and come back if they are added again."""
    with gateway.database.write() as session:
        membership(session, user, topic_id, "viewer" if user_id == user.id else "owner")
        team = _locked_team(session, topic_id)
        _active(team, user_id).active = False
        _require_owner(team)


def _locked_team(session: Session, topic_id: int) -> dict[int, Member]:
    return {member.user_id: member for member in lock_members(session, Member.topic_id == topic_id)}


def _active(team: dict[int, Member], user_id: int) -> Member:
    if user_id not in team or not team[user_id].active:
        raise NotFoundError(f"Account {user_id} is not on this topic.")
    return team[user_id]


def _set_role(team: dict[int, Member], member: Member, role: Role) -> MemberView:
    member.role, member.active = role, True
    _require_owner(team)
    return _view(member)


def _require_owner(team: dict[int, Member]) -> None:
    if not any(member.active and member.role == "owner" for member in team.values()):
        raise ConflictError("A topic needs an owner. Make someone else one first.")


def _view(member: Member) -> MemberView:
    return MemberView.of(member, name=member.user.name)
