"""What an upload may cost the gateway, and the workbook that evidence is exported as."""

import io
import json
import threading
import tracemalloc

import anyio
import httpx
import pytest
from fastapi.exceptions import RequestValidationError
from openpyxl import load_workbook
from starlette.requests import Request

from evidesk.errors import BadInputError
from evidesk.sources import MAX_SENTENCES, NewSource
from evidesk_gateway.record.evidence import spreadsheets
from evidesk_gateway.record.evidence.rows import Row
from evidesk_gateway.sources.documents import uploads


def request(**body):
    sent = httpx.Request("POST", "http://testserver/", **body)
    content = sent.read()

    async def receive():
        return {"type": "http.request", "body": content}

    return Request({"type": "http", "headers": [(k.lower(), v) for k, v in sent.headers.raw]}, receive)


def test_the_form_chooses_how_a_table_is_read():
    def readings(**data):
        sent = request(files={"file": ("a.csv", b"text\nOne.\nTwo.")}, data=data)
        return [(source.table, source.citation.title) for source in anyio.run(uploads.read_sources, sent, 1)]

    assert readings() == [("documents", None)] * 2
    assert readings(table="rows", title="Posts") == [("rows", "Posts")]
    with pytest.raises(RequestValidationError):
        readings(table="columns")


@pytest.mark.parametrize(
    "body", [dict.fromkeys(map(str, range(200_000)), 0), {"text": [[]] * 500_000}], ids=range(2)
)
def test_a_body_of_tiny_values_is_refused_before_it_is_parsed(body):
    sent = request(json=body)
    tracemalloc.start()
    try:
        with pytest.raises(BadInputError, match="too many values"):
            anyio.run(uploads.read_sources, sent, 1)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_only_the_first_unknown_keys_are_named():
    with pytest.raises(RequestValidationError) as refusal:
        anyio.run(uploads.read_sources, request(json=dict.fromkeys(map(str, range(1000)))), 1)
    assert len(refusal.value.errors()) == 20


def test_the_most_sentences_pass_whatever_signs_they_hold():
    sentences = ['a, "b", [c], {d} \\'] * MAX_SENTENCES
    [source] = anyio.run(uploads.read_sources, request(json={"sentences": sentences}), 1)
    assert json.loads(source.content) == sentences


def test_one_checkers_slow_uploads_hold_up_no_other(monkeypatch):
    started, others_done = threading.Event(), threading.Event()
    waits = []

    def unpack(name, content, table):
        if name == "slow":
            started.set()
            waits.append(others_done.wait(10))
        return [NewSource(name, content)]

    async def upload(name, checker):
        await uploads.read_sources(request(files={"file": (name, b"x")}), checker)

    async def crowd():
        async with anyio.create_task_group() as tasks:
            for _ in range(4):
                tasks.start_soon(upload, "slow", 1)
            await anyio.to_thread.run_sync(started.wait)
            await upload("other", 2)
            others_done.set()

    monkeypatch.setattr(uploads, "unpack", unpack)
    monkeypatch.setattr(uploads, "is_quick", lambda source: False)
    anyio.run(crowd)
    assert waits == [True] * 4


def exported(monkeypatch, **cells):
    monkeypatch.setattr(spreadsheets, "rows", lambda board: [Row(**dict.fromkeys(Row._fields) | cells)])
    header, *rows = load_workbook(io.BytesIO(spreadsheets.as_xlsx(None))).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_a_workbook_takes_any_text(monkeypatch):
    cells = {"passage": 3, "disputed": False, "warning": "Read by OCR.", "archive_url": "<a> & _x0041_"}
    [row] = exported(monkeypatch, quote="a\uffffb\x01c\td", **cells)
    assert row == dict.fromkeys(Row._fields) | cells | {"quote": "a b c\td"}


def test_a_quote_too_long_for_a_cell_goes_on_in_the_next_row(monkeypatch):
    quote = "a🙂" * 12_000
    rows = exported(monkeypatch, quote=quote, warning="Read by OCR.")
    assert "".join(row["quote"] for row in rows) == quote
    assert rows[1]["warning"] == "Read by OCR. Too long for one cell (quote): this row has part 2 of 2."
    assert len(exported(monkeypatch, quote="a" * 32_767)) == 1
