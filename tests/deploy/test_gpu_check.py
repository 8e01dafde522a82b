"""`evidesk check-gpu` on tiny models, with the CPU on both sides."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import typer
from typer.testing import CliRunner

from evidesk import encoder
from evidesk.encoder import device
from evidesk.errors import BadInputError
from evidesk.models import reader
from evidesk.settings import Settings
from evidesk_cli.commands.check_gpu import check_gpu
from evidesk_cli.gpu_check import comparison, workloads
from tests.support.deberta import save_tiny_deberta

pytestmark = pytest.mark.slow

CPU = Settings(device="cpu", threads=1)
PAIRS = comparison.sample_pairs()[::5]


@pytest.fixture(scope="module")
def tiny(untrained_bert, tmp_path_factory):
    """The workloads by name, with a tiny network in place of each model."""
    folder = save_tiny_deberta(untrained_bert, tmp_path_factory.mktemp("gpu") / "tiny")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("MULTILINGUAL_ENCODER", "CROSS_ENCODER", "MULTILINGUAL_CROSS_ENCODER"):
            patch.setattr(encoder, name, untrained_bert)
        patch.setattr(reader, "ENGLISH", folder)
        return {w.name: w for w in workloads.workloads(Settings(encoder=untrained_bert), untrained_bert)}


def faulty(workload, fault):
    """The workload, with its second device's answers changed."""
    faults = [lambda answers: answers, fault]

    def load(_settings):
        run, change = workload.load(CPU), faults.pop(0)
        return lambda pairs: change(run(pairs))

    return replace(workload, load=load)


def test_every_network_agrees_with_itself_and_not_with_its_rows_mixed_up(tiny):
    assert len(tiny) == 9
    for name, workload in tiny.items():
        same = comparison.compare(workload, PAIRS, CPU, CPU)
        assert same.passed, name
        assert same.difference < 1e-3, name
        assert not comparison.compare(faulty(workload, lambda rows: rows[::-1]), PAIRS, CPU, CPU).passed, name


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(lambda rows: np.append(rows[1:], np.nan), id="an overflow"),
        pytest.param(lambda rows: np.full_like(rows, rows.mean()), id="one answer for all"),
        pytest.param(lambda rows: np.append(rows[:-1], rows[-1] + rows.std()), id="one wrong sentence"),
        pytest.param(lambda rows: rows[1:], id="a lost sentence"),
    ],
)
def test_a_wrong_answer_fails(tiny, fault):
    assert not comparison.compare(faulty(tiny["BiLSTM scoring"], fault), PAIRS, CPU, CPU).passed


@pytest.mark.parametrize(
    ("name", "optimizer"), [("BiLSTM training", torch.optim.Adam), ("BERT training", torch.optim.AdamW)]
)
def test_training_that_learns_nothing_fails(tiny, monkeypatch, name, optimizer):
    run = tiny[name].load(CPU)
    learnt = run(PAIRS)
    monkeypatch.setattr(optimizer, "step", lambda self: None)
    assert comparison.difference(learnt, run(PAIRS)) > tiny[name].tolerance


def test_the_command_reports_each_network_and_fails_if_one_does(tiny, monkeypatch):
    def out_of_memory(_answers):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    def levels(*chosen):
        monkeypatch.setattr(workloads, "workloads", lambda *_: chosen)
        done = CliRunner().invoke(app, catch_exceptions=False)
        return [line.split()[0] for line in done.output.splitlines()[1:]], done.exit_code

    app = typer.Typer()
    app.command()(check_gpu)
    scoring = tiny["BiLSTM scoring"]
    good = replace(scoring, load=lambda _settings: scoring.load(CPU))
    monkeypatch.setattr(device, "best_device", lambda: device.Device("cuda", "A card."))

    assert levels(good, replace(good, needs="someone/absent")) == (["ok", "skip"], 0)
    assert levels(faulty(good, np.negative), good) == (["FAIL", "ok"], 1)
    assert levels(faulty(good, out_of_memory), good) == (["FAIL", "ok"], 1)

    monkeypatch.setattr(device, "best_device", lambda: device.Device("cpu", "No driver."))
    with pytest.raises(BadInputError, match="no GPU to check"):
        levels(good)
