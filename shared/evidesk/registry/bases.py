"""Pre-trained models in MLflow. The version with the `serving` alias is the one in use."""

from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion

from evidesk.errors import ConflictError
from evidesk.models.files import open_base
from evidesk.registry.connection import experiment_id, ignoring, mlflow_client
from evidesk.registry.downloads import base_folder
from evidesk.settings import Settings

ALIAS = "serving"
_EXPERIMENT = "Evidesk pre-training"


def register_base(
    settings: Settings, name: str, folder: Path, params: dict[str, str], metrics: dict[str, float]
) -> str:
    """Registers what pre-training wrote unless it is there, moves the alias to it, and gives its version."""
    digest = open_base(name, folder)[1].digest
    with mlflow_client(settings) as client:
        there = client.search_model_versions(f"name = '{name}'")
        version = next((each for each in there if each.tags.get("digest") == digest), None)
        version = version or _upload(client, name, folder, params | {"digest": digest}, metrics)
        client.set_registered_model_alias(name, ALIAS, version.version)
    return str(version.version)


def _upload(
    client: MlflowClient, name: str, folder: Path, params: dict[str, str], metrics: dict[str, float]
) -> ModelVersion:
    from evidesk.registry.pyfunc import Manifest, model_folder  # Services that only download skip pandas.

    run = client.create_run(experiment_id(client, _EXPERIMENT), run_name=name).info
    for key, text in params.items():
        client.log_param(run.run_id, key, text)
    for key, value in metrics.items():
        client.log_metric(run.run_id, key, value)
    with model_folder(Manifest(name), base=folder) as model:
        client.log_artifacts(run.run_id, str(model), "model")
    client.set_terminated(run.run_id)
    with ignoring("RESOURCE_ALREADY_EXISTS"):
        client.create_registered_model(name, description=f"Evidesk serves the version aliased `{ALIAS}`.")
    return client.create_model_version(name, f"{run.artifact_uri}/model", run.run_id, tags=params)


def aliased_version(client: MlflowClient, name: str) -> ModelVersion | None:
    with ignoring("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
        return client.get_model_version_by_alias(name, ALIAS)
    return None


def served_base(settings: Settings, name: str) -> Path:
    with mlflow_client(settings) as client:
        version = aliased_version(client, name)
    if version is None:
        raise ConflictError(f"{name} isn't trained yet. Run `evidesk pretrain {name} CORPUS`.")
    return base_folder(settings, str(version.source))
