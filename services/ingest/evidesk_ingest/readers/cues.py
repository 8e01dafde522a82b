"""The timed pieces of a transcript: SRT, VTT, SBV and the formats that Whisper's programs write.

The subtitle libraries drop a cue that is slightly malformed, or read a comment as speech, without a word.
"""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from evidesk.errors import BadInputError
from evidesk_ingest.readers.speaker_labels import seconds_of

_TIME = r"((?:\d+:)?\d+:\d\d?(?:[.,]\d+)?)"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}")
_SBV_TIMING = re.compile(r"(\d+:\d\d:\d\d\.\d+),(\d+:\d\d:\d\d\.\d+)$")
_PRINTED = re.compile(rf"(?m)^\[{_TIME} --?> {_TIME}\](.*)")
_COLUMNS = re.compile(r"start([\t,])end\1")


class Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]
    speaker: str | None = None


def cues(text: str) -> Iterator[Cue]:
    text = text.lstrip()
    if re.match(r"\{|\[\s*\{", text):
        return _from_json(text)
    if columns := _COLUMNS.match(text):
        return _from_table(text, columns[1])
    if _PRINTED.search(text):
        return (
            Cue(seconds_of(start), seconds_of(end), [words]) for start, end, words in _PRINTED.findall(text)
        )
    return _from_subtitles(text)


def _from_subtitles(text: str) -> Iterator[Cue]:
    lines = [line.strip() for line in text.split("\n")]
    is_sbv = _SBV_TIMING.match(lines[0])
    pattern = _SBV_TIMING if is_sbv else _TIMING
    timings = [(index, found) for index, line in enumerate(lines) if (found := pattern.match(line))]
    for position, (index, timing) in enumerate(timings):
        is_last = position + 1 == len(timings)
        body = lines[index + 1 : None if is_last else timings[position + 1][0]]
        # The next cue's number or name stands right above its timing.
        if not is_last and not is_sbv and body and (body[-1].isdecimal() or body[-2:-1] == [""]):
            body.pop()
        spoken = re.split(r"\n\n(?:NOTE|STYLE|REGION)\b", "\n".join(body))[0]
        yield Cue(seconds_of(timing[1]), seconds_of(timing[2]), spoken.replace("[br]", "\n").split("\n"))


def _from_table(text: str, separator: str) -> Iterator[Cue]:
    """Times are in milliseconds. Only the CSV puts its text in quotation marks."""
    lines = io.StringIO(text if separator == "\t" else text.replace('\\"', '""'))
    table = csv.DictReader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL,
        restval="",
    )
    for row in table:
        if not any(str(value).strip() for value in row.values()):
            continue
        try:
            start, end = (float(row[name]) / (1 if "." in row[name] else 1000) for name in ("start", "end"))
        except ValueError:
            raise BadInputError(
                f"Line {table.line_num} of the transcript has no start and end time."
            ) from None
        yield Cue(start, end, [separator.join([row["text"], *row.get(None, [])])], row.get("speaker") or None)


def _from_json(text: str) -> Iterator[Cue]:
    try:
        record = json.loads(text)
    except ValueError as error:
        raise BadInputError(f"The transcript is not valid JSON: {error}.") from error
    if isinstance(record, dict):
        record = record.get("segments") or record.get("transcription") or record.get("chunks") or []
    for segment in record:
        start, end = _times(segment)
        speaker = segment.get("speaker")
        yield Cue(start or 0, end or start or 0, [segment["text"]], None if speaker is None else str(speaker))


def _times(segment: dict[str, Any]) -> list[float | None]:
    if "timestamps" in segment:  # whisper.cpp
        return [seconds_of(segment["timestamps"][edge]) for edge in ("from", "to")]
    return segment.get("timestamp") or [segment.get("start"), segment.get("end")]
