"""A first installation with Compose, as docs/deploy.md gives it."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from deploy.containers import checking
from deploy.containers.compose import compose_project
from evidesk.client import Client
from evidesk.corpora import sample_topic
from evidesk_simulator.load.crowd import Crowd
from evidesk_simulator.load.plan import Plan


@pytest.fixture(scope="module")
def compose(engine, images, report, tmp_path_factory):
    with compose_project(engine, images, tmp_path_factory.mktemp("compose")) as project:
        started = time.monotonic()
        project.up()
        report(f"From empty volumes, Compose was healthy in {time.monotonic() - started:.0f} s.")
        yield project


@pytest.fixture(scope="module")
def token(compose):
    return compose.evidesk("user", "add", "first", "--admin")


@pytest.fixture(scope="module")
def api(compose, token):
    with checking.api_client(compose.urls["gateway"], token) as client:
        yield client


def test_the_printed_link_signs_the_admin_in(compose, token, browser):
    checking.sign_in(browser, compose.evidesk("user", "link", "first"))


def test_a_wrong_figure_in_a_draft_is_found(api):
    assert checking.check_a_draft(api) == ["differs", "agrees"]


def test_a_russian_scan_is_read_and_scored(api):
    _, sentences = checking.add_file(
        api, checking.new_topic(api), "scan.png", checking.scan(checking.RUSSIAN)
    )

    assert " ".join(sentences).split() == checking.RUSSIAN.split()


def test_mlflows_page_shows_a_version_with_its_schema(compose, api, browser):
    login = {"username": "admin", "password": compose.settings["MLFLOW_PASSWORD"]}
    with browser.new_context(http_credentials=login) as context:
        page = context.new_page()

        page.goto(checking.teach(api)["mlflow_url"])

        expect(page.get_by_text("Inputs (4)")).to_be_visible()
        expect(page.get_by_text("Outputs (1)")).to_be_visible()


def test_nothing_is_lost_or_doubled_when_each_container_is_killed_under_load(compose, token, report):
    lasting = [name for name, service in compose.services.items() if "healthcheck" in service]
    plan = Plan(checkers=3, duration=900, reading_time=2, finish_every=45, add_every=20, patience=300)
    with (
        Client(compose.urls["gateway"], token) as admin,
        Crowd(admin, [sample_topic()], None, plan) as crowd,
        ThreadPoolExecutor() as pool,
    ):
        work = pool.submit(crowd.work)
        try:
            for name in lasting:
                time.sleep(1)
                compose.kill_and_start(name)
            assert not work.done(), "The load ended before the faults did."
        finally:
            crowd.stop()
        errors, audit = work.result().errors, crowd.audit()

    assert audit.faults == []
    assert audit.checkers_behind == 0, audit.causes
    assert any("did not answer" in cause for cause in errors), "The faults were not felt."
    assert not any("Something went wrong" in cause for cause in errors), errors
    assert {"label", "finish", "add a document"} <= set(work.result().latency_ms)
    compose.await_health()
    versions = checking.mlflow_versions(compose.urls["mlflow"], compose.settings["MLFLOW_PASSWORD"])
    assert len(set(versions)) == len(versions) > 1
    report(
        f"With {len(lasting)} containers killed in turn, none of {audit.writes} writes was lost or doubled."
    )
