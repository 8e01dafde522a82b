import csv
import io
import json
import os
import re

import pytest
from typer.testing import CliRunner

from evidesk.client import Client
from evidesk.corpora import sample_topic
from evidesk.registry.connection import mlflow_client
from evidesk.settings import load_settings
from evidesk_cli.main import app
from evidesk_simulator.load.tracking import EXPERIMENT


@pytest.fixture
def evidesk(stack):
    def run(*arguments, token=stack.admin_token):
        env = {"EVIDESK_URL": stack.url, "EVIDESK_TOKEN": token}
        return CliRunner().invoke(app, list(map(str, arguments)), env=env)

    return run


def test_a_folder_is_added_past_its_failures_and_exported(evidesk, checker, token, tmp_path):
    folder = tmp_path / "sources"
    (folder / "deeper").mkdir(parents=True)
    (folder / "deeper" / "café.txt").write_text("Arrivals fell by 12%. It rained.")
    (folder / "a-broken.pdf").write_bytes(b"%PDF-1.4\nnot really")
    (folder / "b-empty.txt").touch()
    (folder / ".hidden.txt").write_text("Not for adding.")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")
    topic = int(evidesk("topic", "create", "Arrivals\x1b[2J fell", token=token).stdout)

    added = evidesk("topic", "add", topic, tmp_path / "absent.txt", folder, token=token)

    assert added.exit_code == 1
    failed = re.findall(r"^Failed: \S*/([^/\s]+): \w", added.stderr, re.MULTILINE)
    assert sorted(failed) == ["a-broken.pdf", "absent.txt", "b-empty.txt", "pipe"]
    document_id, name = added.stdout.strip().split("\t")
    assert name == str(folder / "deeper" / "café.txt")
    again = evidesk("topic", "add", topic, folder / "deeper", token=token)
    assert (again.exit_code, again.stdout) == (0, f"{document_id}\t{name} (already there)\n")

    checker.label(int(document_id), 0, evidence=True)
    [row] = csv.DictReader(io.StringIO(evidesk("topic", "export", topic, token=token).stdout))
    assert "Arrivals fell by 12%." in row.values()
    evidesk("topic", "export", topic, "--out", tmp_path / "evidence.xlsx", token=token)
    assert (tmp_path / "evidence.xlsx").read_bytes().startswith(b"PK")
    listed = evidesk("topic", "list", token=token).stdout
    assert listed.splitlines()[1].split() == [str(topic), "0/2", "1", "scout", "Arrivals", "[2J", "fell"]


def test_a_replay_prints_what_the_gateway_also_counted(evidesk, admin):
    result = evidesk("simulate")

    assert result.exit_code == 0, result.exception
    gold = sample_topic().documents
    lines = result.stdout.splitlines()
    assert max(map(len, lines)) <= 80
    name, topic_id = re.search(r"(Synthetic checker \w+) reads topic (\d+)", result.stdout).groups()
    assert f"MLflow has {len(gold)} of its versions" in result.stdout and "Encoder: " in result.stdout
    first = lines.index("-" * 80) + 1
    rows = [line.split()[-7:] for line in lines[first : first + len(gold)]]
    versions = [int(row[0]) for row in rows]
    assert versions[0] == 0 and versions == sorted(set(versions))

    # The admin is on the topic, and the gateway assessed the same suggestions for itself.
    team = admin.request("GET", f"/topics/{topic_id}/members")["items"]
    user_id = next(member["user_id"] for member in team if member["name"] == name)
    assert {user["id"]: user["disabled"] for user in admin.request("GET", "/users")["items"]}[user_id]
    admin.request("PATCH", f"/users/{user_id}", body={"disabled": False})
    token = admin.request("POST", f"/users/{user_id}/tokens", body={})["token"]
    with Client(admin.url, token) as synthetic:
        assessed = synthetic.request("GET", f"/topics/{topic_id}/corrections")["items"]
    assert [(int(row[1]), row[4], int(row[6])) for row in rows] == [
        (len(document.evidence), f"{item['f1']:.2f}", item["corrections"])
        for document, item in zip(gold, assessed, strict=True)
    ]


def test_a_load_run_reports_as_a_table_as_json_and_in_mlflow(evidesk, stack, tmp_path):
    pace = ["--duration", 4, "--reading-time", 0.1, "--finish-every", 0.7, "--add-every", 2]
    result = evidesk("simulate", "--checkers", 3, *pace, "--mistakes", 0.1, "--out", tmp_path / "load.json")

    assert result.exit_code == 0, (result.exception, result.stdout)
    report = json.loads((tmp_path / "load.json").read_text())
    assert report["errors"] == {} and report["ledger"]["faults"] == []
    kinds = ("label", "finish", "add a document")
    writes = sum(report["latency_ms"].get(kind, {"count": 0})["count"] for kind in kinds)
    assert f"Ledger: {writes} acknowledged writes, none lost or doubled." in result.stdout and writes > 0
    with mlflow_client(load_settings(stack.data)) as mlflow:
        run = mlflow.get_run(re.search(r"/runs/(\w+)", result.stdout)[1])
        assert mlflow.get_experiment(run.info.experiment_id).name == EXPERIMENT
    assert run.data.metrics["ledger_writes"] == writes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--model", "gpt"], "There is no model 'gpt'"),
        (["--topic", "701"], "has no topic 701"),
        (["--duration", "5"], "--duration needs --checkers"),
        (["--checkers", "2", "--duration", "inf"], "finite"),
    ],
)
def test_bad_options_are_named(evidesk, arguments, cause):
    assert cause in str(evidesk("simulate", *arguments).exception)


def test_simulating_takes_an_admin(evidesk, token):
    assert "must be an admin's" in str(evidesk("simulate", token=token).exception)
