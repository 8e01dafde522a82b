"""Evaluations in MLflow: their figures for people, and their result files for shards with no shared disk."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow import MlflowClient
from mlflow.entities import Metric, Run
from mlflow.utils.time import get_current_time_millis

from evidesk.errors import BadInputError, UnavailableError
from evidesk.registry.connection import experiment_id, mlflow_client
from evidesk.settings import Settings
from evidesk_simulator.evaluation.report import HTML_REPORT, JSON_REPORT
from evidesk_simulator.evaluation.results import RESULTS, Result, all_results
from evidesk_simulator.evaluation.summary import Summary

EXPERIMENT = "Evidesk evaluation"
_SHARE, _SHARD = "evidesk.share", "evidesk.shard"


def log_report(settings: Settings, name: str, summaries: Sequence[Summary], folder: Path) -> None:
    now = get_current_time_millis()
    metrics = [
        Metric(re.sub(r"[^\w/-]+", "_", f"{summary.experiment.name}/{model.name}/{metric}"), value, now, 0)
        for summary in summaries
        for model in summary.models
        for metric, value in model.mean.items()
    ]
    with mlflow_client(settings) as client:
        run_id = client.create_run(experiment_id(client, EXPERIMENT), run_name=name).info.run_id
        client.log_batch(run_id, metrics)
        for report in JSON_REPORT, HTML_REPORT:
            client.log_artifact(run_id, str(folder / report))
        client.set_terminated(run_id)


class Share:
    """Result files kept in MLflow under a name. Each invocation that adds some has a run of its own."""

    def __init__(self, settings: Settings, name: str, shard: str | None, folder: Path) -> None:
        if not re.fullmatch(r"[\w.-]{1,100}", name):
            raise BadInputError("--share takes a name of letters, digits, dots, dashes and underscores.")
        self._settings, self._folder = settings, folder
        self._tags = {_SHARE: name} | ({_SHARD: shard} if shard else {})
        self._there: dict[Path, Result] = {}
        self._run_id: str | None = None

    def fetch(self) -> list[Result]:
        """The newest of each result. A shard fetches only its own earlier work."""
        with mlflow_client(self._settings) as client:
            for run in self._runs(client):
                if client.list_artifacts(run.info.run_id):
                    with TemporaryDirectory() as scratch:
                        client.download_artifacts(run.info.run_id, RESULTS, scratch)
                        self._there |= {result.trial.path: result for result in all_results(Path(scratch))}
        return list(self._there.values())

    def offer(self, result: Result) -> None:
        """An outage doesn't stop the work: `finish` tries again."""
        with suppress(UnavailableError):
            self._upload(result)

    def finish(self, results: Iterable[Result]) -> None:
        for result in results:
            self._upload(result)
        if self._run_id:
            with mlflow_client(self._settings) as client:
                client.set_terminated(self._run_id)

    def _upload(self, result: Result) -> None:
        path = result.trial.path
        if self._there.get(path) == result:
            return
        with mlflow_client(self._settings) as client:
            if self._run_id is None:
                name = f"Results of {' shard '.join(self._tags.values())}"
                run = client.create_run(experiment_id(client, EXPERIMENT), tags=self._tags, run_name=name)
                self._run_id = run.info.run_id
            client.log_artifact(self._run_id, str(self._folder / path), path.parent.as_posix())
        self._there[path] = result

    def _runs(self, client: MlflowClient) -> Iterator[Run]:
        wanted = " and ".join(f"tags.`{tag}` = '{value}'" for tag, value in self._tags.items())
        experiments, token = [experiment_id(client, EXPERIMENT)], None
        while True:
            page = client.search_runs(experiments, wanted, order_by=["start_time ASC"], page_token=token)
            yield from page
            if not (token := page.token):
                return
