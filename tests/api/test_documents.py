import hashlib
import io
import zipfile
from email.message import EmailMessage
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from sqlalchemy import event

from evidesk.jobs.queue import Kind
from evidesk.jobs.runner import Handler
from evidesk.sources import MAX_FILE_BYTES
from evidesk_ingest import extract
from evidesk_ingest.extraction_job import mark_failed
from evidesk_ingest.fetch_job import Fetcher
from tests.support.documents import lines, pdf

READING = (Kind.FETCH, Kind.EXTRACT)
TEXT = "😀 Dr. Lee counted 3.5 million visitors.\r\n\r\nThat is\r\nfewer than before."
PAGE = (
    b"<!doctype html><html><head><title>Harbour figures</title></head><body><article><p>"
    + b"Arrivals at the harbour fell by twelve per cent last year, the port authority said. " * 6
    + b"</p><script>alert(1)</script></article></body></html>"
)


@pytest.fixture
def topic(checker):
    return checker.topic()


def post(checker, topic, **options):
    items = checker.ok("POST", f"/topics/{topic}/documents", **options)["items"]
    checker.system.work(*READING)
    return [checker.read(f"/documents/{item['id']}") | {"duplicate": item["duplicate"]} for item in items]


@pytest.fixture
def site(system, monkeypatch):
    """A loopback server that the ingest job may fetch from."""

    class Site(BaseHTTPRequestHandler):
        status = 200

        def do_GET(self):
            self.send_response(Site.status)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(PAGE)

        def log_message(self, *_):
            pass

    allowed = system.settings.model_copy(update={"fetch_allowed_hosts": ("127.0.0.1",)})
    monkeypatch.setitem(system.handlers, Kind.FETCH, Handler(Fetcher(allowed), mark_failed))
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        Site.url = f"http://127.0.0.1:{server.server_port}/figures"
        yield Site
        server.shutdown()


def test_offsets_count_code_points(checker, topic):
    [document] = post(checker, topic, json={"text": TEXT})

    assert [" ".join(sentence["text"].split()) for sentence in document["sentences"]] == [
        "😀 Dr. Lee counted 3.5 million visitors.",
        "That is fewer than before.",
    ]
    assert all(
        document["text"][each["start"] : each["end"]] == each["text"] for each in document["sentences"]
    )


def test_a_document_is_not_labelled_until_ready(checker, topic):
    [added] = checker.ok("POST", f"/topics/{topic}/documents", json={"text": TEXT})["items"]

    assert added["status"] == "processing"
    assert checker.put(f"/documents/{added['id']}/labels/0", json={"evidence": True}).status_code == 409
    assert checker.read(f"/documents/{added['id']}/suggestions")["stale"]


def test_a_long_document_is_stored_whole(checker, topic):
    sentences = [f"Sentence {number}." for number in range(4_500)]
    [document] = post(checker, topic, json={"sentences": sentences})

    assert [sentence["text"] for sentence in document["sentences"]] == sentences
    assert [job.queue for job in checker.system.jobs(Kind.EMBED)] == ["encode-slow"]


def test_the_same_source_is_recognised_within_a_topic(checker, topic):
    [first] = post(checker, topic, json={"text": TEXT})
    [again] = post(checker, topic, files={"file": ("copy.txt", TEXT.encode())})
    [elsewhere] = post(checker, checker.topic(), json={"text": TEXT})

    assert (again["id"], again["duplicate"], elsewhere["duplicate"]) == (first["id"], True, False)


def test_an_original_downloads_and_is_never_rendered(checker, topic):
    [document] = post(checker, topic, files={"file": ('a";ü.pdf', PAGE, "application/pdf")})
    response = checker.get(f"/documents/{document['id']}/original")

    assert (document["title"], document["media_type"]) == ("Harbour figures", "text/html")
    assert (response.content, document["sha256"]) == (PAGE, hashlib.sha256(PAGE).hexdigest())
    assert response.headers["content-type"] == "application/octet-stream"
    assert response.headers["content-disposition"].startswith("attachment;")
    assert "sandbox" in response.headers["content-security-policy"]


