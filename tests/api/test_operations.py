import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from evidesk.jobs.queue import Kind
from evidesk.learning.sized_cache import SizedCache
from evidesk.logs import JsonFormatter
from evidesk_gateway.operations.backlog import BacklogCollector
from tests.support.system import REPORT, System

ROOT = "http://testserver"


def test_one_request_id_reaches_the_job_and_logs_hold_no_secrets(system, checker, caplog):
    caplog.set_level(logging.INFO, logger="evidesk")
    caplog.handler.setFormatter(JsonFormatter("test"))
    topic = checker.topic()

    checker.post(
        f"/topics/{topic}/documents", json={"sentences": REPORT}, headers={"X-Request-ID": "trace-1"}
    )
    system.work(Kind.EXTRACT)
    checker.read(f"/topics/{topic}/search", q="postcards")

    lines = [json.loads(line) for line in caplog.text.splitlines()]
    assert [line["message"] for line in lines if line["request_id"] == "trace-1"] == ["request", "job"]
    assert "postcards" not in caplog.text
    assert checker.token not in caplog.text


def test_metrics_show_latency_and_backlog(system, checker):
    checker.finish(checker.add(checker.topic()))
    checker.label(checker.add(checker.topic()), 0)  # Waiting for a pause is no backlog.
    gauges = {family.name: family.samples for family in BacklogCollector(system.database).collect()}

    assert {sample.labels["queue"]: sample.value for sample in gauges["evidesk_queue_depth"]}["train"] == 1
    assert checker.get("/metrics").status_code == 403
    assert "/labels/{index}" in system.checker(admin=True).get("/metrics").text


def test_overload_gets_503_with_retry_after(tmp_path):
    system = System(tmp_path, max_requests=1)
    entered, release = threading.Event(), threading.Event()
    system.app.get("/slow")(lambda: (entered.set(), release.wait(30))[1])
    client = system.checker()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(client.get, f"{ROOT}/slow")
        entered.wait(30)
        refused, probe = client.get("/me"), client.get(f"{ROOT}/healthz")
        release.set()

    assert (refused.status_code, refused.headers["Retry-After"], probe.status_code) == (503, "1", 200)
    assert client.get("/me").status_code == 200


def test_a_cache_stays_under_its_size():
    cache = SizedCache(10_000)
    for key in "abc":
        cache.put(key, key, 4_000)
    cache.put("huge", "huge", 20_000)

    assert [cache.get(key) for key in ("a", "b", "c", "huge")] == [None, "b", "c", None]


def test_the_api_reference_needs_no_other_host(checker):
    page = checker.get(f"{ROOT}/docs").text

    assert "//" not in page
    assert checker.get(f"{ROOT}/docs/assets/swagger-ui-bundle.js").status_code == 200


@pytest.mark.slow
@pytest.mark.long
def test_no_generated_request_gets_a_server_error(system):
    admin = system.checker(admin=True)
    topic = admin.topic()
    real = {"topic_id": topic, "document_id": admin.add(topic), "index": 0, "user_id": system.checker().id}
    system.work()
    schema = schemathesis.openapi.from_dict(system.app.openapi())
    # Deletions last, so that the others find something to work on.
    operations = sorted(
        (each.ok() for each in schema.get_all_operations() if not each.ok().path.endswith("/events")),
        key=lambda each: each.method == "delete",
    )
    statuses = set()

    for operation in operations:
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @given(modes[0] | modes[1])
        @settings(
            max_examples=8,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def check(case):
            case.path_parameters = {name: real.get(name, 1) for name in case.path_parameters or {}}
            request = case.as_transport_kwargs(base_url=ROOT)
            prepared = requests.Request(
                **{name: value for name, value in request.items() if name != "cookies"}
            ).prepare()
            headers = {
                name: value.encode("latin-1")
                for name, value in prepared.headers.items()
                if name != "Authorization"
            }
            response = admin.request(prepared.method, prepared.url, headers=headers, content=prepared.body)
            statuses.add(response.status_code)
            assert response.status_code < 500, response.text

        check()

    assert {200, 201, 422} <= statuses
