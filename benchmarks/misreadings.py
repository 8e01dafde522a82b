"""Reads files that earlier releases got wrong, and lists those that are still wrong.

    python benchmarks/misreadings.py FOLDER [NAME ...]

FOLDER holds the files and `expected.json`: a list of objects with `file`, strings that its sentences
`must_contain` and `must_not_contain`, and optionally `citation`, `apart` (two strings that must not share
a sentence) and `speakers` (who says which words).
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evidesk.errors import BadInputError
from evidesk.sources import NewSource
from evidesk_ingest.extract import extract


def faults(path: Path, expected: dict[str, Any]) -> Iterator[str]:
    try:
        extracted = extract(NewSource(path.name, path.read_bytes()))
    except BadInputError as error:
        yield f"refused: {error}"
        return
    said = [(extracted.text[s.start : s.end], s.speaker) for s in extracted.sentences]
    text = "\n".join(sentence for sentence, _ in said)
    yield from (f"lacks {words!r}" for words in expected["must_contain"] if words not in text)
    yield from (f"has {words!r}" for words in expected["must_not_contain"] if words in text)
    for field, value in expected.get("citation", {}).items():
        if getattr(extracted.citation, field) != value:
            yield f"its {field} is not {value!r}"
    if (apart := expected.get("apart")) and any(
        all(each in sentence for each in apart) for sentence, _ in said
    ):
        yield f"joins {apart!r}"
    for words, name in expected.get("speakers", {}).items():
        if not any(
            words in sentence and (speaker or "").lower() == name.lower() for sentence, speaker in said
        ):
            yield f"{name} doesn't say {words!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    cases = json.loads((arguments.folder / "expected.json").read_text(encoding="utf-8"))
    cases = [case for case in cases if not arguments.names or case["file"] in arguments.names]
    wrong = 0
    for case in cases:
        if found := list(faults(arguments.folder / case["file"], case)):
            wrong += 1
            print(f"{case['file']}: {'; '.join(found)}")
    print(f"{len(cases) - wrong} of {len(cases)} right")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
