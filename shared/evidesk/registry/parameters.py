"""The default model's parameters in MLflow, so that a version outlives the release that shipped them."""

from mlflow import MlflowClient

from evidesk.models.scout.parameters import SHIPPED, digest
from evidesk.registry.connection import experiment_id
from evidesk.registry.downloads import BASE_IN_MODEL

_EXPERIMENT = "Evidesk parameters"


def parameters_source(client: MlflowClient, fingerprint: dict[str, str]) -> str | None:
    """Where MLflow has the parameters that a version rests on. The installed ones are uploaded once."""
    wanted, experiment = fingerprint.get("base", "").partition("@")[2], experiment_id(client, _EXPERIMENT)
    # A run that was cut off while it uploaded is never finished.
    complete = f"tags.digest = '{wanted}' and attributes.status = 'FINISHED'"
    if not (runs := list(client.search_runs([experiment], complete, max_results=1))):
        if wanted != digest(SHIPPED):
            return None
        runs = [client.create_run(experiment, tags={"digest": wanted}, run_name=wanted)]
        client.log_artifacts(runs[0].info.run_id, str(SHIPPED), f"model/{BASE_IN_MODEL}")
        client.set_terminated(runs[0].info.run_id)
    return f"{runs[0].info.artifact_uri}/model"
