from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from evidesk.storage.tables import RememberedAnswer, Token, User
from evidesk_gateway.accounts.passwords import MOST_FOR_A_NAME

PASSWORD = "a long pass phrase"


@pytest.fixture
def admin(system):
    return system.checker(admin=True)


def log_in(system, name, password=PASSWORD):
    browser = system.client()
    return browser, browser.post("/login", json={"name": name, "password": password})


def test_a_retry_gets_the_same_token_which_is_stored_nowhere(system, admin):
    request = {"json": {"name": f"new {admin.id}"}, "headers": {"Idempotency-Key": "k"}}
    first, second = (admin.post("/users", **request) for _ in range(2))
    token = first.json()["token"]

    assert (first.status_code, second.status_code, second.json()) == (201, 201, first.json())
    assert system.client(token).read("/me")["name"] == f"new {admin.id}"
    with system.database.read() as session:
        stored = [*session.scalars(select(Token.sha256)), *session.scalars(select(RememberedAnswer.answer))]
    assert token not in repr(stored)


def test_one_key_creates_one_topic_even_at_once(checker):
    def create(claim):
        return checker.post("/topics", json={"claim": claim}, headers={"Idempotency-Key": "k"})

    with ThreadPoolExecutor(4) as pool:
        ids = {response.json()["id"] for response in pool.map(create, ["A claim"] * 4)}

    assert [topic["id"] for topic in checker.read("/topics")["items"]] == list(ids)
    assert "different request" in create("Another claim").json()["detail"]


def test_only_admins_add_accounts_and_names_are_unique(admin, checker):
    assert checker.post("/users", json={"name": "x"}).status_code == 403
    assert admin.post("/users", json={"name": f" {checker.name.upper()} "}).status_code == 409
    assert admin.post("/users", json={"name": " "}).status_code == 422


def test_a_sign_in_link_works_once(system, admin, checker):
    code = admin.ok("POST", f"/users/{checker.id}/sign-in-link")["url"].rpartition("/")[2]
    browser = system.client()

    assert system.client(code).get("/me").status_code == 401
    cookie = browser.post("/login", json={"code": code}).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert browser.read("/me")["id"] == checker.id
    assert system.client().post("/login", json={"code": code}).status_code == 401


def test_passwords_use_argon2_and_a_change_ends_other_logins(system, checker):
    assert log_in(system, checker.name, "")[1].status_code == 401
    assert checker.put("/me/password", json={"password": "short"}).status_code == 422
    checker.ok("PUT", "/me/password", json={"password": PASSWORD})
    (here, _), (elsewhere, _) = log_in(system, checker.name), log_in(system, checker.name)

    assert here.put("/me/password", json={"password": PASSWORD * 2}).status_code == 403
    here.ok("PUT", "/me/password", json={"password": PASSWORD * 2, "current_password": PASSWORD})

    assert (here.get("/me").status_code, elsewhere.get("/me").status_code) == (200, 401)
    with system.database.read() as session:
        assert session.get(User, checker.id).password_hash.startswith("$argon2id$")


def test_guessing_is_limited_until_an_admin_sets_a_password(system, admin, checker):
    checker.ok("PUT", "/me/password", json={"password": PASSWORD})
    assert {log_in(system, checker.name, "wrong")[1].status_code for _ in range(MOST_FOR_A_NAME)} == {401}

    _, refused = log_in(system, checker.name)
    assert refused.status_code == 429
    assert int(refused.headers["Retry-After"]) > 0

    admin.ok("PATCH", f"/users/{checker.id}", json={"password": PASSWORD})
    assert log_in(system, checker.name)[1].status_code == 200


def test_a_cookie_alone_changes_nothing(system, checker):
    checker.ok("PUT", "/me/password", json={"password": PASSWORD})
    browser, _ = log_in(system, checker.name)

    assert (
        browser.post("/topics", json={"claim": "x"}, headers={"Sec-Fetch-Site": "same-site"}).status_code
        == 403
    )
    del browser.headers["X-Requested-With"]
    assert browser.post("/topics", json={"claim": "x"}).status_code == 403
    assert browser.read("/topics")["items"] == []


def test_revoked_tokens_and_disabled_accounts_stop_working(system, admin, checker):
    spare = checker.ok("POST", f"/users/{checker.id}/tokens", json={"name": "script"})
    checker.ok("DELETE", f"/users/{checker.id}/tokens/{spare['id']}")
    assert system.client(spare["token"]).get("/me").status_code == 401

    admin.ok("PATCH", f"/users/{checker.id}", json={"disabled": True})
    assert checker.get("/me").status_code == 401
    assert admin.patch(f"/users/{admin.id}", json={"admin": False}).status_code == 409
