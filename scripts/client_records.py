"""Writes `evidesk/client/records.py` from the gateway's schemas: `python -m scripts.client_records`."""

import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evidesk.settings import Settings
from evidesk_gateway.app import create_app

TARGET = Path(__file__).resolve().parent.parent / "shared/evidesk/client/records.py"

# The gateway's schemas that the client returns, with its name for each. Those that they hold come along.
RECORDS = {
    "AccessChange": "AccessChange",
    "Account": "Account",
    "Added": "AddedDocument",
    "AnnotationView": "Annotation",
    "Best": "BestPassage",
    "ChecklistItem": "ChecklistItem",
    "CommentView": "Comment",
    "CreatedAccount": "NewAccount",
    "DocumentView": "Document",
    "DraftSentenceView": "DraftSentence",
    "DraftSummary": "DraftSummary",
    "DraftView": "Draft",
    "EditionView": "Edition",
    "Entry": "HistoryEntry",
    "FindingView": "Finding",
    "Findings": "Findings",
    "LabelView": "Label",
    "MissingSource": "MissingSource",
    "ModelState": "ModelState",
    "Move": "Move",
    "Outcome": "ReviewState",
    "PileSource": "StorySource",
    "QueryView": "Query",
    "Queued": "QueuedDocument",
    "ReadingQueue": "ReadingQueue",
    "ReplyView": "Reply",
    "Reusable": "ReusableSource",
    "SentenceView": "Sentence",
    "StatementView": "Statement",
    "Status": "Status",
    "StoryOutcome": "StoryOutcome",
    "StoryStanding": "StoryReview",
    "StoryView": "Story",
    "Suggestions": "Suggestions",
    "Summary": "DocumentSummary",
    "Taken": "Taken",
    "TopicView": "Topic",
    "VerdictView": "Verdict",
    "Version": "ModelVersion",
}

_HEAD = '''"""The gateway's answers. `python -m scripts.client_records` writes this file from its schemas.

A newer gateway may add fields and states, so states are plain strings.
"""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore")
'''
_PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}

Schema = dict[str, Any]


def source() -> str:
    with tempfile.TemporaryDirectory() as folder:
        schemas = create_app(Settings(data_dir=Path(folder))).openapi()["components"]["schemas"]
    classes: dict[str, str] = {}

    def record(name: str) -> str:
        if name not in classes:  # Its fields' classes are written first.
            fields = "\n".join(lines(schemas[name]))
            classes[name] = f"class {RECORDS.get(name, name)}(Record):\n{textwrap.indent(fields, '    ')}"
        return RECORDS.get(name, name)

    def lines(schema: Schema) -> Iterator[str]:
        for name, field in schema["properties"].items():
            line = f"{name}: {annotation(field)}"
            if name == "token":
                line += " = Field(repr=False)"
            elif name not in schema.get("required", ()):
                line += f" = {field.get('default', [] if field.get('type') == 'array' else None)!r}"
            yield line
            if about := _about(field):
                yield '"""' + textwrap.fill(about, 98) + '"""'

    def annotation(field: Schema) -> str:
        if "$ref" in field:
            name = field["$ref"].rpartition("/")[2]
            return record(name) if "properties" in schemas[name] else annotation(schemas[name])
        if "anyOf" in field:
            return " | ".join(dict.fromkeys(map(annotation, field["anyOf"])))
        if "prefixItems" in field:
            return f"tuple[{', '.join(map(annotation, field['prefixItems']))}]"
        if field.get("type") == "array":
            return f"list[{annotation(field['items'])}]"
        if field.get("type") == "object":
            values = field.get("additionalProperties")
            return f"dict[str, {annotation(values) if isinstance(values, dict) else 'Any'}]"
        return "datetime" if field.get("format") == "date-time" else _PLAIN.get(field.get("type", ""), "Any")

    for name in RECORDS:
        record(name)
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(TARGET)]
    unformatted = "\n\n".join([_HEAD, *classes.values()])
    return subprocess.run(command, input=unformatted, capture_output=True, text=True, check=True).stdout


def _about(field: Schema) -> str:
    choices = [f"`{each}`" for part in field.get("anyOf", [field]) for each in part.get("enum", ())]
    return " ".join(filter(None, [field.get("description"), choices and f"One of {', '.join(choices)}."]))


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
