"""Signing in through a reverse proxy."""

import pytest

from tests.support.system import System


@pytest.mark.parametrize(
    ("proxies", "forwarded", "answers"),
    [
        (1, ["192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.1"], [401, 401, 429]),
        (2, ["192.0.2.1, 192.0.2.80", "192.0.2.2, 192.0.2.80", "x, 192.0.2.1, 192.0.2.80"], [401, 401, 429]),
        (0, ["192.0.2.1", "192.0.2.2"], [401, 429]),
    ],
)
def test_each_client_has_its_own_limit_and_cannot_forge_another(
    tmp_path, monkeypatch, proxies, forwarded, answers
):
    monkeypatch.setattr("evidesk_gateway.people.accounts.passwords.MOST_FOR_AN_ADDRESS", 1)
    browser, guess = System(tmp_path, proxies=proxies).client(), {"name": "a", "password": "a wrong guess"}

    given = [browser.post("/login", json=guess, headers={"X-Forwarded-For": each}) for each in forwarded]

    assert [each.status_code for each in given] == answers


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_secure_if_the_page_came_over_tls(system, checker, scheme):
    login = {"name": checker.name, "password": "a long pass phrase"}
    checker.ok("PUT", "/me/password", json={"password": login["password"]})

    answer = system.client().post("/login", json=login, headers={"Origin": f"{scheme}://desk.example.org"})

    assert ("Secure" in answer.headers["Set-Cookie"]) == (scheme == "https")
