"""The whole loop, through the real processes."""

import json
import os
import sys

import mlflow
import pandas as pd
import pytest

from evidesk.models import scout
from evidesk.models.scout.parameters import Linear
from evidesk.registry import register_base
from evidesk.settings import load_settings
from evidesk_trainer.prior.draft import drafting
from tests.support.stack import eventually
from tests.support.system import CLAIM, REPORT
from tests.support.tiny_models import run_pretrain_command, tiny_base

pytestmark = pytest.mark.slow


@pytest.fixture
def api(stack, request):
    with stack.client(stack.new_user(request.node.name[:80], admin=True)["token"]) as client:
        yield client


@pytest.fixture
def registry(stack, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", stack.addresses["mlflow_url"])
    return mlflow.MlflowClient()


def start(api, model):
    topic = api.post("/topics", json={"claim": CLAIM, "model": model}).raise_for_status().json()["id"]
    document = api.post(f"/topics/{topic}/documents", json={"text": " ".join(REPORT)}).json()["items"][0][
        "id"
    ]
    return topic, document


def fresh_scores(api, document):
    def fresh():
        answer = api.get(f"/documents/{document}/suggestions").json()
        return not answer["stale"] and [sentence["score"] for sentence in answer["sentences"]]

    return eventually(fresh)


def teach(api, topic, document):
    """Gives the version that the finish made, once it is in MLflow."""
    fresh_scores(api, document)
    api.put(f"/documents/{document}/labels/3", json={"evidence": True}).raise_for_status()
    api.post(f"/documents/{document}/finish").raise_for_status()

    def registered():
        versions = api.get(f"/topics/{topic}/model/versions").json()["items"]
        return next((version for version in versions if version["mlflow_uri"]), None)

    return eventually(registered)


@pytest.mark.parametrize("model", ["adaptive", "bilstm-direct"])
def test_read_label_retrain_register_export_delete(stack, api, registry, model):
    topic, document = start(api, model)
    before = fresh_scores(api, document)

    version = teach(api, topic, document)

    served = fresh_scores(api, document)
    assert served[3] > before[3]
    loaded = mlflow.pyfunc.load_model(version["mlflow_uri"])
    assert loaded.predict(REPORT) == pytest.approx(served, abs=1e-3)
    schema = loaded.metadata.signature
    assert (schema.inputs.required_input_names(), schema.outputs.input_names()) == (["sentence"], ["score"])
    assert REPORT[3] in api.get(f"/topics/{topic}/export").text
    name = version["mlflow_uri"].split("/")[1]
    shown = registry.get_model_version(name, "1")
    assert name.startswith(f"Topic {topic} Arrivals fell 12 percent in 2019 - test")
    assert (shown.tags["revision"], shown.tags["positive_labels"], shown.tags["negative_labels"]) == (
        "2",
        "1",
        "4",
    )
    assert {"checker", "training_seconds", "previous_f1"} <= shown.tags.keys()
    files = list((stack.data / "mlflow").glob(f"artifacts/*/{shown.run_id}/**/*.safetensors"))
    assert files

    api.delete(f"/topics/{topic}").raise_for_status()

    eventually(lambda: registry.get_run(shown.run_id).info.lifecycle_stage == "deleted")
    assert registry.search_model_versions(f"run_id = '{shown.run_id}'") == []
    assert not any(file.exists() for file in files)


def test_a_registered_version_reads_paragraphs_as_the_served_one_does(api, registry):
    topic = api.post("/topics", json={"claim": "We should limit tourism"}).json()["id"]
    text = f"{' '.join(REPORT[:3])}\n\n{' '.join(REPORT[3:])}"
    document = api.post(f"/topics/{topic}/documents", json={"text": text}).json()["items"][0]["id"]
    loaded = mlflow.pyfunc.load_model(teach(api, topic, document)["mlflow_uri"])

    served = pytest.approx(fresh_scores(api, document), rel=1e-3)
    assert loaded.predict(pd.DataFrame({"sentence": REPORT, "block": [0, 0, 0, 1, 1]})) == served
    assert loaded.predict(REPORT) != served


def test_a_registered_version_outlives_the_parameters_that_its_release_shipped(
    api, registry, tmp_path, monkeypatch
):
    topic, document = start(api, "scout")
    uri = teach(api, topic, document)["mlflow_uri"]
    served = pytest.approx(fresh_scores(api, document), abs=1e-3)
    with drafting(tmp_path / "later") as draft:
        draft.change(otherwise=Linear(bias=0, weights={"statement": -3}))
    monkeypatch.setenv("EVIDESK_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(scout, "SHIPPED", tmp_path / "later")
    monkeypatch.setattr(scout, "load", scout.load.__wrapped__)

    assert mlflow.pyfunc.load_model(uri).predict(REPORT) == served
    assert list(tmp_path.glob("bases/*/parameters.json"))


def test_moving_an_alias_changes_what_is_served(stack, api, registry, tmp_path):
    def served_by(name, version):
        table = pd.DataFrame({"sentence": REPORT, "claim": CLAIM})
        return pytest.approx(mlflow.pyfunc.load_model(f"models:/{name}/{version}").predict(table), abs=1e-3)

    settings = load_settings(stack.data)
    folders = [tiny_base("bert", tmp_path, seed) for seed in (0, 1)]
    first, second = (register_base(settings, "bert", folder, {}, {}) for folder in folders)
    assert "Registered in MLflow as version 1" in run_pretrain_command(tmp_path, stack.data).stdout
    eventually(lambda: not any(model["unavailable"] for model in api.get("/models").json()["items"]))
    _, document = start(api, "bert")
    newer, older = served_by("bert", second), served_by("bert", first)
    eventually(lambda: fresh_scores(api, document) == newer)
    assert fresh_scores(api, document) != older

    registry.set_registered_model_alias("bert", "serving", first)
    eventually(lambda: fresh_scores(api, document) == older)

    assert register_base(settings, "bert", folders[1], {}, {}) == second
    assert len(registry.search_model_versions("name = 'bert'")) == 2
    eventually(lambda: fresh_scores(api, document) == newer)

    topic, document = start(api, "bilstm-fine")
    version = teach(api, topic, document)
    loaded = mlflow.pyfunc.load_model(version["mlflow_uri"])
    assert loaded.predict(REPORT) == pytest.approx(fresh_scores(api, document), abs=1e-3)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the idle policy.")
def test_slow_work_gives_way_to_requests(stack):
    def is_batch_work(name):
        return os.sched_getscheduler(stack.child(name).pid) == os.SCHED_BATCH

    eventually(lambda: all(map(is_batch_work, ("registry", "mlflow"))))
    assert not any(map(is_batch_work, ("gateway", "predictor", "train", "ingest")))


def test_commands_work_beside_a_running_stack(stack, tmp_path):
    token = stack.run("user", "add", "from the shell").stdout
    assert stack.client(token.strip()).get("/me").json()["name"] == "from the shell"
    assert token.count("\n") == 1

    assert stack.run("user", "password", "from the shell", input="a long pass phrase\n").returncode == 0
    login = {"name": "from the shell", "password": "a long pass phrase"}
    assert stack.client("none").post("/login", json=login, headers={"X-Requested-With": "test"}).is_success

    doctor = stack.run("doctor")
    assert doctor.returncode == 0, doctor.stdout
    assert "already running" in stack.run("up").stderr


def test_service_logs_are_json(stack):
    lines = (stack.data / "logs" / "gateway.log").read_text().splitlines()

    assert {json.loads(line)["service"] for line in lines} == {"gateway"}
