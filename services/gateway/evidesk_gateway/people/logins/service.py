from fastapi import Request, Response
from sqlalchemy.orm import Session

from evidesk.errors import NotSignedInError
from evidesk.storage.tables import User
from evidesk_gateway.core.callers import cookie_name, login_secret
from evidesk_gateway.core.context import Context
from evidesk_gateway.core.tokens import BY_LINK, LOGIN_LIFETIME, issue_token, spend
from evidesk_gateway.people.accounts.passwords import count_attempt, forgive_attempt, password_matches
from evidesk_gateway.people.accounts.service import find_user, folded


def check_password(gateway: Context, request: Request, name: str, password: str) -> User | None:
    address = request.client.host if request.client else ""
    count_attempt(gateway.database, folded(name), address)
    with gateway.database.read() as session:
        user = find_user(session, name)
    if not password_matches(user.password_hash if user else None, password):
        return None
    with gateway.database.write() as session:
        forgive_attempt(session, folded(name), address)
    # Only after the password, so that a stranger learns nothing about the account.
    if user and user.disabled:
        raise NotSignedInError("This account is disabled. An admin can enable it.")
    return user


def start_login(
    session: Session,
    user: User,
    gateway: Context,
    request: Request,
    response: Response,
    *,
    by_link: bool = False,
) -> None:
    """Sets the cookie, and ends the login that this browser had before."""
    if earlier := login_secret(request):
        spend(session, "login", earlier)
    response.set_cookie(
        cookie_name(request),
        issue_token(session, user.id, "login", BY_LINK if by_link else "")[1],
        max_age=int(LOGIN_LIFETIME.total_seconds()),
        httponly=True,
        samesite="strict",
        secure=(gateway.settings.public_url or str(request.base_url)).startswith("https:"),
    )
