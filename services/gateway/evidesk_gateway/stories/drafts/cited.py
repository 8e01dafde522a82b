"""The sources that a draft cites and the pile lacks, and adding those that are links."""

from fastapi import APIRouter
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError
from evidesk.sources import Citation, NewSource
from evidesk.stories.citing import cited_name, cited_sources, cites_something, is_same_again
from evidesk.stories.findings import current_draft
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.roles import on_story
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.sources.documents.adding import add_sources
from evidesk_gateway.sources.documents.schemas import Added
from evidesk_gateway.stories.drafts.schemas import Links, MissingSource

router = APIRouter()


@router.get("/missing-sources")
def list_missing_sources(story_id: Id, gateway: Gateway, user: SignedIn) -> Page[MissingSource]:
    """What the draft's annotations cite, and no source in the pile answers to."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        return Page(items=missing_sources(session, story_id))


@router.post("/links", status_code=202, dependencies=[on_story("editor")])
def add_draft_links(story_id: Id, body: Links, gateway: Gateway, user: SignedIn) -> Page[Added]:
    """Adds the draft's links as sources. Nothing is fetched until a checker has named it here."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)
        draft = current_draft(session, story_id)
        sentences = draft.sentences if draft else []
        cited = {each["url"] for sentence in sentences for each in sentence.get("annotations", ())}
        if unknown := [url for url in body.urls if url not in cited]:
            raise BadInputError(f"The draft has no link to {unknown[0]}. It may have been revised.")
        links = [NewSource(citation=Citation(url=url)) for url in body.urls]
        return Page(items=add_sources(session, story_id, user, links))


def missing_sources(session: Session, story_id: int) -> list[MissingSource]:
    draft = current_draft(session, story_id)
    sentences = draft.sentences if draft else []
    missing: dict[str, MissingSource] = {}
    for index, ties in enumerate(cited_sources(session, story_id, sentences)):
        for each, tie in zip(sentences[index].get("annotations", ()), ties, strict=True):
            if tie.source_id is None and cites_something(each) and not is_same_again(each):
                first = MissingSource(text=each["text"], url=each["url"], sentences=[])
                places = missing.setdefault(cited_name(each), first).sentences
                places += [index] if index not in places[-1:] else []
    return list(missing.values())
