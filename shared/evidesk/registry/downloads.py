"""Local copies of pre-trained bases."""

import hashlib
import tempfile
from contextlib import suppress
from pathlib import Path

from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from evidesk.errors import ConflictError
from evidesk.registry.connection import mlflow_client
from evidesk.settings import Settings

# Where `model_folder` and MLflow between them put a base.
BASE_IN_MODEL = "data/version/base"


def cached_folder(settings: Settings, source: str) -> Path:
    return settings.data_dir / "bases" / hashlib.sha256(source.encode()).hexdigest()[:16]


def base_folder(settings: Settings, source: str) -> Path:
    """Downloads a registered version's base once. A source's files never change."""
    folder = cached_folder(settings, source)
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with mlflow_client(settings), tempfile.TemporaryDirectory(dir=folder.parent) as draft:
        files = get_artifact_repository(source, tracking_uri=settings.mlflow_url)
        if not files.list_artifacts(BASE_IN_MODEL):
            raise ConflictError(f"MLflow has no pre-trained model at {source}. Run `evidesk pretrain` again.")
        downloaded = Path(files.download_artifacts(BASE_IN_MODEL, draft))
        with suppress(OSError):  # Another process got there first.
            downloaded.rename(folder)
    return folder
