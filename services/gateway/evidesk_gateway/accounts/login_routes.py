from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy.orm import Session

from evidesk.errors import ForbiddenError, NotSignedInError
from evidesk.storage.tables import User
from evidesk_gateway.accounts.callers import COOKIE, Credential, SignedIn, require_own_page
from evidesk_gateway.accounts.passwords import count_attempt, forgive_attempt, hash_password, password_matches
from evidesk_gateway.accounts.schemas import Account, LinkLogin, PasswordChange, PasswordLogin, account
from evidesk_gateway.accounts.tokens import LOGIN_LIFETIME, issue_token, spend
from evidesk_gateway.accounts.users import find_user, folded, set_password
from evidesk_gateway.context import Context, Gateway

router = APIRouter(tags=["signing in"])


@router.post("/login", dependencies=[Depends(require_own_page)])
def log_in(
    body: PasswordLogin | LinkLogin, gateway: Gateway, request: Request, response: Response
) -> Account:
    """For the web page: sets a cookie, given a password or the code from a sign-in link."""
    user = (
        _check_password(gateway, request, body.name, body.password)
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
        _start_login(session, user, gateway, request, response)
    return account(user)


@router.post("/logout", status_code=204)
def log_out(gateway: Gateway, credential: Credential, _: SignedIn, response: Response) -> None:
    with gateway.database.write() as session:
        spend(session, "login", credential.secret)
    response.delete_cookie(COOKIE)


@router.get("/me")
async def me(user: SignedIn) -> Account:
    return account(user)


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
    if user.password_hash and not _check_password(gateway, request, user.name, body.current_password):
        raise ForbiddenError("The current password is wrong.")
    password_hash = hash_password(body.password)
    with gateway.database.write() as session:
        set_password(session, session.get_one(User, user.id), password_hash)
        if credential.kind == "login":
            _start_login(session, user, gateway, request, response)


def _check_password(gateway: Context, request: Request, name: str, password: str) -> User | None:
    address = request.client.host if request.client else ""
    count_attempt(gateway.database, folded(name), address)
    with gateway.database.read() as session:
        user = find_user(session, name)
    if not password_matches(user.password_hash if user and not user.disabled else None, password):
        return None
    with gateway.database.write() as session:
        forgive_attempt(session, folded(name), address)
    return user


def _start_login(
    session: Session, user: User, gateway: Context, request: Request, response: Response
) -> None:
    response.set_cookie(
        COOKIE,
        issue_token(session, user.id, "login")[1],
        max_age=int(LOGIN_LIFETIME.total_seconds()),
        httponly=True,
        samesite="strict",
        secure=(gateway.settings.public_url or str(request.base_url)).startswith("https:"),
    )
