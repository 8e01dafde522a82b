from fastapi import APIRouter, Depends, Request, Response

from evidesk.errors import ForbiddenError, NotSignedInError
from evidesk.storage.tables import User
from evidesk_gateway.core.callers import Credential, SignedIn, cookie_name, require_own_page
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.tokens import may_reset_password, spend
from evidesk_gateway.people.accounts.passwords import hash_password
from evidesk_gateway.people.accounts.schemas import Account, account
from evidesk_gateway.people.accounts.service import set_password
from evidesk_gateway.people.logins.schemas import LinkLogin, OwnAccount, PasswordChange, PasswordLogin
from evidesk_gateway.people.logins.service import check_password, start_login

router = APIRouter(tags=["signing in"])


@router.post("/login", dependencies=[Depends(require_own_page)])
def log_in(
    body: PasswordLogin | LinkLogin, gateway: Gateway, request: Request, response: Response
) -> Account:
    """For the web page: sets a cookie, given a password or the code from a sign-in link."""
    user = (
        check_password(gateway, request, body.name, body.password)
        if isinstance(body, PasswordLogin)
        else None
    )
    with gateway.database.write() as session:
        if isinstance(body, LinkLogin):
            user = spend(session, "link", body.code)
        if user is None:
            is_link = isinstance(body, LinkLogin)
            raise NotSignedInError(
                "This link has been used or has expired." if is_link else "Wrong name or password."
            )
        start_login(session, user, gateway, request, response, by_link=isinstance(body, LinkLogin))
    return account(user)


@router.post("/logout", status_code=204)
def log_out(
    gateway: Gateway, credential: Credential, _: SignedIn, request: Request, response: Response
) -> None:
    with gateway.database.write() as session:
        spend(session, "login", credential.secret)
    response.delete_cookie(cookie_name(request))


@router.get("/me")
def me(gateway: Gateway, user: SignedIn, credential: Credential) -> OwnAccount:
    return OwnAccount.of(account(user), needs_current_password=_needs_current(gateway, user, credential))


@router.put("/me/password", status_code=204)
def change_password(
    body: PasswordChange,
    gateway: Gateway,
    user: SignedIn,
    credential: Credential,
    request: Request,
    response: Response,
) -> None:
    """Ends the account's other logins."""
    needed = _needs_current(gateway, user, credential)
    if needed and not check_password(gateway, request, user.name, body.current_password):
        raise ForbiddenError("The current password is wrong.")
    password_hash = hash_password(body.password)
    with gateway.database.write() as session:
        set_password(session, session.get_one(User, user.id), password_hash)
        if credential.kind == "login":
            start_login(session, user, gateway, request, response)


def _needs_current(gateway: Gateway, user: User, credential: Credential) -> bool:
    if user.password_hash is None:
        return False
    with gateway.database.read() as session:
        return not may_reset_password(session, credential.kind, credential.secret)
