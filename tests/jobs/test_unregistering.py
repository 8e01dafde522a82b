"""Erasing deleted topics from MLflow, with a fake in its place."""

import time
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from mlflow.exceptions import RestException
from sqlalchemy import update

from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Queue, enqueue
from evidesk.jobs.runner import Runner
from evidesk.settings import MLFLOW_DATABASE
from evidesk.storage.tables import Job
from evidesk_cli import diagnosis
from evidesk_trainer import unregistration_job
from evidesk_trainer.upkeep import resume_erasures
from tests.support.stories import Story
from tests.support.system import System


@pytest.fixture
def system(tmp_path):
    system = System(tmp_path)
    system.handlers |= unregistration_job.Unregistrar(system.settings).handlers()
    (tmp_path / MLFLOW_DATABASE).parent.mkdir()
    (tmp_path / MLFLOW_DATABASE).touch()
    return system


@pytest.fixture
def mlflow(monkeypatch):
    state = SimpleNamespace(read_only=False, removed=[], rewrites=[])

    def remove_all(registry):
        if state.read_only:
            raise RestException({"error_code": "BAD_REQUEST", "message": "a readonly database"})
        state.removed.append(registry.topic_id)

    monkeypatch.setattr(unregistration_job, "mlflow_client", nullcontext)
    monkeypatch.setattr(unregistration_job.TopicRegistry, "remove_all", remove_all)
    monkeypatch.setattr(unregistration_job, "rewrite", state.rewrites.append)
    return state


def doctor(system):
    return list(diagnosis._erasures(system.database))


def test_erasure_that_0_2_0_gave_up_goes_on_until_it_succeeds(system, mlflow):
    with system.database.write() as session:
        enqueue(session, Kind.REGISTER, 7, Queue.REGISTRY)
        session.execute(update(Job).values(failed=True, tries=3, error="BAD_REQUEST"))
    assert "deleted topics in MLflow (1)" in doctor(system)[0].text
    mlflow.read_only = True

    resume_erasures(system.database)
    with system.database.write() as session:
        session.execute(update(Job).values(asked_at=time.time() - 3600))
    for _ in range(6):
        system.work(Kind.UNREGISTER)

    [job], [finding] = system.jobs(Kind.UNREGISTER), doctor(system)
    assert (job.failed, job.tries) == (False, 6)
    assert 200 < job.due_at - time.time() <= 300
    assert finding.level == "FAIL"
    assert "readonly database" in finding.text
    mlflow.read_only = False
    system.work(Kind.UNREGISTER, Kind.SCRUB_MLFLOW)
    assert mlflow.removed == [7]
    assert [finding.level for finding in doctor(system)] == ["ok"]


def test_erasure_waits_for_a_registration_that_is_under_way(system, mlflow):
    with system.database.write() as session:
        for kind in Kind.REGISTER, Kind.UNREGISTER:
            enqueue(session, kind, 7, Queue.REGISTRY)
    Lease.take(system.database, Kind.REGISTER, 7, Queue.REGISTRY, 60)

    system.work(Kind.UNREGISTER)

    assert (mlflow.removed, len(system.jobs(Kind.UNREGISTER))) == ([], 1)


def test_a_story_costs_one_rewrite(system, mlflow):
    story = Story(system.checker())
    topics = [story.claim(f"Claim {number}") for number in range(3)]
    story.checker.ok("DELETE", story.path)
    system.erase()

    for topic in topics:
        runner = Runner(system.database, Queue.REGISTRY, system.handlers, 60)
        runner.run(Kind.UNREGISTER, topic)
        system.work(Kind.SCRUB_MLFLOW)

    assert (mlflow.removed, len(mlflow.rewrites)) == (topics, 1)
