from datetime import datetime
from typing import Literal

from pydantic import Field

from evidesk_gateway.core.schemas import View


class ModelChoice(View):
    name: str
    summary: str
    learns_from: Literal["labels", "finished documents", "nothing"]
    unavailable: str | None = Field(description="Why it can't be chosen yet.")


class ModelState(View):
    model: str
    version: int
    revision: int
    trained_revision: int
    state: Literal["ready", "queued", "training", "failed"]
    error: str | None
    notice: str | None = Field(description="What a queued training is waiting for, if not its turn.")
    fingerprint: dict[str, str] = Field(
        description="The base, vectors and encoder that the version rests on."
    )


class Version(View):
    version: int
    model: str
    revision: int
    documents: int
    positives: int
    negatives: int
    training_seconds: float
    created_at: datetime
    fingerprint: dict[str, str]
    finished_document_id: int | None = Field(description="Set if finishing this document made the version.")
    registration: Literal["none", "owed", "done"]
    mlflow_uri: str | None = Field(description="For `mlflow.pyfunc.load_model`. Admins only.")
    mlflow_url: str | None = Field(description="Its page in the MLflow UI. Admins only.")


class Corrections(View):
    """How the version that had not yet seen a document did on it."""

    document_id: int
    title: str
    model: str | None = Field(description="Null for a document that release 0.1.0 assessed.")
    version: int
    right: int
    wrong: int
    missed: int
    corrections: int
    precision: float
    recall: float
    f1: float
