"""Accounts, for the routes and for `evidesk user`."""

import unicodedata

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError, NotFoundError
from evidesk.storage.tables import LoginAttempts, Token, User
from evidesk_gateway.people.accounts.passwords import attempts_key

LONGEST_NAME = 80


def add_user(session: Session, name: str, *, admin: bool) -> User:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise BadInputError(f"A name has 1 to {LONGEST_NAME} printable characters.")
    if find_user(session, name):
        raise ConflictError(f"There is already an account named “{name}”.")
    user = User(name=name, folded_name=folded(name), admin=admin)
    session.add(user)
    session.flush()
    return user


def find_user(session: Session, name: str) -> User | None:
    return session.scalar(select(User).filter_by(folded_name=folded(name)))


def user_named(session: Session, name: str) -> User:
    user = find_user(session, name)
    if user is None:
        raise NotFoundError(f"There is no account named “{name}”.")
    return user


def set_password(session: Session, user: User, password_hash: str) -> None:
    """Signs the account out everywhere, and lifts a lock-out. Its API tokens stay."""
    user.password_hash = password_hash
    end_logins(session, user)
    session.execute(delete(LoginAttempts).filter_by(key=attempts_key("name", user.folded_name)))


def end_logins(session: Session, user: User) -> None:
    """Ends the account's logins and its sign-in link."""
    session.execute(delete(Token).where(Token.user_id == user.id, Token.kind != "api"))


def folded(name: str) -> str:
    """Names that look alike are one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
