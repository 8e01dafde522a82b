"""No answer tells a checker anything about another team's story or sources, or of another's notes.

The routes come from the OpenAPI schema, so a new one is covered as soon as it exists.
"""

import io
import re
import zipfile
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from itertools import product, takewhile

import httpx
import pytest
from sqlalchemy import select

from evidesk.findings.records import Reason
from evidesk.jobs.queue import Kind
from evidesk.learning.predictor_schemas import Hit
from evidesk.storage.tables import StoredFinding, Topic
from evidesk.stories.findings import Result
from evidesk_gateway.app import create_app
from tests.api.test_access import BODIES, operations
from tests.support.live import listening
from tests.support.stories import Story
from tests.support.system import CLAIM, REPORT

SECRET = "quaggamoth"
ABSENT = 2_000_000_000
# Path parameters that name nothing of a team's by themselves.
PLAIN = {"index": 1, "number": 1, "page": 1, "user_id": 1, "token_id": ABSENT, "finding_id": "f"}


def team_with_work(checker, word):
    """Gives the ids of a story that has `word` in everything that can be written."""
    story = Story(checker, f"Arrivals, {word}")
    source = story.add([REPORT[0], f"{REPORT[1]} {word}"], title=f"Yearbook {word}")
    story.draft(f"{CLAIM}, says {word}.")
    topic = story.claim(f"{CLAIM}, says {word}.")
    document = story.documents(topic)[source]
    checker.label(document, 1, stance="supports", note=word)
    comment = checker.ok("POST", f"/documents/{document}/comments", json={"index": 1, "text": word})["id"]
    checker.ok("PUT", f"/topics/{topic}/verdict", json={"rating": "True", "summary": word})
    for action in ("submit", "approve"):
        checker.ok("POST", f"/topics/{topic}/reviews", json={"action": action})
    draft_id = story.read("/draft")["id"]
    return {
        "query_id": story.post("/queries", draft_id=draft_id, sentence=0, text=word, send=True)["id"],
        "story_id": story.id,
        "source_id": source,
        "topic_id": topic,
        "document_id": document,
        "comment_id": comment,
    }


@pytest.fixture(params=["stranger", "admin", "former member"])
def outsider(request, system, checker, theirs):
    if request.param != "former member":
        return system.checker(admin=request.param == "admin")
    former = checker.invite(theirs["topic_id"], "owner")
    checker.ok("DELETE", f"/stories/{theirs['story_id']}/members/{former.id}")
    return former


@pytest.fixture
def theirs(checker):
    return team_with_work(checker, SECRET)


def schema_of(system, method, path):
    return system.app.openapi()["paths"].get(f"/api/v1{path}", {}).get(method.lower(), {})


def ids_in_body(system, method, path):
    content = schema_of(system, method, path).get("requestBody", {}).get("content", {})
    name = content.get("application/json", {}).get("schema", {}).get("$ref", "").rpartition("/")[2]
    required = system.app.openapi()["components"]["schemas"].get(name, {}).get("required", [])
    # A draft's id only says which version was seen. Any other than the story's is a conflict.
    return [field for field in required if field.endswith("_id") and field != "draft_id"]


@pytest.mark.slow
def test_their_ids_are_answered_as_ids_that_never_existed(system, theirs, outsider):
    """Each of their ids is also tried beside the outsider's own, which gets past a route's first check."""
    own = team_with_work(outsider, "dodo")
    compared = 0
    for method, path, name in operations(system):
        in_body = ids_in_body(system, method, path)
        names = [each for each in re.findall(r"{(\w+)}", path) if each not in PLAIN] + in_body
        for foreign in product([True, False], repeat=len(names)):
            if not any(foreign):
                continue
            answers = []
            for others in theirs, dict.fromkeys(theirs, ABSENT):
                ids = {
                    each: (others if is_foreign else own)[each]
                    for each, is_foreign in zip(names, foreign, strict=True)
                }
                body = BODIES.get(name, {}) | {each: ids[each] for each in in_body}
                answer = outsider.request(
                    method, path.format_map(PLAIN | ids), params={"q": "arrivals"}, json=body
                )
                answers.append((answer.status_code, re.sub(r"\d+", "N", answer.json()["detail"])))
            assert answers[0] == answers[1], name
            assert answers[0][0] == 404, name
            compared += 1

    assert compared > 80


