"""What an edition gives to people outside its team, and confidential sources."""

import json
import tarfile

import pytest
from sqlalchemy import select

from evidesk.jobs.queue import Kind
from evidesk.storage.tables.record import Edition, EditionFile
from evidesk_gateway.sources.documents.addresses import public
from tests.api.test_editions import approve, files, verdict
from tests.releases.record import HERE, LOGIN
from tests.support.stories import Story
from tests.support.system import CLAIM, REPORT, System

MEMO = {"confidential": True, "public_description": "An internal memo"}


def publish(checker, topic, rating="True"):
    verdict(checker, topic, rating)
    number = approve(checker, checker, topic, comment="A typo.")["edition"]
    checker.ok("PATCH", f"/topics/{topic}/editions/{number}", json={"shared": True})


def upload(checker, topic, name, text):
    added = checker.ok("POST", f"/topics/{topic}/documents", files={"file": (name, text.encode())})
    checker.system.work(Kind.EXTRACT)
    return added["items"][0]["id"]


def shared_text(system, topic):
    return "".join(files(system.checker(), topic, 1).values())


def test_outsiders_get_only_the_quoted_words_and_the_team_can_see_what_that_is(system, checker):
    topic = checker.topic()
    sentences = ["Before it.", "Felt says arrivals fell by his count.", "After it."]
    document = checker.add(topic, sentences, title="Bulletin", url="https://example.org/b")
    start = checker.read(f"/documents/{document}")["text"].index("arrivals fell")
    checker.label(document, 1, stance="supports", quote={"start": start, "end": start + 13})
    table = upload(
        checker, topic, "t.csv", "Port,Arrivals,Informant\nDover,412,Woodward\nHull,97,Bernstein\n"
    )
    start = checker.read(f"/documents/{table}")["text"].index("412")
    row = next(each for each in checker.read(f"/documents/{table}")["sentences"] if "412" in each["text"])
    checker.label(table, row["index"], quote={"start": start, "end": start + 3})
    publish(checker, topic)

    shared = files(system.checker(), topic, 1)

    for format, file in shared.items():
        preview = checker.get(f"/topics/{topic}/editions/1", params={"format": format, "as_shared": True})
        assert preview.text == file
        assert not any(
            words in file for words in ("Before it", "Felt says", "his count", "Woodward", "t.csv")
        )
    assert "…<mark>arrivals fell</mark>…" in shared["html"].replace("\u2068", "").replace("\u2069", "")
    assert "| Dover | <b>412</b> |" in shared["md"]
    assert [each["quote"] for each in json.loads(shared["json"])["passages"]] == ["arrivals fell", "412"]
    assert "Felt says" in files(checker, topic, 1)["html"]


def test_an_edition_from_0_2_0_is_narrowed_for_outsiders_and_unchanged_for_its_team(tmp_path):
    with tarfile.open(HERE / "0.2.0.tar.xz") as archive:
        archive.extractall(tmp_path, ["./data/evidesk.db"], filter="data")
    system = System(tmp_path / "data")
    checker = system.client()
    checker.ok("POST", "/login", json=LOGIN)
    with system.database.read() as session:
        topic = session.scalars(select(Edition.topic_id)).one()
        stored = {each.format: each.content.decode() for each in session.scalars(select(EditionFile))}
    data = json.loads(stored["json"])
    [passage], [source] = data["passages"], data["sources"]
    checker.ok("PATCH", f"/topics/{topic}/editions/1", json={"shared": True})

    shared = shared_text(system, topic)
    assert passage["quote"] in shared
    assert source["sha256"] in shared
    assert passage["after"] not in shared
    checker.ok("PATCH", f"/documents/{source['id']}", json=MEMO)

    assert source["sha256"] not in shared_text(system, topic)
    assert files(checker, topic, 1) == stored


def test_claim_review_cites_only_public_addresses(checker):
    topic = checker.topic(url="http://intranet/speech")
    checker.label(upload(checker, topic, "from-mark-felt.txt", REPORT[1]), 0)
    for url in ("http://10.0.0.7/a", "https://example.org/b?token=felt", "https://example.org/c"):
        checker.label(checker.add(topic, [f"Arrivals fell {len(url)}%."], title="Bulletin", url=url), 0)
    secret = checker.add(topic, title="Felt's blog", url="https://example.org/felt")
    checker.label(secret, 1)
    checker.ok("PATCH", f"/documents/{secret}", json=MEMO)
    publish(checker, topic, "Unproven")

    text = files(checker, topic, 1)["claimreview"]

    review = json.loads(text)
    assert review["citation"] == [
        {"@type": "CreativeWork", "name": "Bulletin", "url": "https://example.org/c"}
    ]
    assert not any(words in text.lower() for words in ("felt", "intranet"))
    assert "ratingValue" not in review["reviewRating"]


