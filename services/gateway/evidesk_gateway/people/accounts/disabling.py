"""Disabling and enabling an account."""

from collections.abc import Mapping

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError
from evidesk.learning.revisions import lock_story
from evidesk.storage.changes import announce
from evidesk.storage.tables import Membership, Token, User
from evidesk_gateway.people.members.service import set_role, team_of


def disable(session: Session, user: User, by: User | None, new_owners: Mapping[int, int] | None) -> None:
    """Revokes every token, login and link, and makes owners of those in `new_owners`, by story.

    None means that the admin hasn't been asked yet. An empty answer is always accepted, so no team can keep
    an admin from shutting out a stolen account.
    """
    for story_id in _owned_stories(session, user):
        lock_story(session, story_id)
    teams = solely_owned_teams(session, user)
    if teams and new_owners is None and not user.disabled:
        raise ConflictError(
            f"{user.name} is the only owner of a team, and is not disabled yet. Send `new_owners` too, which "
            f"may be empty. GET /users/{user.id}/solely-owned-teams lists who can take over."
        )
    for story_id, heir_id in sorted((new_owners or {}).items()):
        heir = next((place.user for place in teams.get(story_id, []) if place.user_id == heir_id), None)
        if heir:
            set_role(session, story_id, by, heir, "owner")
        elif not (user.disabled and _owns(session, heir_id, story_id)):  # A retry of a call that did arrive.
            raise BadInputError(f"Account {heir_id} can't take over story {story_id} from {user.name}.")
    user.disabled = True
    _tell_teams(session, user)
    session.execute(delete(Token).filter_by(user_id=user.id))


def enable(session: Session, user: User) -> None:
    if user.disabled:
        # Releases up to 0.2.0 kept a disabled account's tokens.
        session.execute(delete(Token).filter_by(user_id=user.id))
        user.disabled = False
        _tell_teams(session, user)


def _tell_teams(session: Session, user: User) -> None:
    """Their pages show who is disabled, and whom a review waits for."""
    for story_id in session.scalars(
        select(Membership.story_id).filter_by(user_id=user.id, active=True)
    ).all():
        announce(session, "team", story_id=story_id)


def solely_owned_teams(session: Session, user: User) -> dict[int, list[Membership]]:
    """By story, the teammates who can sign in, where there are some and none of them is an owner."""
    teams = {}
    for story_id in _owned_stories(session, user):
        others = [
            each for each in team_of(session, story_id) if each.user_id != user.id and not each.user.disabled
        ]
        if others and not any(place.role == "owner" for place in others):
            teams[story_id] = others
    return teams


def _owned_stories(session: Session, user: User) -> list[int]:
    owned = select(Membership.story_id).filter_by(user_id=user.id, role="owner", active=True)
    return list(session.scalars(owned.order_by(Membership.story_id)))


def _owns(session: Session, user_id: int, story_id: int) -> bool:
    place = session.get(Membership, (story_id, user_id))
    return place is not None and place.active and place.role == "owner"
