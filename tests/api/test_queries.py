import io
import zipfile

import pytest
from sqlalchemy import select

from evidesk.jobs.queue import Kind
from evidesk.storage.tables import Query
from evidesk_gateway.stories.findings.cells import key_cells
from tests.support.documents import zipped
from tests.support.findings import Engine, compare
from tests.support.stories import Story
from tests.support.word import comments_in, entry, link, note_mark, paragraph, run, text_of, word_file

WRONG, RIGHT = "The editor, Jon Sopell, spoke for 12 minutes.", "The editor, Jon Sopel, spoke for 12 minutes."
NEXT = "Nobody listened."
SOURCE = ["Our editor Jon Sopel spoke for 21 minutes.", "The hall was full."]


def ask(story, was="Sopell", new="Sopel", text="One l.", sentence=0, **more):
    draft = story.read("/draft")
    start = draft["sentences"][sentence]["text"].index(was)
    change = None if new is None else {"start": start, "end": start + len(was), "text": new}
    return story.post("/queries", draft_id=draft["id"], sentence=sentence, text=text, change=change, **more)


def settle(story, query, state="fixed", by=None):
    return (by or story.checker).ok("PATCH", f"{story.path}/queries/{query['id']}", json={"state": state})


def exported(story, format="docx"):
    answer = story.checker.get(f"{story.path}/report", params={"format": format})
    assert answer.status_code == 200, answer.text
    return answer.content


@pytest.fixture
def story(checker):
    story = Story(checker)
    story.draft(f"{WRONG} {NEXT}")
    return story


def test_a_writer_sees_a_query_only_once_it_is_sent_and_answers_it(story, checker):
    writer = story.invite("writer")
    query = ask(story, passage={"source_id": story.add(SOURCE), "index": 0})
    path = f"{story.path}/queries"
    assert writer.read(path)["items"] == []
    assert writer.read("/stories")["items"][0]["progress"]["open_queries"] == 0
    assert writer.post(f"{path}/{query['id']}/replies", json={"text": "Guessed."}).status_code == 404

    story.post("/queries/send", ids=[query["id"]])
    [seen] = writer.read(path)["items"]
    assert (seen["text"], seen["change"]["text"], seen["passage"]) == ("One l.", "Sopel", None)
    assert writer.read("/stories")["items"][0]["progress"]["open_queries"] == 1
    assert checker.patch(f"{path}/{query['id']}", json={"text": "Other."}).status_code == 409

    assert writer.ok("POST", f"{path}/{query['id']}/replies", json={"text": "Sure?"})["state"] == "answered"
    assert story.post(f"/queries/{query['id']}/replies", text="Yes.")["state"] == "open"
    assert writer.patch(f"{path}/{query['id']}", json={"state": "dropped"}).status_code == 403
    assert settle(story, query, "dropped")["closed_by"] == checker.name


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"text": " "}, 422),
        ({"change": {"start": 4, "end": 400, "text": "x"}}, 422),
        ({"change": {"start": 0, "end": 3, "text": "The"}}, 422),
        ({"change": {"start": 0, "end": 3, "text": "a\nb"}}, 422),
        ({"passage": {"source_id": 999, "index": 0}}, 404),
        ({"sentence": 2}, 404),
        ({"draft_id": 999}, 409),
    ],
)
def test_a_bad_query_is_refused(story, checker, fields, status):
    body = {"draft_id": story.read("/draft")["id"], "sentence": 0, "text": "Why?"} | fields

    assert checker.post(f"{story.path}/queries", json=body).status_code == status
    assert story.read("/queries")["items"] == []


def test_a_writer_cannot_tell_what_the_pile_holds(system, story, checker):
    writer = story.invite("writer")
    checker.ok("POST", f"{story.path}/documents", files={"file": ("from-the-clerk.txt", b"A memo.")})
    system.work(Kind.EXTRACT)

    answers = [
        writer.ok("POST", f"{story.path}/documents", files={"file": ("mine.txt", content)})["items"][0]
        | {"id": 0}
        for content in (b"A memo.", b"Another memo.")
    ]
    draft = story.draft_file(f"{WRONG}[1]\n\n[1] from-the-clerk.txt".encode(), "draft.txt", by=writer)

    assert answers[0] == answers[1]
    assert [each["title"] for each in writer.read(f"{story.path}/supplied")["items"]] == ["mine.txt"] * 2
    assert [each["title"] for each in story.read("/documents")["items"]] == ["from-the-clerk.txt", "mine.txt"]
    assert draft["sentences"][0]["annotations"][0]["source_id"]
    assert writer.read(f"{story.path}/draft")["sentences"][0]["annotations"][0]["source_id"] is None


