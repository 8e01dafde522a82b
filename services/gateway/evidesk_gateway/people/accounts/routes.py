from fastapi import APIRouter, Request
from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError, NotFoundError
from evidesk.storage.tables import Token, User
from evidesk.storage.tables.accounts import AdminAction
from evidesk_gateway.core.callers import Admin, SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.schemas import Id, Page, Paging
from evidesk_gateway.core.tokens import issue_token, sign_in_link
from evidesk_gateway.people.accounts.admin_actions import record_admin_action
from evidesk_gateway.people.accounts.disabling import disable, enable, solely_owned_teams
from evidesk_gateway.people.accounts.passwords import hash_password
from evidesk_gateway.people.accounts.schemas import (
    Account,
    AccountChange,
    AdminActionView,
    CreatedAccount,
    CreatedToken,
    Link,
    NewAccount,
    NewToken,
    SolelyOwnedTeam,
    TokenView,
    account,
)
from evidesk_gateway.people.accounts.service import add_user, set_password
from evidesk_gateway.people.members.service import member_view

router = APIRouter(prefix="/users", tags=["accounts"])


@router.post("", status_code=201)
def create_user(body: NewAccount, gateway: Gateway, admin: Admin, idempotency: Idempotent) -> CreatedAccount:
    """For admins. The token is shown only in this answer."""
    with gateway.database.write() as session:

        def create() -> CreatedAccount:
            user = add_user(session, body.name, admin=body.admin)
            record_admin_action(session, user, admin, "account")
            return CreatedAccount.of(
                account(user), token=issue_token(session, user.id, "api", "first token")[1]
            )

        return idempotency.once(session, body.model_dump_json(), CreatedAccount, create, secret=True)


@router.get("")
def list_users(gateway: Gateway, _: Admin, window: Paging) -> Page[Account]:
    with gateway.database.read() as session:
        users = session.scalars(
            select(User).where(User.id > window.after).order_by(User.id).limit(window.limit + 1)
        )
        return window.page([account(user) for user in users], lambda user: user.id)


@router.patch("/{user_id}")
def change_user(user_id: Id, body: AccountChange, gateway: Gateway, admin: Admin) -> Account:
    """For admins. A disabled account keeps its labels and roles. Its tokens and logins end for good.

    Disabling a team's only owner gets a 409 unless `new_owners` is given.
    """
    if body.new_owners and not body.disabled:
        raise BadInputError("`new_owners` goes only with `disabled: true`.")
    heirs = None if body.new_owners is None else {each.story_id: each.user_id for each in body.new_owners}
    if len(heirs or ()) < len(body.new_owners or ()):
        raise BadInputError("`new_owners` names a story twice.")
    password_hash = hash_password(body.password) if body.password is not None else None
    with gateway.database.write() as session:
        user = _managed(session, admin, user_id)
        if user.id == admin.id and (body.admin is False or body.disabled):
            raise ConflictError("You can't disable or demote yourself. Another admin can.")
        user.admin = user.admin if body.admin is None else body.admin
        if body.disabled:
            disable(session, user, admin, heirs)
        elif body.disabled is False:
            enable(session, user)
        if password_hash:
            set_password(session, user, password_hash)
            record_admin_action(session, user, admin, "password")
        return account(user)


@router.get("/{user_id}/solely-owned-teams")
def list_solely_owned_teams(user_id: Id, gateway: Gateway, admin: Admin) -> Page[SolelyOwnedTeam]:
    """For admins. The teams that have no owner while this account is disabled."""
    with gateway.database.read() as session:
        teams = solely_owned_teams(session, _managed(session, admin, user_id))
        return Page(
            items=[
                SolelyOwnedTeam(story_id=story_id, members=[member_view(place) for place in places])
                for story_id, places in teams.items()
            ]
        )


@router.post("/{user_id}/sign-in-link", status_code=201)
def create_sign_in_link(user_id: Id, gateway: Gateway, admin: Admin, request: Request) -> Link:
    """For admins. The link works once, within a day, and replaces the account's earlier one."""
    base_url = gateway.settings.public_url or str(request.base_url)
    with gateway.database.write() as session:
        user = _managed(session, admin, user_id)
        record_admin_action(session, user, admin, "sign_in_link")
        return Link(url=sign_in_link(session, user.id, base_url))


@router.get("/{user_id}/admin-actions")
def list_admin_actions(
    user_id: Id, gateway: Gateway, caller: SignedIn, window: Paging
) -> Page[AdminActionView]:
    """Each token, sign-in link and password that someone else made for this account, oldest first."""
    with gateway.database.read() as session:
        own = select(AdminAction).filter_by(user_id=_managed(session, caller, user_id).id)
        later = own.where(AdminAction.id > window.after).order_by(AdminAction.id).limit(window.limit + 1)
        return window.page(
            [AdminActionView.of(each) for each in session.scalars(later)], lambda each: each.id
        )


@router.get("/{user_id}/tokens")
def list_tokens(user_id: Id, gateway: Gateway, caller: SignedIn) -> Page[TokenView]:
    with gateway.database.read() as session:
        tokens = select(Token).filter_by(user_id=_managed(session, caller, user_id).id, kind="api")
        return Page(items=[TokenView.of(token) for token in session.scalars(tokens.order_by(Token.id))])


@router.post("/{user_id}/tokens", status_code=201)
def create_token(
    user_id: Id, body: NewToken, gateway: Gateway, caller: SignedIn, idempotency: Idempotent
) -> CreatedToken:
    with gateway.database.write() as session:
        user = _managed(session, caller, user_id)

        def create() -> CreatedToken:
            token, secret = issue_token(session, user.id, "api", body.name)
            record_admin_action(session, user, caller, "token")
            return CreatedToken.of(token, token=secret)

        return idempotency.once(session, body.model_dump_json(), CreatedToken, create, secret=True)


@router.delete("/{user_id}/tokens/{token_id}", status_code=204)
def revoke_token(user_id: Id, token_id: Id, gateway: Gateway, caller: SignedIn) -> None:
    with gateway.database.write() as session:
        owner = _managed(session, caller, user_id)
        token = session.scalar(select(Token).filter_by(id=token_id, user_id=owner.id, kind="api"))
        if token is None:
            raise NotFoundError(f"There is no token {token_id}.")
        session.delete(token)


def _managed(session: Session, caller: User, user_id: int) -> User:
    """The caller's own account, or any account for an admin."""
    user = session.get(User, user_id) if caller.admin or caller.id == user_id else None
    if user is None:
        raise NotFoundError(f"There is no account {user_id}.")
    return user
