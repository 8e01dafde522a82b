from fastapi import APIRouter
from sqlalchemy import select

from evidesk.catalog import DEFAULT_MODEL
from evidesk.samples import topic_texts
from evidesk.sources import Citation, NewSource
from evidesk.storage.tables import Member, Role
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.history import record
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.locks import locked_topic
from evidesk_gateway.core.roles import on_topic
from evidesk_gateway.core.schemas import Id, Page, Paging
from evidesk_gateway.core.wordings import seen_wording
from evidesk_gateway.sources.documents.adding import add_sources
from evidesk_gateway.topics import service
from evidesk_gateway.topics.assignments import assign
from evidesk_gateway.topics.schemas import AssignmentChange, NewTopic, OwnChange, TopicChange, TopicView

router = APIRouter(tags=["topics"])


@router.post("/topics", status_code=201)
def create_topic(body: NewTopic, gateway: Gateway, user: SignedIn, idempotency: Idempotent) -> TopicView:
    with gateway.database.write() as session:

        def create() -> TopicView:
            model = DEFAULT_MODEL if body.model is None else body.model
            member = service.create_topic(session, user, body.claim, model)
            service.change_details(session, member, body.details())
            return service.topic_view(session, member)

        asked = body.model_dump_json(include={"claim", "model", *body.details()})
        return idempotency.once(session, asked, TopicView, create)


@router.post("/sample-topic", status_code=201)
def create_sample_topic(gateway: Gateway, user: SignedIn, idempotency: Idempotent) -> TopicView:
    """A small fictional topic to try things on."""
    claim, texts = topic_texts()
    sources = [NewSource(None, text.encode(), "text", Citation(title)) for title, text in texts]
    with gateway.database.write() as session:

        def create() -> TopicView:
            member = service.create_topic(session, user, claim, DEFAULT_MODEL)
            add_sources(session, member.topic.story_id, user, sources)
            return service.topic_view(session, member)

        return idempotency.once(session, "", TopicView, create)


@router.get("/topics")
def list_topics(gateway: Gateway, user: SignedIn, window: Paging) -> Page[TopicView]:
    own = select(Member).where(Member.user_id == user.id, Member.active, Member.topic_id > window.after)
    with gateway.database.read() as session:
        members = session.scalars(own.order_by(Member.topic_id).limit(window.limit + 1)).all()
        return window.page(service.topic_views(session, members), lambda topic: topic.id)


@router.get("/topics/{topic_id}")
def get_topic(topic_id: Id, gateway: Gateway, user: SignedIn) -> TopicView:
    with gateway.database.read() as session:
        return service.topic_view(session, membership(session, user, topic_id))


@router.patch("/topics/{topic_id}")
def change_topic(topic_id: Id, body: TopicChange, gateway: Gateway, user: SignedIn) -> TopicView:
    """For owners. A new claim or model keeps the labels. After a rewording they are `outdated`."""
    with gateway.database.write() as session:
        member = locked_topic(session, user, topic_id, "owner")
        topic = member.topic
        service.change_details(session, member, body.details())
        service.change_topic(
            session, member, body.claim or topic.claim, topic.model if body.model is None else body.model
        )
        return service.topic_view(session, member)


@router.patch("/topics/{topic_id}/assignment", dependencies=[on_topic("editor")])
def assign_topic(topic_id: Id, body: AssignmentChange, gateway: Gateway, user: SignedIn) -> TopicView:
    """Says who is to check and review it, and by when. That gives and takes no rights."""
    with gateway.database.write() as session:
        member = locked_topic(session, user, topic_id, "editor")
        before = service.topic_view(session, member).assignment
        assign(session, member.topic.story_id, member.topic, body)
        view = service.topic_view(session, member)
        if before and view.assignment and view.assignment != before:
            record(
                session, topic_id, user.id, "assignment", before.model_dump(), view.assignment.model_dump()
            )
        return view


@router.patch("/topics/{topic_id}/me")
def change_own_part(topic_id: Id, body: OwnChange, gateway: Gateway, user: SignedIn) -> TopicView:
    """The caller's own conclusion, and how many suggestions they want."""
    with gateway.database.write() as session:
        role: Role = "viewer" if body.conclusion is None else "editor"
        member = membership(session, user, topic_id, role, lock=True)
        if body.suggestion_level is not None:
            member.suggestion_level = body.suggestion_level
        if body.conclusion is not None:
            wording = seen_wording(session, member.topic, body.wording)
            service.write_conclusion(session, member, body.conclusion, body.seen_conclusion, wording)
        return service.topic_view(session, member)


@router.delete("/topics/{topic_id}", status_code=204)
def delete_topic(topic_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """For owners. Erases its documents, history, editions, labels and model versions, in MLflow too."""
    with gateway.database.write() as session:
        service.delete_topic(session, locked_topic(session, user, topic_id, "owner").topic)
