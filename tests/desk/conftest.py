import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import Checker, launch


# Playwright keeps an event loop running, which must not outlive these tests.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_checker(stack, browser):
    """A script error, a breach of the content policy or an outside request fails the test."""
    made = []

    def make(**options):
        made.append(Checker(stack, browser, **{"service_workers": "block"} | options))
        return made[-1]

    yield make
    for checker in made:
        checker.close()
    assert [fault for checker in made for fault in checker.faults] == []


@pytest.fixture
def checker(new_checker):
    return new_checker().sign_in()
