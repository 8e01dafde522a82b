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
    address = _address(request, gateway.settings.proxies)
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


def _address(request: Request, proxies: int) -> str:
    """Each proxy adds an address at the end of the header. What stands before those, anyone can write."""
    forwarded = ",".join(request.headers.getlist("X-Forwarded-For")).replace(",", " ").split()
    if 0 < proxies <= len(forwarded):
        return forwarded[-proxies]
    return request.client.host if request.client else ""


def _is_https(request: Request, public_url: str | None) -> bool:
    """A browser's `Origin` says so even where a proxy has ended TLS."""
    addresses = (public_url, request.headers.get("Origin"), request.base_url)
    return any(str(each).startswith("https:") for each in addresses)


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
        secure=_is_https(request, gateway.settings.public_url),
    )
