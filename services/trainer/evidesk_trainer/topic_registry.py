"""Checkers' own model versions in MLflow. Each step looks before it creates, so a retry adds nothing."""

import re
import time
from dataclasses import dataclass

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, ViewType
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from evidesk.catalog import MODELS
from evidesk.registry.connection import experiment_id, ignoring
from evidesk.registry.parameters import parameters_source
from evidesk.registry.pyfunc import Manifest, model_folder
from evidesk.storage.tables import ModelVersion

_EXPERIMENT = "Evidesk checkers' models"
_TOPIC_TAG = "evidesk_topic"
_VERSION_TAG = "evidesk_version"
_GONE = "RESOURCE_DOES_NOT_EXIST"


@dataclass(frozen=True)
class TopicRegistry:
    client: MlflowClient
    installation: str
    topic_id: int

    def register(self, version: ModelVersion, checker: str, assessment: dict[str, float]) -> tuple[str, str]:
        """Gives the registered model's name, and MLflow's number for this version."""
        name = registered_name(checker, self.topic_id, version)
        metrics = {
            "positive_labels": version.positives,
            "negative_labels": version.negatives,
            "documents": version.documents,
            "training_seconds": round(version.training_seconds, 3),
            **assessment,
        }
        params = {"topic": str(self.topic_id), "revision": str(version.revision), "model": version.model}
        # Tags can be deleted with the topic; a deleted run keeps its parameters.
        tags = {"checker": checker, "claim": version.claim}

        run = next(iter(self._runs(version)), None) or self._new_run(version, checker, tags)
        if registered := self.client.search_model_versions(f"run_id = '{run.info.run_id}'"):
            return registered[0].name, str(registered[0].version)
        now = int(time.time() * 1000)
        self.client.log_batch(
            run.info.run_id,
            [Metric(key, value, now, version.number) for key, value in metrics.items()],
            [Param(key, value) for key, value in (params | version.fingerprint).items()],
        )
        shipped = None if MODELS[version.model].slow else parameters_source(self.client, version.fingerprint)
        manifest = Manifest(version.model, version.claim, version.fingerprint, version.base_source, shipped)
        with model_folder(manifest, version.weights) as folder:
            self.client.log_artifacts(run.info.run_id, str(folder), "model")
        self.client.set_terminated(run.info.run_id)
        with ignoring("RESOURCE_ALREADY_EXISTS"):
            self.client.create_registered_model(name, tags={_TOPIC_TAG: self._topic_key} | tags)
        shown = tags | params | {key: f"{round(value, 3):g}" for key, value in metrics.items()}
        # While it waits, MLflow logs the model's name, which has words of the claim.
        created = self.client.create_model_version(
            name, f"{run.info.artifact_uri}/model", run.info.run_id, shown, await_creation_for=0
        )
        return name, str(created.version)

    def remove(self, version: ModelVersion) -> None:
        for run in self._runs(version):
            for registered in self.client.search_model_versions(f"run_id = '{run.info.run_id}'"):
                self.client.delete_model_version(registered.name, registered.version)
            self._remove_run(run)

    def remove_all(self) -> None:
        while models := self.client.search_registered_models(f"tags.{_TOPIC_TAG} = '{self._topic_key}'"):
            for model in models:
                with ignoring(_GONE):
                    self.client.delete_registered_model(model.name)
        while runs := self._search(_TOPIC_TAG, self._topic_key):
            for run in runs:
                self._remove_run(run)

    @property
    def _topic_key(self) -> str:
        return f"{self.installation}-{self.topic_id}"

    def _version_key(self, version: ModelVersion) -> str:
        return f"{self._topic_key}-{version.member_id}-{version.number}"

    def _runs(self, version: ModelVersion) -> list[Run]:
        return self._search(_VERSION_TAG, self._version_key(version))

    def _search(self, tag: str, value: str) -> list[Run]:
        experiment = experiment_id(self.client, _EXPERIMENT)
        return list(self.client.search_runs([experiment], f"tags.{tag} = '{value}'", ViewType.ACTIVE_ONLY))

    def _new_run(self, version: ModelVersion, checker: str, tags: dict[str, str]) -> Run:
        return self.client.create_run(
            experiment_id(self.client, _EXPERIMENT),
            tags=tags | {_TOPIC_TAG: self._topic_key, _VERSION_TAG: self._version_key(version)},
            run_name=f"{checker}, topic {self.topic_id}, version {version.number}",
        )

    def _remove_run(self, run: Run) -> None:
        """Deleting a run removes no files."""
        files = get_artifact_repository(run.info.artifact_uri, tracking_uri=self.client.tracking_uri)
        files.delete_artifacts()
        with ignoring(_GONE):
            self.client.delete_tag(run.info.run_id, "claim")
        self.client.delete_run(run.info.run_id)


def registered_name(checker: str, topic_id: int, version: ModelVersion) -> str:
    """Has only characters that MLflow accepts and that a `models:/` URI can carry."""
    claim, checker = _plain(version.claim.replace("%", " percent"))[:70].strip(), _plain(checker)
    return f"Topic {topic_id} {claim} - {checker} (member {version.member_id}) - {version.model}"


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[^\w.,-]", " ", text).split())
