"""The sources that a writer hands in. What they are told never depends on what the pile holds."""

from collections.abc import Sequence

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.sources import NewSource
from evidesk.storage.database import upsert
from evidesk.storage.tables import Source, User, utc_now
from evidesk.storage.tables.queries import Supplied
from evidesk_gateway.core.access import story_or_writer_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.sources.documents.adding import add_sources
from evidesk_gateway.sources.documents.schemas import Added
from evidesk_gateway.stories.schemas import SuppliedSource

router = APIRouter()


@router.get("/stories/{story_id}/supplied")
def list_supplied_sources(story_id: Id, gateway: Gateway, user: SignedIn) -> Page[SuppliedSource]:
    """What the caller has handed in as the story's writer."""
    own = select(Supplied).join(Source).where(Source.story_id == story_id, Supplied.user_id == user.id)
    with gateway.database.read() as session:
        story_or_writer_access(session, user, story_id)
        return Page(items=[SuppliedSource.of(each) for each in session.scalars(own.order_by(Supplied.id))])


def supply(session: Session, story_id: int, user: User, new: Sequence[NewSource]) -> list[Added]:
    """Adds a writer's sources. The ids in the answer are those of `/supplied`, and no source's."""
    answers = []
    for given, added in zip(new, add_sources(session, story_id, user, new), strict=True):
        title = given.citation.title or given.name or given.citation.url or "Pasted text"
        row = upsert(session, Supplied).values(source_id=added.id, user_id=user.id, at=utc_now(), title=title)
        row = row.on_conflict_do_update(index_elements=["source_id", "user_id"], set_={"title": title})
        id_ = session.scalars(row.returning(Supplied.id)).one()
        status = "failed" if given.error else "processing"
        fields = {"id": id_, "title": title, "status": status, "error": given.error, "duplicate": False}
        answers.append(Added.model_validate(fields))
    return answers
