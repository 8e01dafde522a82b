import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import Checker, launch
from tests.support.live_system import LiveSystem


@pytest.fixture(scope="session")
def _live(tmp_path_factory):
    with LiveSystem(tmp_path_factory.mktemp("live")) as running:
        yield running


@pytest.fixture
def live(_live, monkeypatch):
    """Tests share it, and make their own accounts."""
    _live.reset()
    monkeypatch.setattr("evidesk_gateway.operations.routes.check_parts", _live.parts)
    return _live


# Playwright keeps an event loop running, which must not outlive these tests.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_checker(browser, live):
    """A script error fails the test, as does a breach of the content policy, such as an outside request."""
    made = []

    def make(**options):
        made.append(Checker(live, browser, **{"service_workers": "block"} | options))
        return made[-1]

    yield make
    for checker in made:
        checker.close()
    assert [fault for checker in made for fault in checker.faults] == []


@pytest.fixture
def checker(new_checker):
    return new_checker().sign_in()
