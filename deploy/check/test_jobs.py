"""The Job templates' own commands, on tiny inputs, beside the trial overlay's services."""

import shutil

import pytest

from tests.deploy.manifests import of_kind
from tests.deploy.trial import fresh_suggestions, running_trial
from tests.support import corpora
from tests.support.stack import eventually
from tests.support.tiny_models import CLAIM, EVIDENCE, OTHER, tiny_bert, tiny_glove


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    with running_trial(tmp_path_factory.mktemp("trial"), replicas=1) as running:
        running.secrets["simulate"] = {"EVIDESK_TOKEN": running.new_admin("admin")}
        yield running


@pytest.fixture(scope="module", autouse=True)
def _inputs(trial, tmp_path_factory):
    def place(setting):
        return trial.claim("work") / trial.config["jobs"][setting].removeprefix("/work/")

    folder = tmp_path_factory.mktemp("inputs")
    tiny_glove(folder).rename(place("PRETRAINING_GLOVE"))
    for setting, corpus in ("PRETRAINING_CORPUS", corpora.ibm_2018), ("EVALUATION_CORPUS", corpora.ibm_2015):
        shutil.make_archive(place(setting).with_suffix(""), "zip", corpus(folder / setting))


@pytest.mark.parametrize(("job", "model"), [("pretrain-bilstm", "bilstm-pre"), ("pretrain-bert", "bert")])
def test_a_pretrained_model_reaches_the_predictor_through_mlflow(trial, tmp_path, job, model):
    in_place_of_a_download = [f"--start-from={tiny_bert(tmp_path)}"] if model == "bert" else []
    trial.start(job, *in_place_of_a_download).await_success()

    with trial.client(trial.secrets["simulate"]["EVIDESK_TOKEN"]) as api:

        def create_topic():
            answer = api.post("/topics", json={"claim": CLAIM, "model": model})
            return answer.is_success and answer.json()["id"]

        topic = eventually(create_topic, every=1)
        added = api.post(f"/topics/{topic}/documents", json={"sentences": [EVIDENCE[0], OTHER[0]]})
        suggestions = fresh_suggestions(api, added.json()["items"][0]["id"])
    assert (suggestions["model"], suggestions["scored"]) == (model, True)


def test_the_report_merges_every_shard(trial):
    shards = of_kind(trial.objects, "CronJob")["evaluate"]["spec"]["jobTemplate"]["spec"]["completions"]
    assert f"--shard=$(SHARD)/{shards}" in trial.templates["evaluate"]["spec"]["containers"][0]["args"]
    pods = [trial.start("evaluate", "--model=adaptive", index=index) for index in range(shards)]
    for pod in pods:
        pod.await_success()
    report = trial.start("evaluate-report")
    report.await_success()

    def results(pod):
        return [path.relative_to(pod.scratch) for path in pod.scratch.glob("evaluation/results/**/*.json")]

    assert sum(bool(results(pod)) for pod in pods) > 1
    assert sorted(results(report)) == sorted(path for pod in pods for path in results(pod))


def test_a_simulation_logs_to_mlflow(trial):
    simulation = trial.start("simulate", "--checkers=2", "--duration=5", "--reading-time=0.5")
    simulation.await_success()
    assert f"In MLflow:\n  {trial.config['evidesk']['EVIDESK_MLFLOW_UI_URL']}" in simulation.log