def test_one_bad_item_does_not_sink_a_zip(checker, topic):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.txt", TEXT)
        archive.writestr("b.pdf", b"%PDF-1.7 cut short")
        archive.writestr("c.csv", "Title;Text;URL\nRow;Arrivals rose last year.;javascript:alert(1)\n")

    good, bad, row = post(checker, topic, files={"file": ("all.zip", packed.getvalue())})

    assert [each["status"] for each in (good, bad, row)] == ["ready", "failed", "ready"]
    assert "b.pdf" in bad["title"]
    assert bad["error"]
    assert (row["title"], row["url"]) == ("Row", None)


def test_a_refused_page_can_be_retried(checker, topic, site):
    site.status = 403
    [refused] = post(checker, topic, json={"url": site.url})
    assert "403" in refused["error"]

    site.status = 200
    [again] = post(checker, topic, json={"url": f"{site.url}?utm_source=mail#top"})

    assert (again["id"], again["status"], again["url"]) == (refused["id"], "ready", site.url)


def test_a_mail_given_as_a_saved_copy_brings_its_attachments(checker, topic):
    [failed] = post(checker, topic, files={"file": ("cut.pdf", b"%PDF-1.4 ")})
    mail = EmailMessage()
    mail["From"] = "a@example.org"
    mail.set_content("See the report.")
    mail.add_attachment("It sank.", filename="report.txt")

    checker.ok("PUT", f"/documents/{failed['id']}/original", files={"file": ("a.eml", mail.as_bytes())})
    checker.system.work(Kind.EXTRACT)

    _, attached = checker.read(f"/topics/{topic}/documents")["items"]
    assert checker.read(f"/documents/{attached['id']}")["text"] == "It sank."


def test_a_saved_copy_replaces_a_failed_page_and_keeps_its_url(checker, topic, site):
    site.status = 403
    [refused] = post(checker, topic, json={"url": site.url})
    path = f"/documents/{refused['id']}"

    checker.ok("PUT", f"{path}/original", files={"file": ("saved.html", PAGE)})
    checker.system.work(Kind.EXTRACT)

    assert [checker.read(path)[name] for name in ("status", "url")] == ["ready", site.url]
    assert checker.put(f"{path}/original", files={"file": ("other.txt", b"Other.")}).status_code == 409


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"json": {}}, "Give `text`"),
        ({"json": {"text": " \n"}}, "empty"),
        ({"json": {"text": "a", "sentences": ["a"]}}, "not both"),
        ({"json": {"url": "file:///notes.txt"}}, "http"),
        ({"content": b"{"}, "valid JSON"),
        ({"files": {"other": ("a.txt", b"a")}}, "`file`"),
        ({"files": {"file": ("a.txt", b"")}}, "empty"),
    ],
)
def test_bad_sources_name_the_cause(checker, topic, options, cause):
    response = checker.post(f"/topics/{topic}/documents", **options)

    assert response.status_code == 422
    assert cause in response.json()["detail"]


def test_large_bodies_are_refused_whether_declared_or_not(checker, topic):
    declared = {"Content-Length": str(2 * MAX_FILE_BYTES)}
    undeclared = (b" " * 2**20 for _ in range(2))

    assert checker.post(f"/topics/{topic}/documents", content=b"{}", headers=declared).status_code == 413
    assert checker.post("/topics", content=undeclared).status_code == 413


def test_a_removed_document_stays_removed_and_its_id_is_not_reused(checker, topic):
    [added] = checker.ok("POST", f"/topics/{topic}/documents", json={"text": TEXT})["items"]
    checker.ok("DELETE", f"/documents/{added['id']}")
    [new] = post(checker, topic, json={"text": TEXT})

    assert new["id"] > added["id"]
    assert checker.get(f"/documents/{added['id']}").status_code == 404


