"""Programs and data from earlier releases keep working. `record.py` made the files that these read."""

import json
import subprocess
import sys
import tarfile
from functools import partial

import mlflow
import numpy as np
import pandas as pd
import pytest

from evidesk.errors import ConflictError
from evidesk.jobs.queue import Kind, Queue
from evidesk_cli.commands.backup import restore
from evidesk_trainer.upkeep import retrain_outdated
from tests.releases.answers import assert_holds
from tests.releases.record import HERE, LOGIN, SURFACE
from tests.releases.surface import breaks, public_surface, shown_in
from tests.support.documents import docx, lines, pdf
from tests.support.scoring import prior_scores
from tests.support.stack import eventually
from tests.support.system import CLAIM, REPORT, System

# The transformers run in int8 or bfloat16, whose sums differ between processors.
TOLERANCES = {"bert": 0.03, "bilstm-fine": 0.001}
# These models have changed, so their stored versions are trained again and registered ones migrated.
REMADE = ("scout", "adaptive")
OF_THE_VERSION = {"fingerprint", "version", "revision", "trained_revision", "threshold", "sentences"}


@pytest.fixture(params=sorted(HERE.glob("*.tar.xz")), ids=lambda path: path.name)
def release(request, tmp_path, monkeypatch):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("EVIDESK_DATA_DIR", str(tmp_path / "data"))
    return tmp_path


def assert_same_best(current, released):
    """Two of the sentences bear on the claim. A remade model may put them in either order."""
    assert set(np.argsort(current)[-2:]) == set(np.argsort(released)[-2:])


def assert_same_answers(system, release):
    checker = system.client()
    checker.ok("POST", "/login", json=LOGIN)
    retrain_outdated(system.database, system.models, Queue.TRAIN)

    def is_fresh(path):
        system.work(Kind.ENCODE, Kind.TRAIN)
        return not checker.read(path).get("stale")

    for path, released in json.loads((release / "answers.json").read_text()).items():
        eventually(partial(is_fresh, path))
        current, changed = checker.read(path), set()
        if released.get("model") in REMADE:
            changed |= OF_THE_VERSION
            if "fingerprint" in released:
                assert current["fingerprint"] == system.models.get(released["model"]).fingerprint
            if "sentences" in released:
                assert_same_best(
                    *([each["score"] for each in one["sentences"]] for one in (current, released))
                )
        kept = {key: value for key, value in released.items() if key not in changed}
        assert_holds(current, kept, path, TOLERANCES.get(released.get("model"), 0))


def test_what_the_released_manual_shows_is_still_there(tmp_path):
    current = public_surface(System(tmp_path).app.openapi())

    assert list(breaks(json.loads(SURFACE.read_text()), current)) == []


def test_a_name_that_the_manual_does_not_show_may_change():
    entry = {"takes": ["query:limit", "query:after"], "requires": [], "gives": ["id", "key"]}
    surface = {"GET /api/v1/topics/{topic_id}": entry}

    assert shown_in("`GET /topics/1?limit=5` gives an `id` and a key.", surface) == {
        "GET /api/v1/topics/{topic_id}": {"takes": ["query:limit"], "requires": [], "gives": ["id"]}
    }


@pytest.mark.parametrize("program", sorted(HERE.glob("programs/*.txt")), ids=lambda path: path.stem)
def test_a_program_from_the_released_manual_runs(stack, program, tmp_path):
    (tmp_path / "yearbook.pdf").write_bytes(pdf(lines("\n".join(REPORT))))
    (tmp_path / "speech.docx").write_bytes(docx(f"<w:p><w:r><w:t>{CLAIM}.</w:t></w:r></w:p>"))
    env = stack.env | {"EVIDESK_URL": stack.url, "EVIDESK_TOKEN": stack.new_user(program.stem)["token"]}

    done = subprocess.run([sys.executable, program], cwd=tmp_path, env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert CLAIM in done.stdout


def test_each_kind_of_break_is_noticed():
    entry = {"takes": ["--out"], "requires": [], "gives": ["id"]}
    changed = {"takes": ["--to"], "requires": ["--to"], "gives": ["key"]}

    assert list(breaks({"a": entry, "b": entry}, {"b": changed, "c": changed})) == [
        "a is gone",
        "b no longer takes --out",
        "b no longer gives id",
        "b now requires --to",
    ]


@pytest.mark.slow
def test_a_data_folder_opens_whole(release):
    assert_same_answers(System(release / "data"), release)


@pytest.mark.slow
def test_a_data_folder_can_be_searched_at_once(release):
    checker = System(release / "data").client()
    checker.ok("POST", "/login", json=LOGIN)

    for by in ("words", "meaning"):
        assert "rrivals" in checker.read("/topics/1/search", q="arrivals", by=by)["items"][0]["text"]


def test_a_backup_restores_whole_to_postgresql(release, postgres, monkeypatch):
    monkeypatch.setenv("EVIDESK_DATABASE_URL", postgres.create_database())

    restore(release / "backup.zip", release / "restored")

    assert_same_answers(System(release / "restored"), release)


@pytest.mark.slow
def test_registered_versions_give_the_scores_that_were_served(release):
    served = json.loads((release / "scores.json").read_text())
    table = pd.DataFrame({"sentence": served["sentences"], "claim": served["claim"]})

    for model, scores in served["scores"].items():
        loaded = mlflow.pyfunc.load_model(str(release / "versions" / model))
        if model in REMADE:
            # The checker rejected the second sentence and accepted the fourth.
            current, untaught = (
                loaded.predict(table),
                prior_scores(model, served["claim"], served["sentences"]),
            )
            assert_same_best(current, scores)
            assert current[1] < untaught[1] and current[3] > 2 * untaught[3]
        else:
            assert loaded.predict(table) == pytest.approx(scores, abs=TOLERANCES[model]), model


def test_a_version_from_a_newer_release_is_refused(release):
    [manifest] = release.glob("versions/bert/**/version.json")
    manifest.write_text(json.dumps({"format": 9999, "unheard of": True}))

    with pytest.raises(ConflictError, match="newer Evidesk"):
        mlflow.pyfunc.load_model(str(release / "versions" / "bert"))