def readable_text(answer):
    """A workbook or a Word file is a ZIP, in which no word could be found."""
    if not answer.content.startswith(b"PK"):
        return f"{answer.headers} {answer.text}"
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        return " ".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def everything_readable(system, checker, ids):
    """The answer to each GET, in each format, scope and manner of searching that it offers."""
    for method, path, name in operations(system):
        schema = schema_of(system, method, path)
        if method == "GET" and schema and "text/event-stream" not in str(schema["responses"]):
            choices = {
                each["name"]: each["schema"]["enum"]
                for each in schema.get("parameters", [])
                if "enum" in each["schema"]
            }
            for chosen in product(*choices.values()):
                params = {"q": "arrivals", "claim": CLAIM, **dict(zip(choices, chosen, strict=True))}
                answer = checker.get(path.format_map(PLAIN | ids), params=params)
                assert answer.status_code < 500, name
                assert answer.status_code != 422, f"Give {name} the arguments that it needs: {answer.text}"
                yield (name, params.get("by")), readable_text(answer)


ROLES = ("owner", "editor", "viewer", "removed", "outsider", "admin", "writer")
MARKER = re.compile(r"zz([a-z]+)zz")


def plant_markers(system, people):
    """Shares an edition of a claim that has a marker in every private place.

    Gives its ids, and the markers that the whole team may read.
    """
    owner, planted = people["owner"], set()

    def marker(place):
        planted.add(place)
        return f"zz{place}zz"

    def add(place, **details):
        sentences = [
            f"Arrivals, {marker(place + 'neighbour')}.",
            f"Arrivals fell, {marker(place + 'quote')}.",
        ]
        return story.add(sentences, title=marker(place + "title"), **details)

    story = Story(owner, marker("story"))
    for role in ("editor", "viewer", "removed"):
        story.post("/members", name=people[role].name, role="editor")
    sources = {place: add(place) for place in ("open", "withdrawn", "unquoted", "outdated")}
    sources["secret"] = add(
        "secret",
        author=marker("author"),
        publisher=marker("publisher"),
        url=f"https://example.org/{marker('url')}",
        archive_url=f"https://example.org/{marker('archive')}",
    )
    file = (
        f"{marker('filename')}.txt",
        f"Arrivals rose.\n\nArrivals sank, {marker('uploadquote')}.".encode(),
    )
    sources["upload"] = owner.ok("POST", f"{story.path}/documents", files={"file": file})["items"][0]["id"]
    system.work(Kind.EXTRACT)
    story.post("/members", name=people["writer"].name, role="writer")
    people["writer"].ok(
        "POST", f"{story.path}/documents", json={"text": "Mine.", "title": marker("supplied")}
    )
    draft = story.draft(f"{CLAIM}, says {marker('draft')}.[1]\n\n[1] {marker('footnote')}")
    for place in "unsent", "sent":
        change = {"start": 0, "end": 1, "text": marker(place + "change")}
        passage = {"source_id": sources["secret"], "index": 1}
        asked = {"text": marker(place), "change": change, "passage": passage, "send": place == "sent"}
        query_id = story.post("/queries", draft_id=draft["id"], sentence=0, **asked)["id"]
        story.post(f"/queries/{query_id}/replies", text=marker(place + "reply"))
    story.claim(f"{CLAIM}, says {marker('otherclaim')}.")
    topic = story.claim(f"{CLAIM}, says {marker('oldwording')}.")
    by_source = story.documents(topic)
    documents = {place: by_source[source] for place, source in sources.items()}
    owner.label(documents["outdated"], 1, stance="supports")
    owner.ok("PATCH", f"/topics/{topic}", json={"claim": f"{CLAIM}, says {marker('claim')}."})
    for role in ROLES[:4]:
        people[role].label(documents["open"], 1, stance="supports", note=f"zznote{role}zz")
    for place in ("withdrawn", "secret", "upload"):
        owner.label(documents[place], 1, stance="supports")
    owner.ok("PATCH", f"{story.path}/members/{people['viewer'].id}", json={"role": "viewer"})
    owner.ok("POST", f"/documents/{documents['withdrawn']}/withdraw", json={"reason": marker("reason")})
    comment = {"index": 1, "text": marker("comment")}
    comment_id = owner.ok("POST", f"/documents/{documents['open']}/comments", json=comment)["id"]
    owner.ok("PATCH", f"/topics/{topic}/me", json={"conclusion": marker("conclusion")})
    owner.ok("PUT", f"/topics/{topic}/verdict", json={"rating": "True", "summary": marker("verdict")})
    for role, action in ("owner", "submit"), ("editor", "approve"):
        people[role].ok(
            "POST", f"/topics/{topic}/reviews", json={"action": action, "comment": marker(action)}
        )
        people[role].ok(
            "POST",
            f"{story.path}/reviews",
            json={
                "action": action,
                "comment": marker(action + "story"),
                "revision": story.read("/reviews")["revision"],
            },
        )
    owner.ok("PATCH", f"/topics/{topic}/editions/1", json={"shared": True})
    secrecy = {"confidential": True, "public_description": marker("description")}
    owner.ok("PATCH", f"/documents/{documents['secret']}", json=secrecy)
    owner.ok("DELETE", f"{story.path}/members/{people['removed'].id}")
    system.work()
    # A finding's own words. Its passages' text is read from the sources.
    with system.database.write() as session:
        reason = Reason("figure", 0, 1, marker("finding"))
        result = Result(finding="differs", risk=1, reasons=(reason,), passages=[], context=())
        own = {"draft_id": story.read("/draft")["id"], "sentence": 0, "basis": "", "key": ""}
        session.add(StoredFinding(**own, result=result.model_dump(mode="json")))
    ids = {"story_id": story.id, "topic_id": topic, "comment_id": comment_id, "query_id": query_id}
    ids |= {"source_id": sources["open"], "document_id": documents["open"]}
    return ids, planted


