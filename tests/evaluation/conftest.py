import json
from dataclasses import dataclass

import pytest
from typer.testing import CliRunner

from evidesk_cli.main import app
from tests.support import corpora
from tests.support.tiny_models import tiny_glove


@dataclass
class Outcome:
    output: str
    experiments: list

    def means(self, protocol, metric):
        [found] = [each for each in self.experiments if each["experiment"]["protocol"] == protocol]
        return {model["name"]: model["mean"][metric] for model in found["models"]}


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    """Runs the command in `tmp_path`, and gives what it printed and its JSON report."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVIDESK_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("EVIDESK_GLOVE", str(tiny_glove(tmp_path)))

    def run(arguments, *more, out="out"):
        words = ["evaluate", "--cores", "1", "--out", out, *arguments.split(), *more]
        ran = CliRunner().invoke(app, words, catch_exceptions=False)
        assert ran.exit_code == 0, ran.output
        return Outcome(ran.output, json.loads((tmp_path / out / "report.json").read_text())["experiments"])

    return run


@pytest.fixture
def gold(tmp_path):
    topics = corpora.own_topic("a"), corpora.own_topic("b", documents=4), corpora.own_topic("c", documents=2)
    return corpora.json_lines(tmp_path / "gold.jsonl", *topics)
