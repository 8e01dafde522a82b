"""Argon2 hashes, and the limit on guessing."""

import hashlib
import threading
from datetime import timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, TooManyRequestsError
from evidesk.storage.database import Database, upsert
from evidesk.storage.tables import LoginAttempts, utc_now

SHORTEST_PASSWORD = 10
MOST_FOR_A_NAME = 8
MOST_FOR_AN_ADDRESS = 100
_WINDOW = timedelta(minutes=5)

_hasher = PasswordHasher()
# Each hash takes 64 MB.
_few_at_once = threading.Semaphore(2)


def hash_password(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise BadInputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    with _few_at_once:
        return _hasher.hash(password)


def password_matches(password_hash: str | None, password: str) -> bool:
    with _few_at_once:
        if password_hash is None:
            _hasher.hash(password)  # Takes as long, so that timing doesn't tell which accounts exist.
            return False
        try:
            return _hasher.verify(password_hash, password)
        except VerificationError:
            return False


def attempts_key(kind: str, value: str) -> str:
    """Hashed, since people type passwords into the name field."""
    return f"{kind} {hashlib.sha256(value.encode()).hexdigest()}"


def count_attempt(database: Database, name: str, address: str) -> None:
    """Counted before the password is checked, so that parallel guesses get no extra turns."""
    now = utc_now()
    with database.write() as session:
        session.execute(delete(LoginAttempts).where(LoginAttempts.since < now - _WINDOW))
        for kind, value, most in (("address", address, MOST_FOR_AN_ADDRESS), ("name", name, MOST_FOR_A_NAME)):
            first = upsert(session, LoginAttempts).values(key=attempts_key(kind, value), count=1, since=now)
            counted = first.on_conflict_do_update(
                index_elements=["key"], set_={"count": LoginAttempts.count + 1}
            )
            count, since = session.execute(counted.returning(LoginAttempts.count, LoginAttempts.since)).one()
            if count > most:
                seconds = int((since + _WINDOW - now).total_seconds()) + 1
                raise TooManyRequestsError(
                    f"Too many wrong passwords. Try again in {seconds} seconds.", seconds
                )


def forgive_attempt(session: Session, name: str, address: str) -> None:
    by_address = update(LoginAttempts).filter_by(key=attempts_key("address", address))
    session.execute(by_address.values(count=LoginAttempts.count - 1))
    session.execute(delete(LoginAttempts).filter_by(key=attempts_key("name", name)))
