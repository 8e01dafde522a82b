import pytest
import typer

from evidesk.models.scout.parameters import SHIPPED, digest
from evidesk_simulator.evaluation.results import saved_result
from scripts import studies
from scripts.docs import ROOT

PAPER = ROOT / "results/paper.jsonl"


def test_a_study_unpacks_to_a_folder_that_resumes_and_records_as_the_same_file(tmp_path):
    studies.unpack(PAPER, tmp_path)
    assert all(saved_result(tmp_path, result.trial) == result for result in studies.read(PAPER))
    studies.record(tmp_path, tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_bytes() == PAPER.read_bytes()


def test_recording_a_rerun_replaces_its_line_and_keeps_the_others(tmp_path):
    study = tmp_path / "study.jsonl"
    study.write_bytes(PAPER.read_bytes())
    first, *others = studies.read(study)
    rerun = first.model_copy(update={"metrics": {"f1": 1.0}})
    rerun.save(tmp_path)
    studies.record(tmp_path, study)
    assert studies.read(study) == [rerun, *others]


def test_the_default_models_figures_are_those_of_the_parameters_that_ship():
    trials = [result.trial for study in ROOT.glob("results/*.jsonl") for result in studies.read(study)]
    bases = {trial.fingerprint["base"] for trial in trials if trial.model in ("scout", "adaptive")}
    assert {base.partition("@")[2] for base in bases} == {digest(SHIPPED)}, "Measure them again."


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(typer.BadParameter, match="no results"):
        studies.record(tmp_path / "mistyped", tmp_path / "study.jsonl")
