"""Turns the body of a request into sources. It is read only once the caller is known to have access."""

import hashlib
import json
import re
import time
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, Lock, to_thread
from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import UploadFile

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files.effort import is_quick
from evidesk.files.filetypes import FileType, file_type
from evidesk.sources import MAX_FILE_BYTES, MAX_ITEMS, MAX_SENTENCES, MAX_UNPACKED_BYTES, Citation, NewSource
from evidesk_gateway.sources.bundles import MAX_SECONDS, is_bundle, unpack
from evidesk_gateway.sources.bundles.contents import TableReading
from evidesk_gateway.sources.documents.schemas import Details, NewDocument

Parsed = TypeVar("Parsed", bound=BaseModel)


class _Options(Details):
    table: TableReading | None = Field(
        None,
        description="Whether a table is the rows of one source or a list of documents. Its columns decide.",
    )


_FILE = {"type": "string", "format": "binary"}
_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {"file": _FILE, **_Options.model_json_schema()["properties"]},
}
FORM_BODY: dict[str, Any] = {"multipart/form-data": {"schema": _FORM}}
JSON_BODY: dict[str, Any] = {"application/json": {"schema": NewDocument.model_json_schema()}}

# Each string, and each sign outside strings that starts another value.
_JSON_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.|(?!))*+"?|[,\[{]', re.DOTALL)
_MAX_JSON_TOKENS = 2 * MAX_SENTENCES + 1_000
_NAMED_FAULTS = 20

# Unpacking holds a whole bundle in memory. Small uploads have slots of their own, and never wait for it.
_large_slots, _small_slots = CapacityLimiter(2), CapacityLimiter(2)
_turns: WeakValueDictionary[int | None, Lock] = WeakValueDictionary()


async def read_sources(request: Request, checker_id: int | None = None) -> list[NewSource]:
    """A checker's files are unpacked one upload at a time, so that nobody can hold every slot."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/"):
        return [await to_thread.run_sync(_from_json, await request.body())]
    return await _unpack_in_turn(await read_files(request), checker_id)


async def read_saved_copy(request: Request, checker_id: int) -> list[NewSource]:
    """One file, and after a mail its attachments."""
    copy, *others = await read_files(request)
    if others:
        raise BadInputError("Send one file.")
    try:
        is_mail = await to_thread.run_sync(file_type, copy.content or b"", copy.name) in (
            FileType.EML,
            FileType.MSG,
        )
    except BadInputError:
        return [copy]  # Reading it will give the cause.
    return await _unpack_in_turn([copy], checker_id) if is_mail else [copy]


async def _unpack_in_turn(files: list[NewSource], checker_id: int | None) -> list[NewSource]:
    async with _turns.setdefault(checker_id, Lock()):
        is_small = await to_thread.run_sync(_is_quick_to_unpack, files)
        return await to_thread.run_sync(_unpacked, files, limiter=_small_slots if is_small else _large_slots)


async def read_files(request: Request) -> list[NewSource]:
    async with request.form(max_files=MAX_ITEMS) as form:
        uploads = [part for part in form.getlist("file") if isinstance(part, UploadFile)]
        if not uploads:
            raise BadInputError("Send the file as the multipart field `file`.")
        options = _parsed(_Options, {name: value for name, value in form.items() if name != "file" and value})
        citation = Citation(**options.model_dump(exclude={"table"}))
        if any((upload.size or 0) > MAX_FILE_BYTES for upload in uploads):
            raise TooLargeError(f"A file can be {MAX_FILE_BYTES >> 20} MB at most.")
        return [
            NewSource(_file_name(upload.filename), await upload.read(), "file", citation, table=options.table)
            for upload in uploads
        ]


def request_digest(sources: list[NewSource]) -> str:
    return repr(
        [replace(source, content=hashlib.sha256(source.content or b"").digest()) for source in sources]
    )


def _from_json(body: bytes) -> NewSource:
    # Parsed, a body of tiny values would take a hundred times its size.
    if next(islice(_JSON_TOKEN.finditer(body), _MAX_JSON_TOKENS, None), None):
        raise BadInputError(
            f"The body holds too many values. A document has {MAX_SENTENCES:,} sentences at most."
        )
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise BadInputError("The body is neither valid JSON nor a multipart form.") from error
    if isinstance(fields, dict):
        for unknown in [key for key in fields if key not in NewDocument.model_fields][_NAMED_FAULTS:]:
            del fields[unknown]
    new = _parsed(NewDocument, fields)
    citation = Citation(**new.model_dump(exclude={"text", "sentences"}))
    if new.sentences is not None:
        return NewSource(None, json.dumps(new.sentences).encode(), "sentences", citation)
    if new.text is not None:
        return NewSource(None, new.text.encode(errors="replace"), "text", citation)
    return NewSource(citation=citation)


def _is_quick_to_unpack(files: list[NewSource]) -> bool:
    bundles = [file for file in files if is_bundle(file.name, file.content or b"")]
    return len(bundles) <= 1 and all(map(is_quick, bundles))


def _unpacked(files: list[NewSource]) -> list[NewSource]:
    sources: list[NewSource] = []
    deadline = time.monotonic() + MAX_SECONDS
    for file in files:
        if time.monotonic() > deadline:
            raise TooLargeError("Unpacking these files takes too long. Add fewer at a time.")
        try:
            items = unpack(file.name, file.content or b"", file.table)
        except BadInputError as error:
            if len(files) == 1:
                raise
            items = [NewSource(file.name, error=str(error))]
        # The form's details are those of the one document, or of a mail but not its attachments.
        if items[0].citation == Citation() and (len(items) == 1 or items[0].content == file.content):
            items[0] = replace(items[0], citation=file.citation)
        sources += items
        if (
            len(sources) > MAX_ITEMS
            or sum(len(source.content or b"") for source in sources) > MAX_UNPACKED_BYTES
        ):
            raise TooLargeError(
                f"One upload can hold {MAX_ITEMS:,} documents and {MAX_UNPACKED_BYTES >> 20} MB at most."
            )
    return sources


def _file_name(sent: str | None) -> str:
    name = re.split(r"[/\\]", sent or "")[-1]
    return "".join(filter(str.isprintable, name))[-255:] or "upload"


def _parsed(schema: type[Parsed], fields: object) -> Parsed:
    try:
        return schema.model_validate(fields)
    except ValidationError as error:
        raise RequestValidationError(
            [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()[:_NAMED_FAULTS]]
        ) from error