def test_an_editor_who_becomes_the_writer_loses_the_claims_and_can_have_them_back(story, checker):
    topic, other = story.claim(WRONG), story.invite()
    path = f"{story.path}/members/{other.id}"

    checker.ok("PATCH", path, json={"role": "writer"})
    assert (other.get(f"/topics/{topic}").status_code, other.read(story.path)["topic_ids"]) == (404, [])
    assert [each["role"] for each in story.read("/members")["items"]] == ["owner", "writer"]
    checker.ok("PATCH", path, json={"role": "viewer"})
    assert other.read(story.path)["topic_ids"] == [topic]
    checker.ok("PATCH", path, json={"role": "writer"})
    assert checker.patch(f"{story.path}/members/{checker.id}", json={"role": "writer"}).status_code == 409

    checker.ok("DELETE", story.path)
    assert (other.get(f"{story.path}/draft").status_code, other.read("/stories")["items"]) == (404, [])


@pytest.mark.parametrize("confidential", [False, True])
def test_a_finding_fills_in_a_query_but_not_from_a_confidential_source(
    story, checker, monkeypatch, confidential
):
    Engine(monkeypatch)
    source = story.add(SOURCE, title="The clerk's log")
    secrecy = {"confidential": confidential, "public_description": "A log"}
    checker.ok("PATCH", f"/documents/{story.documents(story.claim(NEXT))[source]}", json=secrecy)
    compare(story)

    start = story.read("/queries/start", sentence=0)
    ask(story, "12", "21", "Longer.", passage={"source_id": source, "index": 0})

    if confidential:
        assert start == {"text": "", "change": None, "passage": None, "withheld": True}
    else:
        assert start["text"] == f"The source has 21.\nThe clerk's log: “{SOURCE[0]}”"
        assert start["change"] == {"start": WRONG.index("12"), "end": WRONG.index("12") + 2, "text": "21"}
    changes = exported(story, "changes").decode()
    assert ("clerk" in changes, "A log" in changes) == (not confidential, confidential)
    assert "<b>12</b>" in changes
    assert "<b>21</b>" in changes
    assert comments_in(exported(story)) == ["Query 1: Longer."]


@pytest.mark.parametrize("title", ["The clerk's log", "Renamed"])
def test_a_query_is_held_back_once_the_source_that_it_quotes_is_confidential(
    story, checker, monkeypatch, title
):
    Engine(monkeypatch)
    source = story.add(SOURCE, title="The clerk's log")
    compare(story)
    query = ask(story, "12", "21", story.read("/queries/start")["text"])

    checker.ok("PATCH", f"/documents/{story.documents(story.claim(NEXT))[source]}", json={"title": title})
    checker.ok("PUT", f"{story.path}/documents/{source}/confidential", json={"confidential": True})

    refusals = [checker.get(f"{story.path}/report?format={each}") for each in ("docx", "changes")]
    refusals.append(checker.post(f"{story.path}/queries/send", json={"ids": [query["id"]]}))
    assert [each.status_code for each in refusals] == [409] * 3
    assert story.read("/queries")["items"][0]["held_back"]
    checker.ok("PATCH", f"{story.path}/queries/{query['id']}", json={"text": "Longer."})
    assert comments_in(exported(story)) == ["Query 1: Longer."]


@pytest.mark.parametrize("text", ["Log: “A word.”", "The cited source doesn't back this, but Log does."])
def test_a_query_that_names_a_confidential_source_is_not_sent_at_once(story, checker, text):
    source = story.add(SOURCE, title="Log")
    checker.ok("PUT", f"{story.path}/documents/{source}/confidential", json={"confidential": True})
    body = {"draft_id": story.read("/draft")["id"], "sentence": 0, "text": text, "send": True}

    assert checker.post(f"{story.path}/queries", json=body).status_code == 409
    assert story.read("/queries")["items"] == []


def test_removing_a_source_erases_the_lines_that_quote_it(system, story, checker):
    source = story.add(SOURCE, title="The clerk's log")
    text = f"Longer.\nThe clerk's log: “{SOURCE[0]}”"
    body = {"draft_id": story.read("/draft")["id"], "sentence": 0, "text": text}
    checker.ok("POST", f"{story.path}/queries", json=body, headers={"Idempotency-Key": "once"})
    document = f"/documents/{story.documents(story.claim(NEXT))[source]}"
    checker.ok("PATCH", document, json={"title": "Renamed"})

    checker.ok("DELETE", document)

    assert comments_in(exported(story)) == ["Query 1: Longer.(erased)"]
    again = checker.post(f"{story.path}/queries", json=body, headers={"Idempotency-Key": "once"})
    assert again.status_code == 409
    with system.database.read() as session:
        assert session.scalars(select(Query.source_titles).filter_by(story_id=story.id)).all() == [{}]