@pytest.mark.slow
def test_each_role_finds_only_its_own_markers(system):
    people = {role: system.checker(admin=role == "admin") for role in ROLES}
    replica = create_app(system.settings)
    with listening(replica) as port, ExitStack() as stack:
        streams = {role: stack.enter_context(event_lines(port, each)) for role, each in people.items()}
        ids, planted = plant_markers(system, people)
        heard = {role: heard_so_far(streams[role], each) for role, each in people.items()}
    replica.state.context.database.close()
    shared = {"claim", "verdict", "openquote", "opentitle", "secretquote", "description", "uploadquote"}

    for role, person in people.items():
        found = defaultdict(set)
        for (name, _), text in everything_readable(system, person, ids):
            for place in MARKER.findall(text):
                found[place].add(name)

        # Equal, and not only a subset, so that a marker that nobody can find fails the test too.
        expected = planted | {f"note{role}"} if role in ROLES[:3] else shared
        if role == "writer":
            expected = shared | {"story", "draft", "footnote", "supplied", "sent", "sentchange", "sentreply"}
            # What they have of the shared edition, they have only as any account does.
            assert all(
                found[place]
                <= {"get_edition", "list_shared_editions", "list_similar_claims", "search_everything"}
                for place in shared
            )
            assert set(re.findall(r'"kind":"(\w+)"', heard[role])) == {"for_writer"}
        assert set(found) == expected, (role, {place: found.get(place) for place in expected ^ set(found)})
        assert found["finding"] <= {"get_findings", "get_query_start"}
        assert not found[f"note{role}"] & {"export", "get_story_report", "get_edition", "get_story_edition"}
        assert not MARKER.search(heard[role])
        assert (f'"topic_id":{ids["topic_id"]},' in heard[role]) == (role in ROLES[:4])


