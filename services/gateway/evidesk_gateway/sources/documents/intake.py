"""What the routes that add sources share, for a topic and for a story."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from evidesk.sources import NewSource
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.idempotency import Idempotency
from evidesk_gateway.core.schemas import Page
from evidesk_gateway.sources.documents.schemas import Added
from evidesk_gateway.sources.documents.uploads import FORM_BODY, JSON_BODY, read_sources, request_digest

BODY = {"requestBody": {"required": True, "content": JSON_BODY | FORM_BODY}}


class Intake:
    """A request's sources. They are hashed here, before the transaction that stores them."""

    def __init__(self, sources: list[NewSource]) -> None:
        self._sources, self._digest = sources, request_digest(sources)

    def add_once(
        self, session: Session, idempotency: Idempotency, add: Callable[[list[NewSource]], list[Added]]
    ) -> Page[Added]:
        return idempotency.once(
            session, self._digest, Page[Added], lambda: Page[Added](items=add(self._sources))
        )


def intake_after(role_check: Any) -> Any:
    """A dependency that reads the body only once the caller has passed `role_check`."""

    async def read(request: Request, user: SignedIn, _: Annotated[None, role_check]) -> list[NewSource]:
        return await read_sources(request, user.id)

    def intake(sources: Annotated[list[NewSource], Depends(read)]) -> Intake:
        return Intake(sources)

    return Depends(intake)