@pytest.mark.parametrize(
    "url",
    [
        "http://localhost:8000/a",
        "http://127.1/a",
        "http://[::1]/a",
        "http://192.168.1.4/a",
        "http://wiki/a",
        "http://Wiki.Local./a",
        "https://intranet.example.org/a",
        "https://felt:secret@example.org/a",
        "https://example.org/a?X-Amz-Signature=1",
        "https://example.org/a?b=1&api_key=2",
        "https://example.org/a#access_token=1",
        "file:///felt.txt",
    ],
)
def test_a_private_address_is_not_public(url):
    assert public(url) is None


@pytest.mark.parametrize(
    "url",
    ["https://example.org/a?author=1&keyword=2&monkey=3", "https://пример.рф/a", "https://home.cern/key"],
)
def test_an_ordinary_address_is_public(url):
    assert public(url) == url


@pytest.fixture
def published(checker):
    topic = checker.topic()
    document = checker.add(topic, title="Felt's memo", author="Mark Felt", url="https://example.org/felt")
    checker.label(document, 1, stance="supports")
    publish(checker, topic)
    return topic, document


def assert_concealed(system, topic):
    shared = shared_text(system, topic)
    assert "felt" not in shared.lower()
    assert "An internal memo" in shared
    assert REPORT[1] in shared


def test_marking_later_protects_a_shared_edition_even_once_the_source_is_gone(system, checker, published):
    topic, document = published
    before, editor, path = files(checker, topic, 1), checker.invite(topic), f"/documents/{document}"

    editor.ok("PATCH", path, json=MEMO)
    assert_concealed(system, topic)
    assert editor.patch(path, json={"confidential": False}).status_code == 403
    checker.ok("PATCH", path, json={"confidential": False})
    assert "Mark Felt" in shared_text(system, topic)
    assert checker.ok("PATCH", path, json={"confidential": True}).items() >= MEMO.items()
    checker.ok("DELETE", path)

    assert_concealed(system, topic)
    assert files(checker, topic, 1) == before


@pytest.mark.parametrize("marked_first", [True, False])
def test_every_reading_of_a_file_is_confidential(system, checker, marked_first):
    topic = checker.topic()
    old = upload(checker, topic, "felt.txt", REPORT[1])
    checker.ok("PATCH", f"/documents/{old}", json={"author": "Mark Felt"} | (MEMO if marked_first else {}))
    checker.label(old, 0)
    publish(checker, topic)

    new = checker.ok("POST", f"/documents/{old}/read-again")["id"]
    system.work(Kind.EXTRACT)
    if not marked_first:
        checker.ok("PATCH", f"/documents/{new}", json=MEMO)

    assert checker.read(f"/documents/{new}").items() >= MEMO.items()
    assert_concealed(system, topic)


@pytest.mark.parametrize("story_has_it", [True, False])
@pytest.mark.parametrize("how", ["reuse", "move"])
def test_the_mark_goes_with_a_source(system, checker, published, how, story_has_it):
    topic, document = published
    source = checker.ok("PATCH", f"/documents/{document}", json=MEMO)["source_id"]
    story = Story(checker)
    if story_has_it:
        story.add(REPORT, title="Felt again")

    if how == "reuse":
        story.post("/reused-sources", source_id=source)
    else:
        story.post(f"/claims/{topic}/move")

    claim = story.claim(f"{CLAIM}, again")
    [copy] = story.documents(claim).values()
    checker.label(copy, 1)
    publish(checker, claim)
    assert_concealed(system, claim)
    assert_concealed(system, topic)


def test_a_source_that_is_withdrawn_after_approval_leaves_the_shared_edition_which_says_so(system, checker):
    topic = checker.topic()
    document = checker.add(topic, ["Felt saw arrivals fall."], title="Garage")
    checker.label(document, 0, stance="supports")
    publish(checker, topic)
    stored = files(checker, topic, 1)

    def withdraw():
        checker.ok("POST", f"/documents/{document}/withdraw", json={"reason": "He took it back."})

    withdraw()
    assert not any(word in shared_text(system, topic) for word in ("Felt", "Garage", "took it back"))
    assert shared_text(system, topic).count("withdrawn after approval: 1") == 2
    checker.ok("DELETE", f"/documents/{document}/withdraw")
    assert "Felt" in shared_text(system, topic)
    withdraw()
    checker.ok("DELETE", f"/documents/{document}")
    system.erase()
    assert "Felt" not in shared_text(system, topic)
    assert files(checker, topic, 1) == stored


def test_the_opening_words_that_stand_for_a_title_stay_with_the_team(system, checker):
    topic = checker.topic()
    document = checker.add(topic, ["Felt here, off the record.", "Arrivals fell."])
    checker.label(document, 1, stance="supports")
    publish(checker, topic)

    assert "Felt here" in files(checker, topic, 1)["md"]
    assert "Felt" not in shared_text(system, topic)
    checker.ok("DELETE", f"/documents/{document}")
    assert "Felt" not in shared_text(system, topic)