@contextmanager
def event_lines(port, person):
    url, headers = f"http://127.0.0.1:{port}/api/v1/events", {"Authorization": f"Bearer {person.token}"}
    with httpx.stream("GET", url, headers=headers, timeout=60, trust_env=False) as stream:
        lines = stream.iter_lines()
        assert "event: ready" in lines
        yield lines


def heard_so_far(lines, person):
    """Events come in order, so one of the person's own marks the end."""
    end = f'"topic_id":{person.topic("The end")},'
    return " ".join(takewhile(lambda line: end not in line, lines))


@pytest.mark.parametrize("route", ["report", "checklist"])
@pytest.mark.slow
def test_a_claim_that_moves_during_a_request_shows_nothing_of_its_new_story(
    system, checker, route, monkeypatch
):
    story, other = Story(checker), Story(checker, SECRET)
    viewer = story.invite("viewer")
    story.add(REPORT)
    other.add([f"Arrivals fell, {SECRET}."], title=SECRET)
    topic = story.claim(CLAIM)

    def move_then_rank(members, asked, rank=system.predictor.rankings):
        other.post(f"/claims/{topic}/move")
        [document] = [
            each
            for each in other.documents(topic).values()
            if SECRET in checker.get(f"/documents/{each}").text
        ]
        hit = Hit(document_id=document, index=0, score=0.9)
        return {id_: each.model_copy(update={"best": [hit]}) for id_, each in rank(members, asked).items()}

    monkeypatch.setattr(system.predictor, "rankings", move_then_rank)
    answer = viewer.get(f"{story.path}/{route}")

    assert answer.status_code == 200
    assert SECRET not in answer.text
    assert viewer.get(f"/topics/{topic}").status_code == 404


def test_a_read_sees_nothing_that_was_written_after_its_first_statement(system, checker):
    topic = checker.topic()
    claim = select(Topic.claim).filter_by(id=topic)
    with system.database.read() as session:
        assert session.scalar(claim) == CLAIM
        checker.ok("PATCH", f"/topics/{topic}", json={"claim": SECRET})
        assert session.scalar(claim) == CLAIM


@pytest.mark.slow
def test_no_list_search_or_export_holds_their_words(system, checker, theirs, outsider):
    own = team_with_work(outsider, "dodo")
    system.work()

    def revealing(reader, ids):
        return {call for call, text in everything_readable(system, reader, ids) if SECRET in text}

    assert revealing(outsider, own) == set()
    # Their own team finds the word in these very answers, so the search above can fail.
    assert revealing(checker, theirs) >= {
        ("list_stories", None),
        ("list_reusable_sources", None),
        ("list_similar_claims", None),
        ("search_everything", "words"),
        ("search_everything", "meaning"),
        ("get_story_report", None),
    }


def test_adding_what_they_hold_is_answered_like_adding_anything(system, checker):
    def add_all(client, path):
        answers = [
            client.post(f"{path}/documents", json={"text": "A leaked memo."}),
            client.post(f"{path}/documents", files={"file": ("memo.txt", b"Another leaked memo.")}),
            client.post(f"{path}/documents", json={"url": "https://memo.invalid/leak"}),
        ]
        return [answer.json()["items"][0] | {"id": None} for answer in answers]

    theirs = Story(checker)
    first = add_all(checker, theirs.path)
    system.work(Kind.EXTRACT)
    outsider = system.checker()

    assert add_all(outsider, Story(outsider).path) == first
    assert add_all(outsider, f"/topics/{outsider.topic()}") == first
    assert all(each["duplicate"] for each in add_all(checker, theirs.path))


@pytest.mark.slow
def test_what_goes_to_the_writer_holds_only_the_draft_and_the_queries(system):
    people = {role: system.checker() for role in ROLES}
    ids, _ = plant_markers(system, people)

    def markers(format):
        answer = people["owner"].get(f"/stories/{ids['story_id']}/report", params={"format": format})
        return set(MARKER.findall(readable_text(answer))) - {"story"}

    queries = {"sent", "sentchange", "unsent", "unsentchange"}
    assert markers("docx") == queries | {"draft", "footnote"}
    assert markers("changes") == queries | {"description"}
