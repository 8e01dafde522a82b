import threading
import time
from types import SimpleNamespace

import pytest
from sqlalchemy import exc, select, update

from evidesk.errors import BadInputError, UnavailableError
from evidesk.jobs.lease import Lease, LeaseLostError
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue, events_of
from evidesk.jobs.runner import MAX_TRIES, Handler, Runner
from evidesk.jobs.sweep import sweep
from evidesk.jobs.turns import asking
from evidesk.storage.tables import Heartbeat, Job
from tests.support.stack import eventually

TARGET = 7


def ask(system):
    with system.database.write() as session:
        enqueue(session, Kind.REGISTER, TARGET, Queue.REGISTRY)


def take(system, seconds=60):
    return Lease.take(system.database, Kind.REGISTER, TARGET, Queue.REGISTRY, seconds)


def expire_leases(system):
    with system.database.write() as session:
        session.execute(update(Job).values(lease_until=0))


@pytest.fixture
def run(system, monkeypatch):
    """Gives the job `rounds` chances to run, and says how often it did."""

    def run(work, rounds):
        calls = []
        monkeypatch.setitem(system.handlers, Kind.REGISTER, Handler(lambda lease: (calls.append(1), work())))
        for _ in range(rounds):
            system.work(Kind.REGISTER)
        return len(calls)

    ask(system)
    return run


@pytest.fixture
def sent(system, monkeypatch):
    events = []
    monkeypatch.setattr(system.database, "on_commit", lambda session: events.extend(events_of(session)))
    return events


def raising(error):
    def work():
        raise error

    return work


def test_a_rolled_back_request_owes_and_sends_nothing(system, sent):
    with pytest.raises(ZeroDivisionError), system.database.write() as session:
        enqueue(session, Kind.REGISTER, TARGET, Queue.REGISTRY)
        raise ZeroDivisionError

    assert (sent, system.jobs(Kind.REGISTER)) == ([], [])


def test_requests_during_a_job_make_exactly_one_more(system, run):
    bursts = [5]

    assert run(lambda: [ask(system) for _ in range(bursts.pop() if bursts else 0)], rounds=4) == 2
    assert system.jobs(Kind.REGISTER) == []


def test_a_failing_job_stops_with_its_cause_until_asked_again(system, run):
    assert run(raising(KeyError("weights")), rounds=6) == MAX_TRIES
    [job] = system.jobs(Kind.REGISTER)
    assert (job.failed, job.error) == (True, "KeyError: 'weights'")

    ask(system)
    assert run(lambda: None, rounds=2) == 1


def test_bad_input_is_not_tried_twice(run):
    assert run(raising(BadInputError("It is empty.")), rounds=3) == 1


@pytest.mark.parametrize(
    "outage", [UnavailableError("MLflow is down."), exc.OperationalError("", None, OSError())]
)
def test_an_outage_is_no_try(system, run, outage):
    assert run(raising(outage), rounds=2 * MAX_TRIES) == 2 * MAX_TRIES
    assert not system.jobs(Kind.REGISTER)[0].failed


def test_a_job_that_kills_its_worker_is_given_up(system, run):
    for _ in range(MAX_TRIES):
        assert take(system)
        expire_leases(system)

    assert run(lambda: None, rounds=1) == 0
    assert "worker stopped" in system.jobs(Kind.REGISTER)[0].error


@pytest.mark.slow
def test_a_failed_training_is_shown_and_can_be_retried(system, checker, monkeypatch):
    topic = checker.topic()
    checker.label(checker.add(topic), 1)
    with monkeypatch.context() as broken:
        broken.setitem(
            system.handlers, Kind.TRAIN, Handler(lambda lease: raising(BadInputError("No vectors."))())
        )
        system.work()
    state = checker.read(f"/topics/{topic}/model")
    assert (state["state"], state["error"]) == ("failed", "No vectors.")

    checker.ok("POST", f"/topics/{topic}/model/retry")
    system.work()
    assert checker.read(f"/topics/{topic}/model")["state"] == "ready"


def test_a_late_worker_publishes_nothing(system):
    ask(system)
    late = take(system)
    assert take(system) is None
    expire_leases(system)
    assert take(system)

    with pytest.raises(LeaseLostError), late.publish() as session:
        session.add(Heartbeat(queue="late", seen_at=0))

    with system.database.read() as session:
        assert session.scalar(select(Heartbeat).filter_by(queue="late")) is None


@pytest.mark.slow
def test_training_that_outlives_its_topic_brings_nothing_back(system, checker, monkeypatch):
    topic = checker.topic()
    checker.finish(checker.add(topic))
    model = system.models.get("scout").model
    fit = model.fit
    monkeypatch.setattr(
        model, "fit", lambda *given: (checker.ok("DELETE", f"/topics/{topic}"), fit(*given))[1]
    )

    system.work()

    assert checker.read("/topics")["items"] == []
    assert system.jobs(Kind.TRAIN) == []
    assert [job.target for job in system.jobs(Kind.UNREGISTER)] == [topic]


def test_a_living_worker_renews_its_lease(system):
    ask(system)
    lease = take(system, seconds=0.2)

    with lease.kept_alive():
        assert eventually(lambda: system.jobs(Kind.REGISTER)[0].lease_until > lease.job.lease_until)


