import time
from urllib.parse import quote

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.corrections import assessments
from evidesk.jobs.owed import Kind
from evidesk.revisions import raise_revision, served_version
from evidesk.storage.tables import Document, Job, Member, ModelVersion
from evidesk_gateway.access import membership
from evidesk_gateway.accounts.callers import SignedIn
from evidesk_gateway.context import Gateway
from evidesk_gateway.documents.service import shown_title
from evidesk_gateway.schemas import Id, Page
from evidesk_gateway.suggestions.schemas import Corrections, ModelState, Version

router = APIRouter(prefix="/topics/{topic_id}", tags=["models"])


@router.get("/model")
def get_model(topic_id: Id, gateway: Gateway, user: SignedIn) -> ModelState:
    """The caller's own model. It is up to date when `state` is `ready`."""
    with gateway.database.read() as session:
        return _model_state(session, membership(session, user, topic_id))


@router.post("/model/retry", status_code=202)
def retry_training(topic_id: Id, gateway: Gateway, user: SignedIn) -> ModelState:
    """Gives a training that failed fresh tries."""
    with gateway.database.write() as session:
        member = membership(session, user, topic_id, "editor", lock=True)
        raise_revision(session, member, "other")
        return _model_state(session, member)


@router.get("/model/versions")
def list_versions(topic_id: Id, gateway: Gateway, user: SignedIn) -> Page[Version]:
    """The caller's versions that are still kept, newest first."""
    mlflow = gateway.settings.mlflow_ui_url or gateway.settings.mlflow_url
    with gateway.database.read() as session:
        own = select(ModelVersion).filter_by(member_id=membership(session, user, topic_id).id, pruned=False)
        versions = session.scalars(own.order_by(ModelVersion.number.desc())).all()
    return Page(items=[_version(version, mlflow if user.admin else None) for version in versions])


@router.get("/corrections")
def list_corrections(topic_id: Id, gateway: Gateway, user: SignedIn) -> Page[Corrections]:
    """One item for each document that the caller has finished, in that order."""
    with gateway.database.read() as session:
        assessed = assessments(session, membership(session, user, topic_id).id)
        titles = {
            row.id: shown_title(row) for row in session.scalars(select(Document).filter_by(topic_id=topic_id))
        }
    return Page(items=[Corrections.of(item, title=titles.get(item.document_id, "")) for item in assessed])


def _model_state(session: Session, member: Member) -> ModelState:
    version = session.get(ModelVersion, (member.id, served_version(member)))
    state, error = "ready", None
    if member.trained_revision < member.revision:
        job = session.get(Job, (Kind.TRAIN, member.id))
        state = "training" if job and job.lease_until > time.time() else "queued"
        if job and job.failed:
            state, error = "failed", job.error
    return ModelState.of(
        member,
        model=member.topic.model,
        version=served_version(member),
        state=state,
        error=error,
        fingerprint=version.fingerprint if version else {},
    )


def _version(version: ModelVersion, mlflow: str | None) -> Version:
    name, number, uri, url = version.mlflow_name, version.mlflow_version, None, None
    if mlflow and name:
        uri, url = (
            f"models:/{name}/{number}",
            f"{mlflow.rstrip('/')}/#/models/{quote(name, safe='')}/versions/{number}",
        )
    return Version.of(version, version=version.number, mlflow_uri=uri, mlflow_url=url)
