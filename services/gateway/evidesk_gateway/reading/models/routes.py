from fastapi import APIRouter
from sqlalchemy import select

from evidesk.catalog import MODELS
from evidesk.learning.assessments import assessments
from evidesk.learning.encoding import enqueue_topic
from evidesk.learning.revisions import hurry_training, relearn_failed
from evidesk.storage.tables import Document, ModelVersion
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.reading.models.schemas import Corrections, ModelChoice, ModelState, Version
from evidesk_gateway.reading.models.service import model_state, version_view, why_unavailable
from evidesk_gateway.sources.documents.service import shown_title

router = APIRouter(tags=["models"])


@router.get("/models")
def list_models(gateway: Gateway, _: SignedIn) -> Page[ModelChoice]:
    with gateway.database.read() as session:
        return Page(
            items=[
                ModelChoice.of(info, unavailable=why_unavailable(session, name))
                for name, info in MODELS.items()
            ]
        )


@router.get("/topics/{topic_id}/model")
def get_model(topic_id: Id, gateway: Gateway, user: SignedIn) -> ModelState:
    """The caller's own model. It is up to date when `state` is `ready`. Asking hurries the trainer."""
    with gateway.database.read() as session:
        member = membership(session, user, topic_id)
        state = model_state(session, member)
    hurry_training(gateway.database, member)
    return state


@router.post("/topics/{topic_id}/model/retry", status_code=202)
def retry_training(topic_id: Id, gateway: Gateway, user: SignedIn) -> ModelState:
    """Gives a training that failed, and any encoding that did, fresh tries."""
    with gateway.database.write() as session:
        member = membership(session, user, topic_id, "editor")
        relearn_failed(session, Document.topic_id == topic_id, also=member.id)
        enqueue_topic(session, member.topic)
        return model_state(session, member)


@router.get("/topics/{topic_id}/model/versions")
def list_versions(topic_id: Id, gateway: Gateway, user: SignedIn) -> Page[Version]:
    """The caller's versions that are still kept, newest first."""
    mlflow = gateway.settings.mlflow_ui_url or gateway.settings.mlflow_url
    with gateway.database.read() as session:
        member = membership(session, user, topic_id)
        own = select(ModelVersion).filter_by(member_id=member.id, pruned=False)
        versions = session.scalars(own.order_by(ModelVersion.number.desc())).all()
    hurry_training(gateway.database, member)
    return Page(items=[version_view(version, mlflow if user.admin else None) for version in versions])


@router.get("/topics/{topic_id}/corrections")
def list_corrections(topic_id: Id, gateway: Gateway, user: SignedIn) -> Page[Corrections]:
    """One item for each document that the caller has finished, in that order."""
    with gateway.database.read() as session:
        assessed = assessments(session, membership(session, user, topic_id).id)
        titles = {
            row.id: shown_title(row.source)
            for row in session.scalars(select(Document).filter_by(topic_id=topic_id))
        }
    return Page(items=[Corrections.of(item, title=titles.get(item.document_id, "")) for item in assessed])