def test_only_the_cell_in_question_is_quoted_for_the_writer_and_the_record(checker, monkeypatch):
    Engine(monkeypatch)
    story, table = Story(checker), "Port,Boats,Berths,Cranes\nLittle Cove,31,40,1\nGreat Sound,58,70,2\n"
    story.draft("Great Sound has 31 boats.")
    checker.ok("POST", f"{story.path}/documents", files={"file": ("ports.csv", table)})
    checker.system.work(Kind.EXTRACT)
    [found] = compare(story)["items"]

    start = story.read("/queries/start")
    ask(story, "31", "58", start["text"], passage=start["passage"])
    topic = story.post(f"/findings/{found['id']}/take")["topic_id"]

    assert start["text"] == "The source has 58.\nports.csv: “Port: Great Sound; Boats: 58”"
    assert exported(story, "changes").decode().count("ports.csv") == 1
    assert [each["quote"] for each in checker.read(f"/topics/{topic}/evidence")["passages"]] == ["58"]


@pytest.mark.parametrize(
    ("statement", "marked", "expected"),
    [
        ("Killings rose from 754, by 28 percent.", [], [0, 1, 3]),
        ("It has nearly 13 million people.", [], [0, 1, 2]),
        ("Killings rose from 754.", [4], [0, 1, 4]),
        ("It is a large state.", [], []),
    ],
)
def test_a_rows_key_cells_name_it_and_hold_the_statements_figures(statement, marked, expected):
    assert key_cells("Illinois\t2015\t12,839,047\t754\t28.1\t", marked, statement) == expected


def test_the_writers_file_goes_out_and_comes_back_with_replies(story):
    body = paragraph(
        "The editor, ", link(run("Jon So")), run("pell", "<w:b/>"), WRONG[22:], note_mark(1), f" {NEXT}"
    )
    original = word_file(body, footnotes=entry("footnote", 1, "The log."))
    story.draft_file(original)
    ask(story)
    ask(story, NEXT, None, "Who says?", sentence=1)
    settle(story, ask(story, "12", "21"), "dropped")

    sent = exported(story)

    assert comments_in(sent) == ["Query 1: One l.", "Query 2: Who says?"]
    assert (text_of(sent), text_of(sent, reject=story.checker.name)) == (f"{RIGHT} {NEXT}", f"{WRONG} {NEXT}")
    with zipfile.ZipFile(io.BytesIO(sent)) as archive, zipfile.ZipFile(io.BytesIO(original)) as first:
        assert archive.read("word/footnotes.xml") == first.read("word/footnotes.xml")
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    # A reply as Word writes it: with no place in the text, and tied to its comment by paragraph ids.
    ids = 'xmlns:x="x" x:paraId="{}"'.format
    head, _, tail = members["word/comments.xml"].rpartition("<w:p>")
    reply = f'<w:comment w:id="90" w:author="Wes"><w:p {ids("B")}>{run("I was there.")}</w:p></w:comment>'
    members["word/comments.xml"] = f"{head}<w:p {ids('A')}>{tail}".replace(
        "</w:comments>", f"{reply}</w:comments>"
    )
    members["word/commentsExtended.xml"] = f'<all><one {ids("B")} x:paraIdParent="A"/></all>'

    for version in range(2):
        draft = story.draft_file(zipped(members | {f"customXml/{version}.xml": "<a/>"}))

    first, second, _ = story.read("/queries")["items"]
    assert (first["as_proposed"], first["state"], second["state"]) == (True, "open", "answered")
    assert [(each["by"], each["text"]) for each in second["replies"]] == [("Wes", "I was there.")]
    assert [[note["kind"] for note in each["annotations"]] for each in draft["sentences"]] == [
        ["link", "note"],
        [],
    ]
    assert "tracked changes" in draft["warning"]
    assert comments_in(exported(story)) == ["Query 1: One l.", "Query 2: Who says?", "I was there."]


def test_a_pasted_draft_gets_a_plain_file_that_reads_the_same(story):
    before = story.draft(f"Harbour & <port>\n\n{WRONG}[1] {NEXT}\n\n[1] The log, page 2.")
    ask(story, sentence=1, text="<b>One</b> l.\x07\nReally.")

    sent = exported(story)
    after = story.draft_file(sent)

    assert comments_in(sent) == ["Query 1: <b>One</b> l.Really."]
    assert [each["text"] for each in after["sentences"]] == ["Harbour & <port>", RIGHT, NEXT]
    assert [each["annotations"] for each in after["sentences"]] == [
        each["annotations"] for each in before["sentences"]
    ]