def test_pages_that_could_not_be_read_are_named_in_the_report(checker, monkeypatch):
    monkeypatch.setattr("evidesk_ingest.readers.pdf.has_tesseract", lambda: False)
    monkeypatch.setattr("evidesk_ingest.extract._read_safely", extract._read)
    pages = lines("Arrivals fell last year.", y=300), "600 0 0 780 0 0 cm /Im Do"
    topic = checker.topic()
    checker.ok("POST", f"/topics/{topic}/documents", files={"file": pdf(*pages, picture=(1, 1, b"\x80"))})
    checker.system.work(Kind.EXTRACT)

    [document] = checker.read(f"/topics/{topic}/documents")["items"]
    assert document["status"] == "ready"
    assert "page 2 is missing" in document["warning"]
    for form in ("html", "md"):
        assert "page 2 is missing" in checker.get(f"/topics/{topic}/export", params={"format": form}).text


def test_a_file_enters_a_topic_once_however_it_comes(checker, topic, site):
    [fetched] = post(checker, topic, json={"url": site.url})
    [uploaded] = post(checker, topic, files={"file": ("saved.html", PAGE)})
    [mirror] = post(checker, topic, json={"url": f"{site.url}-mirror"})
    copy = checker.put(f"/documents/{mirror['id']}/original", files={"file": ("saved.html", PAGE)})

    assert uploaded["id"] == fetched["id"]
    assert "same file" in mirror["error"]
    assert (copy.status_code, "same file" in copy.json()["detail"]) == (409, True)


def test_a_table_of_links_can_be_added_again_and_its_pages_are_fetched_anew(checker, topic, site):
    table = {"file": ("links.csv", f"URL\n{site.url}\nftp://files.example/a\n".encode())}
    site.status = 503
    post(checker, topic, files=table)
    site.status = 200

    again = checker.ok("POST", f"/topics/{topic}/documents", files=table)["items"]
    checker.system.work(*READING)

    assert [(each["duplicate"], each["retried"]) for each in again] == [(True, True), (True, False)]
    assert checker.read(f"/documents/{again[0]['id']}")["status"] == "ready"


def test_a_wrong_saved_copy_leaves_the_link_as_it_was(checker, topic, site):
    site.status = 403
    [refused] = post(checker, topic, json={"url": site.url})
    path = f"/documents/{refused['id']}"
    checker.ok("PUT", f"{path}/original", files={"file": ("song.bin", bytes(range(256)) * 4)})
    checker.system.work(*READING)
    assert [checker.read(path)[name] for name in ("status", "title")] == ["failed", site.url]

    site.status = 200
    checker.ok("POST", f"{path}/retry")
    checker.system.work(*READING)

    assert [checker.read(path)[name] for name in ("status", "origin", "filename")] == [
        "ready",
        "fetched",
        None,
    ]


def test_pasted_text_with_a_url_is_not_called_fetched(checker, topic):
    [pasted] = post(checker, topic, json={"text": TEXT, "url": "https://gov.example/report"})

    assert (pasted["origin"], pasted["added_by"]) == ("pasted", checker.name)


def test_the_compact_answer_gives_a_tables_headers_once(checker, topic):
    [table] = post(checker, topic, files={"file": ("a.csv", b"Year,Arrivals\n2018,1000\n2019,880\n")})

    compact = checker.read(f"/documents/{table['id']}/compact")

    assert compact["headers"] == [["Year", "Arrivals"]]
    assert [each["header"] for each in compact["sentences"]] == [0, 0]
    assert [each["columns"] for each in table["sentences"]] == compact["headers"] * 2


def test_a_long_table_of_documents_takes_few_statements(system, checker, topic):
    rows = "".join(f'{{"text": "Note {number % 150} says little."}}\n' for number in range(200))
    statements = []
    event.listen(system.database.engine, "before_execute", note := lambda *given: statements.append(given[1]))

    added = checker.ok("POST", f"/topics/{topic}/documents", files={"file": ("a.jsonl", rows.encode())})[
        "items"
    ]

    event.remove(system.database.engine, "before_execute", note)
    assert [each["duplicate"] for each in added] == [False] * 150 + [True] * 50
    assert [each["id"] for each in added[150:]] == [each["id"] for each in added[:50]]
    assert len(system.jobs(Kind.EXTRACT)) == 150
    assert len(statements) < 20
