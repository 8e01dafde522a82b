from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update
from typer.testing import CliRunner

from evidesk.storage.tables import RememberedAnswer, Token, User, utc_now
from evidesk_cli.commands import user as user_commands
from evidesk_gateway.people.accounts.passwords import MOST_FOR_A_NAME

PASSWORD = "a long pass phrase"


@pytest.fixture
def admin(system):
    return system.checker(admin=True)


def log_in(system, name, password=PASSWORD):
    browser = system.client()
    return browser, browser.post("/login", json={"name": name, "password": password})


def follow_link(system, admin, checker):
    code = admin.ok("POST", f"/users/{checker.id}/sign-in-link")["url"].rpartition("/")[2]
    browser = system.client()
    browser.ok("POST", "/login", json={"code": code})
    return browser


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


def test_a_fresh_sign_in_link_sets_a_forgotten_password_once(system, admin, checker):
    checker.ok("PUT", "/me/password", json={"password": PASSWORD})
    new = {"password": PASSWORD * 2}
    late = follow_link(system, admin, checker)
    with system.database.write() as session:
        session.execute(
            update(Token).filter_by(user_id=checker.id).values(created_at=utc_now() - timedelta(hours=2))
        )
    named_alike = checker.ok("POST", f"/users/{checker.id}/tokens", json={"name": "by link"})["token"]
    for client in (late, system.client(named_alike)):
        assert client.read("/me")["needs_current_password"]
        assert client.put("/me/password", json=new).status_code == 403

    browser = follow_link(system, admin, checker)
    browser.ok("PUT", "/me/password", json=new)

    assert log_in(system, checker.name, PASSWORD * 2)[1].status_code == 200
    assert browser.put("/me/password", json={"password": PASSWORD}).status_code == 403


@pytest.mark.parametrize("by_older_release", [False, True])
def test_enabling_an_account_brings_back_no_token_or_login(system, admin, checker, by_older_release):
    browser = follow_link(system, admin, checker)
    code = admin.ok("POST", f"/users/{checker.id}/sign-in-link")["url"].rpartition("/")[2]
    admin.ok("PATCH", f"/users/{checker.id}", json={"disabled": False})
    assert browser.get("/me").status_code == 200

    if by_older_release:
        with system.database.write() as session:
            session.get(User, checker.id).disabled = True
    else:
        admin.ok("PATCH", f"/users/{checker.id}", json={"disabled": True})
    admin.ok("PATCH", f"/users/{checker.id}", json={"disabled": False})

    assert (checker.get("/me").status_code, browser.get("/me").status_code) == (401, 401)
    assert system.client().post("/login", json={"code": code}).status_code == 401


def test_only_the_right_password_learns_that_an_account_is_disabled(system, admin, checker):
    admin.ok("PATCH", f"/users/{checker.id}", json={"password": PASSWORD, "disabled": True})

    browser, right = log_in(system, checker.name)
    assert (right.status_code, browser.get("/me").status_code) == (401, 401)
    assert right.json()["detail"] == "This account is disabled. An admin can enable it."
    assert log_in(system, checker.name, "a wrong guess")[1].json()["detail"] == "Wrong name or password."
    for way_in in ("tokens", "sign-in-link"):
        assert admin.post(f"/users/{checker.id}/{way_in}", json={}).status_code == 409

    admin.ok("PATCH", f"/users/{checker.id}", json={"disabled": False})
    assert log_in(system, checker.name)[1].status_code == 200


def test_the_admin_is_asked_who_takes_over_from_an_only_owner(system, admin, checker):
    topic, path = checker.topic(), f"/users/{checker.id}"
    viewer, editor = checker.invite(topic, "viewer"), checker.invite(topic, "editor")
    checker.topic()  # Has no teammate to ask about.

    def roles():
        return [each["role"] for each in viewer.read(f"/topics/{topic}/members")["items"]]

    def disable(*heirs):
        chosen = [{"story_id": team["story_id"], "user_id": heir.id} for heir in heirs]
        return admin.patch(path, json={"disabled": True, "new_owners": chosen}).status_code

    assert admin.patch(path, json={"disabled": True}).status_code == 409
    [team] = admin.read(f"{path}/solely-owned-teams")["items"]
    assert [each["name"] for each in team["members"]] == [viewer.name, editor.name]
    assert viewer.get(f"{path}/solely-owned-teams").status_code == 403
    assert [disable(admin), disable(viewer, editor)] == [422, 422]
    assert checker.get("/me").status_code == 200

    assert (disable(), checker.get("/me").status_code) == (200, 401)
    assert roles() == ["owner", "viewer", "editor"]
    assert [disable(editor), disable(editor)] == [200, 200]
    assert roles() == ["owner", "viewer", "owner"]
    assert admin.get(f"/topics/{topic}").status_code == 404


@pytest.mark.parametrize(
    ("options", "typed", "disabled", "role"),
    [
        ([], "", False, "viewer"),
        ([], "y\n\n", True, "viewer"),
        ([], "y\n7\n1\n", True, "owner"),
        (["--yes"], "", True, "viewer"),
    ],
)
def test_the_command_asks_before_it_disables(system, checker, monkeypatch, options, typed, disabled, role):
    monkeypatch.setattr(user_commands, "load_settings", lambda _: system.settings)
    topic = checker.topic()
    viewer = checker.invite(topic, "viewer")

    CliRunner().invoke(user_commands.app, ["disable", checker.name, *options], input=typed)

    owner, teammate = viewer.read(f"/topics/{topic}/members")["items"]
    assert (owner["disabled"], teammate["role"]) == (disabled, role)
    assert viewer.get(f"/topics/{topic}/history").status_code == 200
    assert CliRunner().invoke(user_commands.app, ["enable", checker.name]).exit_code == 0
    assert not viewer.read(f"/topics/{topic}/members")["items"][0]["disabled"]
    assert checker.get("/me").status_code == (401 if disabled else 200)


def test_a_member_sees_each_way_in_that_an_admin_made(system, admin, checker):
    path = f"/users/{checker.id}"
    checker.ok("POST", f"{path}/tokens", json={})
    token = admin.ok("POST", f"{path}/tokens", json={})
    admin.ok("DELETE", f"{path}/tokens/{token['id']}")
    admin.ok("POST", f"{path}/sign-in-link")
    admin.ok("PATCH", path, json={"password": PASSWORD})

    actions = [(each["by"], each["kind"]) for each in checker.read(f"{path}/admin-actions")["items"]]
    assert actions == [(admin.name, "token"), (admin.name, "sign_in_link"), (admin.name, "password")]
    assert system.checker().get(f"{path}/admin-actions").status_code == 404


def test_a_login_is_kept_apart_for_each_port_and_a_new_one_ends_the_old(system, checker):
    checker.ok("PUT", "/me/password", json={"password": PASSWORD})
    body = {"name": checker.name, "password": PASSWORD}
    here, there = (
        system.client().post("/login", json=body, headers={"Host": f"127.0.0.1:{port}"}).cookies
        for port in (8000, 8001)
    )
    assert (list(here), list(there)) == (["evidesk_login_8000"], ["evidesk_login_8001"])

    older = {"Host": "127.0.0.1:8000", "Cookie": f"evidesk_login_8000={here['evidesk_login_8000']}"}
    assert system.client().get("/me", headers=older).status_code == 200
    system.client().post("/login", json=body, headers=older)
    assert system.client().get("/me", headers=older).status_code == 401