@pytest.fixture
def contradicted(story, checker):
    source, topic = story.add(SOURCE), story.claim(WRONG)
    checker.label(story.documents(topic)[source], 0, stance="contradicts", note="private")
    checker.ok("PUT", f"/topics/{topic}/verdict", json={"rating": "False"})
    return topic


@pytest.mark.slow
def test_one_confirmation_makes_a_corrected_sentence_supported(story, contradicted):
    query, editor = ask(story), story.invite()

    draft = story.draft(f"{NEXT} {RIGHT}")
    assert [each["edits"] for each in draft["sentences"]] == [[], [{"start": 16, "end": 21, "was": "Sopell"}]]
    assert story.checklist()[contradicted]["statement"]["change"] == "changed"
    assert settle(story, query, by=editor)["state"] == "fixed"

    item = story.checklist()[contradicted]
    assert (item["claim"], item["state"], item["statement"]["change"]) == (RIGHT, "supported", None)
    report = exported(story, "md").decode()
    assert "Query 1: fixed" in report
    assert "Verdict" not in report
    assert "Unsourced" not in report


@pytest.mark.parametrize("revised", [WRONG, RIGHT.replace("12", "13")])
@pytest.mark.slow
def test_evidence_does_not_carry_over_to_other_words(story, contradicted, revised):
    query = ask(story)
    story.draft(f"{revised} Bye.")

    assert not settle(story, query)["as_proposed"]

    item = story.checklist()[contradicted]
    assert (item["claim"], item["state"]) == (WRONG, "contradicted")


@pytest.mark.slow
def test_a_sentence_with_two_errors_is_supported_only_when_both_are_fixed(story, contradicted):
    name, figure = ask(story), ask(story, "12", "21")
    story.draft(RIGHT)
    settle(story, name)
    assert story.checklist()[contradicted]["state"] == "contradicted"
    assert "change “12” to “21”" in comments_in(exported(story))[0]

    story.draft(RIGHT.replace("12", "21"))
    settle(story, figure)

    assert story.checklist()[contradicted]["state"] == "supported"


@pytest.mark.parametrize("stance", ["supports", None])
@pytest.mark.parametrize(("quoted", "state"), [(True, "supported"), (False, "unread")])
@pytest.mark.slow
def test_support_for_the_old_words_carries_over_only_from_the_querys_passage(
    story, checker, stance, quoted, state
):
    source, topic = story.add(SOURCE), story.claim(WRONG)
    checker.label(story.documents(topic)[source], 0, stance=stance)
    query = ask(story, passage={"source_id": source, "index": 0 if quoted else 1})
    story.draft(f"{RIGHT} {NEXT}")

    settle(story, query)

    checker.system.work()
    item = story.checklist()[topic]
    assert (item["claim"], item["state"]) == (RIGHT, state)


@pytest.mark.slow
def test_a_fix_leaves_a_claim_in_a_checkers_own_words_to_them(story, checker):
    story.draft("Fares rose 12% and arrivals rose 12% too.")
    topic = story.claim("Fares rose 12%", sentence=0)
    query = ask(story, "12% too", "21% too")
    story.draft("Fares rose 12% and arrivals rose 21% too.")

    settle(story, query)

    item = story.checklist()[topic]
    assert (item["claim"], item["statement"]["change"]) == ("Fares rose 12%", "changed")


@pytest.mark.slow
def test_a_fix_confirms_nothing_if_the_context_has_changed_too(story, checker):
    story.draft("Ana Ruiz ran the port. She earned £90,000.")
    source, topic = story.add(["Ana Ruiz earned £80,000."]), story.claim("She earned £90,000.")
    checker.label(story.documents(topic)[source], 0, stance="contradicts")
    query = ask(story, "90", "80", sentence=1)
    story.draft("Eva Lund ran the port. She earned £80,000.")

    assert settle(story, query)["as_proposed"]

    item = story.checklist()[topic]
    assert (item["state"], item["statement"]["change"]) == ("contradicted", "changed")


def test_a_query_follows_a_sentence_that_is_wholly_rewritten_as_proposed(story):
    ask(story, NEXT, "The hall was full.", sentence=1)

    story.draft(f"The hall was full. {WRONG}")

    [query] = story.read("/queries")["items"]
    assert (query["sentence"], query["as_proposed"]) == (0, True)
