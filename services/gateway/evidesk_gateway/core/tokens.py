"""API tokens, logins and sign-in links. All three are random secrets, stored only as hashes."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import and_, bindparam, delete, or_, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.storage.tables import Token, TokenKind, User, utc_now

LOGIN_LIFETIME = timedelta(days=30)
_LIFETIMES: dict[TokenKind, timedelta] = {"login": LOGIN_LIFETIME, "link": timedelta(days=1)}
BY_LINK = "by link"
"""The name of a login that a sign-in link started."""
_RESET_WINDOW = timedelta(hours=1)

# Built once: every request runs this, and building a statement takes longer than running it.
_UNEXPIRED = or_(Token.expires_at.is_(None), Token.expires_at > bindparam("now"))
_IS_VALID = and_(Token.sha256 == bindparam("hash"), Token.kind == bindparam("of_kind"), _UNEXPIRED)
_HOLDER = select(User).join(Token).where(_IS_VALID, ~User.disabled)
_VALID_HASHES = (
    select(Token.sha256)
    .join(User)
    .where(User.id.in_(bindparam("users", expanding=True)), ~User.disabled, _UNEXPIRED)
)


def issue_token(session: Session, user_id: int, kind: TokenKind, name: str = "") -> tuple[Token, str]:
    if (user := session.get_one(User, user_id)).disabled:
        raise ConflictError(f"The account “{user.name}” is disabled. Enable it first.")
    secret = f"evd_{secrets.token_urlsafe(32)}"
    expires_at = utc_now() + _LIFETIMES[kind] if kind in _LIFETIMES else None
    session.execute(delete(Token).where(Token.user_id == user_id, Token.expires_at < utc_now()))
    token = Token(user_id=user_id, kind=kind, name=name, sha256=token_hash(secret), expires_at=expires_at)
    session.add(token)
    session.flush()
    return token, secret


def sign_in_link(session: Session, user_id: int, base_url: str) -> str:
    """Replaces the account's earlier link. A fragment reaches no server log and no link preview."""
    session.execute(delete(Token).filter_by(user_id=user_id, kind="link"))
    return f"{base_url.rstrip('/')}/#/sign-in/{issue_token(session, user_id, 'link')[1]}"


def holder_of(session: Session, kind: TokenKind, secret: str) -> User | None:
    return session.scalar(_HOLDER, _presented(kind, secret))


def valid_hashes(session: Session, user_ids: Collection[int]) -> set[str]:
    """The hashes of these accounts' tokens and logins that work now."""
    return set(session.connection().scalars(_VALID_HASHES, {"users": list(user_ids), "now": utc_now()}))


def may_reset_password(session: Session, kind: TokenKind, secret: str) -> bool:
    """Whether a sign-in link started this login just now. That is the way back from a forgotten password."""
    fresh = select(Token.id).where(
        _IS_VALID, Token.name == BY_LINK, Token.created_at > utc_now() - _RESET_WINDOW
    )
    return kind == "login" and session.scalar(fresh, _presented(kind, secret)) is not None


def spend(session: Session, kind: TokenKind, secret: str) -> User | None:
    """Ends a login or uses up a link. Of two requests at once, only one gets the account."""
    spent = (
        delete(Token).where(_IS_VALID).returning(Token.user_id).execution_options(synchronize_session=False)
    )
    user_id = session.scalar(spent, _presented(kind, secret))
    return session.scalar(select(User).where(User.id == user_id, ~User.disabled))


def _presented(kind: TokenKind, secret: str) -> dict[str, object]:
    return {"hash": token_hash(secret), "of_kind": kind, "now": utc_now()}


def token_hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
