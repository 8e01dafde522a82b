"""Who is making this request."""

import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from evidesk.errors import ForbiddenError, NotSignedInError
from evidesk.jobs.turns import set_asker
from evidesk.storage.tables import TokenKind, User
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.tokens import holder_of

_COOKIE = "evidesk_login"
CSRF_HEADER = "X-Requested-With"


@dataclass(frozen=True)
class Presented:
    kind: TokenKind
    secret: str


def cookie_name(request: Request) -> str:
    """Names the port. A host's ports share cookies, so two instances would otherwise sign each other out."""
    port = re.search(r":([0-9]{1,5})$", request.headers.get("Host", ""))
    return f"{_COOKIE}_{port[1]}" if port else _COOKIE


def login_secret(request: Request) -> str | None:
    return request.cookies.get(cookie_name(request))


def require_own_page(request: Request) -> None:
    """Another site can't add a header without a CORS preflight, which the gateway never grants."""
    cross_site = request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
    if cross_site or CSRF_HEADER not in request.headers:
        raise ForbiddenError(f"A login's requests must come from Evidesk's own page, with {CSRF_HEADER}.")


async def _presented(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> Presented:
    if bearer:
        return Presented("api", bearer.credentials)
    secret = login_secret(request)
    if secret is None:
        raise NotSignedInError("Sign in, or send `Authorization: Bearer TOKEN`.")
    if request.method not in ("GET", "HEAD"):
        require_own_page(request)
    return Presented("login", secret)


Credential = Annotated[Presented, Depends(_presented)]


def _signed_in(gateway: Gateway, credential: Credential) -> User:
    with gateway.database.lookup() as session:
        user = holder_of(session, credential.kind, credential.secret)
    if user is None:
        is_token = credential.kind == "api"
        raise NotSignedInError(
            "This token is wrong or revoked." if is_token else "The login has ended. Sign in again."
        )
    set_asker(user.id)
    return user


SignedIn = Annotated[User, Depends(_signed_in)]


async def _admin(user: SignedIn) -> User:
    if not user.admin:
        raise ForbiddenError("Only an admin can do this.")
    return user


Admin = Annotated[User, Depends(_admin)]
