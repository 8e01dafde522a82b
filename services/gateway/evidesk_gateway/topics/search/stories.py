"""Searching stories' titles and drafts, by words."""

import threading

from cachetools import LRUCache, cached
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from evidesk.storage.full_text import Wanted
from evidesk.storage.tables import Membership, Story, User
from evidesk.storage.tables.stories import Draft
from evidesk.text.search_terms import stored_terms
from evidesk_gateway.topics.search.query import is_in
from evidesk_gateway.topics.search.schemas import Result

_terms: LRUCache[tuple[int, str], list[str]] = LRUCache(200_000, getsizeof=len)


def search_stories(session: Session, user: User, wanted: Wanted, limit: int) -> list[Result]:
    """Titles, and then the sentences of each story's present draft, newest story first."""
    own = select(Story.id, Story.title).join(Membership).filter_by(user_id=user.id, active=True)
    titles = dict(session.execute(own.where(Story.title.is_not(None)).order_by(Story.id.desc())).all())
    stories = [
        Result(kind="story", text=title, score=None, story_id=id_, story=title)
        for id_, title in titles.items()
        if title and is_in(stored_terms(title), wanted)
    ]
    present = select(func.max(Draft.id)).where(Draft.story_id.in_(titles), Draft.status == "ready")
    drafts = select(Draft).where(Draft.id.in_(present.group_by(Draft.story_id)))
    sentences: list[Result] = []
    for draft in session.scalars(drafts.order_by(Draft.story_id.desc())).all():
        place = {"story_id": draft.story_id, "story": titles[draft.story_id], "kind": "draft", "score": None}
        sentences += [
            Result.model_validate(place | {"index": index, "text": draft.sentences[index]["text"]})
            for index, terms in enumerate(_terms_of(draft))
            if is_in(terms, wanted)
        ]
        if len(sentences) >= limit:
            break
    return stories[:limit] + sentences[:limit]


@cached(_terms, key=lambda draft: (draft.id, draft.sha256), lock=threading.Lock())
def _terms_of(draft: Draft) -> list[str]:
    """A version never changes, so it is loaded again only when it has a hit."""
    return [stored_terms(sentence["text"]) for sentence in draft.sentences]
