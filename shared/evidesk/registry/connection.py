"""An MLflow client that gives up quickly, and tells an outage from a fault."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import requests
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from evidesk.errors import UnavailableError
from evidesk.settings import Settings

_CLIENT_DEFAULTS = {
    # Its own retries take minutes, and a retried POST can create a thing twice. Jobs do the retrying.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "60",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}


@contextmanager
def mlflow_client(settings: Settings) -> Iterator[MlflowClient]:
    if settings.mlflow_url is None:
        raise UnavailableError("No MLflow server is known: start `evidesk up`, or set EVIDESK_MLFLOW_URL.")
    for name, value in _CLIENT_DEFAULTS.items():
        os.environ.setdefault(name, value)
    try:
        yield MlflowClient(settings.mlflow_url, settings.mlflow_url)
    except requests.RequestException as error:
        raise UnavailableError("MLflow did not answer.") from error
    except MlflowException as error:
        status = error.get_http_status_code()
        if status in (401, 403):
            raise UnavailableError("MLflow refused the login or the host name.") from error
        if status >= 500 or status == 429:
            raise UnavailableError("MLflow did not answer.") from error
        raise


@contextmanager
def ignoring(*error_codes: str) -> Iterator[None]:
    try:
        yield
    except MlflowException as error:
        if error.error_code not in error_codes:
            raise


def experiment_id(client: MlflowClient, name: str) -> str:
    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        with ignoring("RESOURCE_ALREADY_EXISTS"):
            return client.create_experiment(name)
        return experiment_id(client, name)
    if experiment.lifecycle_stage == "deleted":
        client.restore_experiment(experiment.experiment_id)
    return str(experiment.experiment_id)
