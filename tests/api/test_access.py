import re

import pytest

from tests.support.stories import Story
from tests.support.system import CLAIM, REPORT

TEAM_PATHS = ("/stories/{", "/topics/{", "/documents/{")
PUBLIC = {"/api/v1/login", "/healthz", "/readyz"}
BODIES = {
    "put_label": {"evidence": True},
    "add_member": {"name": "anyone"},
    "change_role": {"role": "owner"},
    "add_documents": {"text": "Some text."},
    "add_story_member": {"name": "anyone"},
    "reply_to_query": {"text": "Some text."},
    "resolve_comment": {"resolved": True},
    "mark_confidential": {"confidential": True},
    "mark_copy": {"is_draft": True},
    "change_story_role": {"role": "owner"},
}


def operations(system):
    for path, methods in system.app.openapi()["paths"].items():
        for method, operation in methods.items():
            if path not in PUBLIC:
                yield method.upper(), path.removeprefix("/api/v1"), operation["operationId"]


def call(client, method, path, name, ids):
    url = re.sub(r"{(\w+)}", lambda match: str(ids.get(match[1], 1)), path)
    return client.request(method, url, params={"q": "arrivals"}, json=BODIES.get(name, {}))


@pytest.fixture
def ids(checker):
    story = Story(checker)
    source = story.add(REPORT)
    story.draft()
    topic = story.claim(CLAIM)
    [token] = checker.read(f"/users/{checker.id}/tokens")["items"]
    return {
        "story_id": story.id,
        "source_id": source,
        "topic_id": topic,
        "document_id": story.documents(topic)[source],
        "index": 0,
        "user_id": checker.id,
        "token_id": token["id"],
    }


def test_every_route_needs_a_token(system, ids):
    for client in (system.client(), system.client("evd_wrong")):
        assert {call(client, *operation, ids).status_code for operation in operations(system)} == {401}


@pytest.mark.parametrize("admin", [False, True])
def test_every_route_hides_another_checkers_topic(system, ids, admin):
    stranger = system.checker(admin=admin)
    walked = [each for each in operations(system) if each[1].startswith(TEAM_PATHS)]

    answers = {each: call(stranger, *each, ids).status_code for each in walked}

    assert len(answers) > 30
    assert answers == dict.fromkeys(walked, 404)


def test_another_checkers_account_is_out_of_reach(system, ids):
    stranger = system.checker()
    walked = {
        each[2]: call(stranger, *each, ids).status_code for each in operations(system) if "/users/" in each[1]
    }

    assert walked == {
        "change_user": 403,
        "create_sign_in_link": 403,
        "list_solely_owned_teams": 403,
        "list_admin_actions": 404,
        "list_tokens": 404,
        "create_token": 404,
        "revoke_token": 404,
    }


@pytest.mark.slow
def test_a_viewer_reads_everything_and_changes_nothing(system, checker, ids):
    viewer = checker.invite(ids["topic_id"], "viewer")
    answers = {
        (method, name): call(viewer, method, path, name, ids).status_code
        for method, path, name in operations(system)
        if path.startswith(TEAM_PATHS) and name != "change_own_part"
    }

    unusual = {
        name: status
        for (method, name), status in answers.items()
        if status != (200 if method == "GET" else 403)
    }
    # The topic has no edition, and its source is no PDF.
    absent = dict.fromkeys(["get_edition", "get_story_edition", "get_cutting", "get_page", "get_place"], 404)
    assert unusual == absent | {"preview_move": 403}


def test_someone_who_is_off_the_team_keeps_their_labels_but_no_access(checker, ids):
    topic, document = ids["topic_id"], ids["document_id"]
    editor = checker.invite(topic)
    editor.label(document, 1)

    checker.ok("DELETE", f"/topics/{topic}/members/{editor.id}")
    assert editor.get(f"/documents/{document}").status_code == 404
    assert checker.read(f"/topics/{topic}/evidence", scope="team")["passages"][0]["votes"][0]["left"]

    checker.ok("POST", f"/topics/{topic}/members", json={"name": editor.name.upper()})
    assert len(editor.read(f"/documents/{document}/labels")["items"]) == 1
    assert checker.read(f"/documents/{document}/labels")["items"] == []


def test_a_topic_keeps_an_owner(checker, ids):
    path = f"/topics/{ids['topic_id']}/members/{checker.id}"

    assert checker.delete(path).status_code == 409
    assert checker.patch(path, json={"role": "viewer"}).status_code == 409
    assert checker.read(f"/topics/{ids['topic_id']}")["role"] == "owner"


def test_a_writer_is_refused_whatever_does_not_name_writers(system, checker, ids):
    writer, story = system.checker(), f"/stories/{ids['story_id']}"
    checker.ok("POST", f"{story}/members", json={"name": writer.name, "role": "writer"})
    query = {"draft_id": checker.read(f"{story}/draft")["id"], "sentence": 0, "text": "Source?", "send": True}
    ids["query_id"] = checker.ok("POST", f"{story}/queries", json=query)["id"]
    walked = [each for each in operations(system) if each[1].startswith(TEAM_PATHS)]

    allowed = {each[2] for each in walked if call(writer, *each, ids).status_code not in (403, 404)}

    assert allowed == {
        *("get_story", "get_draft", "add_draft", "list_queries", "reply_to_query"),
        *("add_story_sources", "list_supplied_sources"),
    }
