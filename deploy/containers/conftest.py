"""`make test-containers`: the image, the Compose file and the trial overlay's pods, really running."""

import shlex

import pytest
from playwright.sync_api import sync_playwright

from deploy.containers.engine import IMAGE, ROOT, find_engine
from tests.support.browser import launch

_FIGURES = pytest.StashKey[list[str]]()


def pytest_addoption(parser):
    parser.addoption("--engine", choices=["podman", "docker"], help="by default, the first that runs")
    parser.addoption("--base", help="the image to build on, in place of the Dockerfile's")
    parser.addoption("--postgres", default="docker.io/library/postgres:17", help="PostgreSQL's image")
    parser.addoption("--redis", default="docker.io/library/redis:8", help="Redis's image")
    parser.addoption("--build-flags", default="", help="more flags for the build")


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.timeout(3600))  # The first one builds the image.


def pytest_terminal_summary(terminalreporter, config):
    for line in config.stash.get(_FIGURES, []):
        terminalreporter.write_line(line)


@pytest.fixture(scope="session")
def report(pytestconfig):
    """Prints a line at the end of the run."""
    return pytestconfig.stash.setdefault(_FIGURES, []).append


@pytest.fixture(scope="session")
def engine(pytestconfig):
    chosen = pytestconfig.getoption("engine")
    return find_engine([chosen] if chosen else ["podman", "docker"])


@pytest.fixture(scope="session")
def images(engine, pytestconfig):
    """Builds Evidesk's image. Gives the image to run for each that the deployments name."""
    option = pytestconfig.getoption
    base = [f"--build-arg=BASE={option('base')}"] if option("base") else []
    engine("build", f"--tag={IMAGE}", *base, *shlex.split(option("build_flags")), ROOT)
    return {"evidesk": IMAGE, "postgres": option("postgres"), "redis": option("redis")}


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)