def test_the_sweep_resends_only_what_is_owed_and_idle(system, sent):
    def swept():
        sent.clear()
        sweep(system.database, Queue.REGISTRY, resend_after=0)
        return [event.target for event in sent]

    ask(system)
    assert swept() == [TARGET]
    take(system)
    assert swept() == []
    expire_leases(system)
    assert swept() == [TARGET]
    with system.database.write() as session:
        session.execute(update(Job).values(due_at=time.time() + 60))
    assert swept() == []


def enqueue_for(system, user_id, *targets, priority=Priority.NORMAL):
    with asking(user_id), system.database.write() as session:
        for target in targets:
            enqueue(session, Kind.REGISTER, target, Queue.REGISTRY, priority)


def runner_of(system, work, exit=None, **options):
    return Runner(system.database, Queue.REGISTRY, {Kind.REGISTER: Handler(work, **options)}, 60, exit)


@pytest.fixture
def clock(monkeypatch):
    """Moves the monotonic clock on, as a job that takes that long would."""
    passed, real = [], time.monotonic
    fake = SimpleNamespace(monotonic=lambda: real() + sum(passed), time=time.time)
    monkeypatch.setattr("evidesk.jobs.turns.time", fake)
    monkeypatch.setattr("evidesk.jobs.lease.time", fake)
    return passed.append


def test_a_checker_with_many_urgent_jobs_takes_turns_with_others(system, clock):
    order = []
    runner = runner_of(
        system, lambda lease: (order.append(lease.target), clock(5 if lease.target < 20 else 0))
    )
    enqueue_for(system, 1, *range(10, 14), priority=Priority.FIRST)
    enqueue_for(system, 2, 20, 21, priority=Priority.LAST)

    for _ in range(7):
        runner.wake(Kind.REGISTER)

    assert order == [10, 20, 21, 11, 12, 13]


def test_work_that_has_ended_does_not_count_against_a_checker(system, clock):
    order = []
    runner = runner_of(
        system, lambda lease: (order.append(lease.target), clock(9 if lease.target == 20 else 2))
    )

    for user_id, targets in ((2, [20]), (1, [10, 11, 12]), (2, [21])):
        enqueue_for(system, user_id, *targets)
        runner.wake(Kind.REGISTER)

    assert order == [20, 10, 21]


def test_among_light_users_an_urgent_job_comes_first(system):
    order = []
    enqueue_for(system, 1, 10, priority=Priority.LAST)
    enqueue_for(system, 2, 20, priority=Priority.FIRST)

    runner_of(system, lambda lease: order.append(lease.target)).wake(Kind.REGISTER)

    assert order == [20]


def test_a_long_job_gives_way_at_a_checkpoint_and_loses_no_try(system, clock):
    steps = []

    def work(lease):
        while steps.count(lease.target) < (2 * MAX_TRIES if lease.target == 1 else 1):
            steps.append(lease.target)
            if lease.target == 1:
                enqueue_for(system, 2, 10 + len(steps))
                clock(2)
                lease.pause()

    enqueue_for(system, 1, 1)
    runner = runner_of(system, work)
    for _ in range(5 * MAX_TRIES):
        runner.wake(Kind.REGISTER)

    assert [step == 1 for step in steps] == [True, False] * 2 * MAX_TRIES
    assert system.jobs(Kind.REGISTER) == []


def test_a_job_that_is_cut_off_by_a_shutdown_loses_no_try(system, monkeypatch):
    monkeypatch.setattr("evidesk.jobs.lease.stopping", shutdown := threading.Event())
    ask(system)

    with take(system, seconds=0.2).kept_alive():
        assert system.jobs(Kind.REGISTER)[0].tries == 1
        shutdown.set()
        assert eventually(lambda: system.jobs(Kind.REGISTER)[0].tries == 0, 10)


def test_a_hung_job_ends_its_worker_and_is_given_up_with_the_cause(system, monkeypatch):
    monkeypatch.setattr("evidesk.jobs.runner._DEADLINE", 0.05)
    ask(system)

    for _ in range(MAX_TRIES):
        ended = threading.Event()
        with system.database.write() as session:
            session.execute(update(Job).values(due_at=0))
        runner_of(system, lambda _, e=ended: e.wait(30), exit=lambda _, e=ended: e.set()).wake(Kind.REGISTER)

    [job] = system.jobs(Kind.REGISTER)
    assert (job.failed, job.error) == (True, "It made no progress for 0.05 seconds.")


def test_a_download_starts_at_any_event(system):
    runner = runner_of(system, lambda lease: None, waits_on_network=True)
    enqueue_for(system, 1, 1)

    runner.wake(Kind.EMBED)

    runner.finish()
    assert system.jobs(Kind.REGISTER) == []


def test_a_hanging_download_holds_up_no_other(system):
    release = threading.Event()
    runner = runner_of(system, lambda lease: lease.target == 1 and release.wait(30), waits_on_network=True)
    enqueue_for(system, 1, 1, 2, 3)

    for _ in range(3):
        runner.wake(Kind.REGISTER)

    assert eventually(lambda: [job.target for job in system.jobs(Kind.REGISTER)] == [1], 20)
    release.set()
    eventually(lambda: not system.jobs(Kind.REGISTER))
