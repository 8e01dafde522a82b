import time
from urllib.parse import quote

from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.jobs.queue import Kind
from evidesk.learning.revisions import served_version
from evidesk.learning.served_bases import served_base_row
from evidesk.storage.tables import Job, Member, ModelVersion
from evidesk_gateway.reading.models.schemas import ModelState, Version


def why_unavailable(session: Session, model: str) -> str | None:
    try:
        served_base_row(session, model)
    except ConflictError as error:
        return str(error)
    return None


def model_state(session: Session, member: Member) -> ModelState:
    version = session.get(ModelVersion, (member.id, served_version(member)))
    if version and version.model != member.topic.model:
        version = None
    state, error, notice = "ready", None, None
    if member.trained_revision < member.revision:
        job = session.get(Job, (Kind.TRAIN, member.id))
        state = "training" if job and job.lease_until > time.time() else "queued"
        if job and job.failed:
            state, error = "failed", job.error
        elif job:
            notice = job.error
    return ModelState.of(
        member,
        model=member.topic.model,
        version=version.number if version else 0,
        state=state,
        error=error,
        notice=notice,
        fingerprint=version.fingerprint if version else {},
    )


def version_view(version: ModelVersion, mlflow: str | None) -> Version:
    name, number, uri, url = version.mlflow_name, version.mlflow_version, None, None
    if mlflow and name:
        uri, url = (
            f"models:/{name}/{number}",
            f"{mlflow.rstrip('/')}/#/models/{quote(name, safe='')}/versions/{number}",
        )
    return Version.of(version, version=version.number, mlflow_uri=uri, mlflow_url=url)
