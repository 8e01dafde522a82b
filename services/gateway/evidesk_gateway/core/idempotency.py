"""Makes a creating call safe to send again."""

import base64
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, TypeVar

from cryptography.fernet import Fernet, InvalidToken
from fastapi import Depends, Header, Request
from pydantic import BaseModel, TypeAdapter
from sqlalchemy import ColumnElement, Select, delete, or_, select, update
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError
from evidesk.storage.database import upsert
from evidesk.storage.tables import RememberedAnswer, Source, Topic, utc_now
from evidesk_gateway.core.callers import Credential, SignedIn

Answer = TypeVar("Answer", bound=BaseModel)

_KEPT_FOR = timedelta(days=2)
_ID = TypeAdapter(int)


@dataclass(frozen=True)
class Idempotency:
    user_id: int
    key: str | None
    path: str
    credential: str
    path_ids: Mapping[str, str]

    def once(
        self,
        session: Session,
        asked: str,
        kind: type[Answer],
        create: Callable[[], Answer],
        *,
        secret: bool = False,
    ) -> Answer:
        """Calls `create` unless this key has been answered. `asked` tells one request from another.

        A `secret` answer holds a token, so it is encrypted with the caller's own token or login.
        """
        if self.key is None:
            return create()
        this = {"user_id": self.user_id, "key": self.key}
        request_hash = hashlib.sha256(f"{self.path}\n{asked}".encode()).hexdigest()
        # A concurrent request with the same key waits at this insert until the first has committed.
        claim = upsert(session, RememberedAnswer).values(**this, request_hash=request_hash, answer=b"")
        if session.scalar(claim.on_conflict_do_nothing().returning(RememberedAnswer.key)) is None:
            earlier = session.get_one(RememberedAnswer, this)
            if earlier.request_hash != request_hash:
                raise BadInputError("This Idempotency-Key was used for a different request.")
            if not earlier.answer:
                raise ConflictError(
                    "This call was already made, and something in its answer has been deleted."
                )
            return kind.model_validate_json(self._unsealed(earlier.answer) if secret else earlier.answer)

        answer = create()
        stored = answer.model_dump_json().encode()
        stored = self._cipher().encrypt(stored) if secret else stored
        session.execute(
            update(RememberedAnswer).filter_by(**this).values(answer=stored, **self._about(answer))
        )
        expired = RememberedAnswer.created_at < utc_now() - _KEPT_FOR
        session.execute(delete(RememberedAnswer).filter_by(user_id=self.user_id).where(expired))
        return answer

    def _about(self, answer: BaseModel) -> dict[str, int | None]:
        """The story and the topic that the call names, or has made."""
        made = "topic_id" if hasattr(answer, "claim") else "story_id" if hasattr(answer, "title") else ""
        ids = {made: getattr(answer, "id", None), **dict(answer), **self.path_ids}
        return {
            name: _ID.validate_python(id_) if (id_ := ids.get(name)) else None
            for name in ("story_id", "topic_id")
        }

    def _cipher(self) -> Fernet:
        return Fernet(
            base64.urlsafe_b64encode(hashlib.sha256(f"answers {self.credential}".encode()).digest())
        )

    def _unsealed(self, answer: bytes) -> bytes:
        try:
            return self._cipher().decrypt(answer)
        except InvalidToken as error:
            raise ConflictError("This call was already made, with another token or login.") from error


def erase_answers(session: Session, story_id: int, topics: Select[int]) -> None:
    """Empties the answers about any of them. Their keys stay, so that a late retry brings nothing back."""
    session.execute(update(RememberedAnswer).where(_is_about(story_id, topics)).values(answer=b""))


def erase_answers_on_source(session: Session, source: Source, documents: Sequence[int]) -> None:
    """Empties the answers that added the source or a comment on it, or a query, which may quote it."""
    about = _is_about(source.story_id, select(Topic.id).filter_by(story_id=source.story_id))
    ids = set(documents)
    for kept in session.scalars(select(RememberedAnswer).where(about)):
        # Others are empty already, or encrypted.
        answer = json.loads(kept.answer) if kept.answer.startswith(b"{") else {}
        # A topic's calls answer with documents' ids, and a story's with sources'.
        added = ids if kept.topic_id else {source.id}
        items = {each.get("id") for each in answer.get("items", ())}
        if items & added or answer.get("document_id") in ids or "as_proposed" in answer:
            kept.answer = b""


def _is_about(story_id: int, topics: Select[int]) -> ColumnElement[bool]:
    return or_(RememberedAnswer.story_id == story_id, RememberedAnswer.topic_id.in_(topics))


async def _idempotency(
    request: Request,
    user: SignedIn,
    credential: Credential,
    key: Annotated[str | None, Header(alias="Idempotency-Key", min_length=1, max_length=255)] = None,
) -> Idempotency:
    return Idempotency(user.id, key, request.url.path, credential.secret, request.path_params)


Idempotent = Annotated[Idempotency, Depends(_idempotency)]
