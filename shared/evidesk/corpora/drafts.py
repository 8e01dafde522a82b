"""Statements beside their sources, with what is true of each. This reads a draft with a truth file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from evidesk.comparison import SourceSentence
from evidesk.corpora.files import open_corpus
from evidesk.corpora.records import read_records
from evidesk.errors import BadInputError
from evidesk.sources import Extracted, NewSource

TRUTH_FILE = "truth.json"

Truth = Literal["agrees", "differs", "not_found", "wrong", "nothing_to_check", "unknown"]
"""`wrong` is `differs` or `not_found`, where the corpus doesn't say which."""
WRONG = ("differs", "not_found", "wrong")


@dataclass(frozen=True)
class GoldStatement:
    text: str
    truth: Truth
    kind: str = ""
    spans: tuple[tuple[int, int], ...] = ()
    """The wrong words, where the corpus marks them."""
    keys: tuple[str, ...] = ()
    """Patterns, of which the deciding sentence or row has one."""


@dataclass(frozen=True)
class GoldDraft:
    group: str
    """Drafts on one document share it, so that they can be kept on one side of a split."""
    sources: tuple[tuple[SourceSentence, ...], ...]
    statements: tuple[GoldStatement, ...]
    wrong: bool | None = None
    """Set where the corpus labels the draft as a whole."""


class _Line(BaseModel):
    sentence: str
    right: bool | None
    kind: str = ""
    source: str | None = None
    keys: list[str] = []


def read_draft(
    folder: Path, extract: Callable[[NewSource], Extracted], more: Sequence[Path] = ()
) -> GoldDraft:
    """The truth file has the draft's sentences, in order. The sources are the files in `sources/`, and
    those that the truth file names and the folders in `more` hold."""
    with open_corpus(folder / TRUTH_FILE) as corpus:
        lines = [line for _, line in read_records(corpus, _Line)]
    files = {path.name: path for path in sorted(folder.glob("sources/[!.]*")) if path.is_file()}
    for name in sorted({line.source for line in lines if line.source} - files.keys()):
        found = next((each / name for each in more if (each / name).is_file()), None)
        if found is None:
            raise BadInputError(f"{folder / TRUTH_FILE} names {name}, which is not among the sources.")
        files[name] = found
    sources = [_sentences(name, extract(NewSource(name, path.read_bytes()))) for name, path in files.items()]
    statements = [
        GoldStatement(each.sentence, _truth(each), each.kind, (), tuple(each.keys)) for each in lines
    ]
    return GoldDraft(folder.name, tuple(sources), tuple(statements))


def changed_spans(text: str, right: str) -> tuple[tuple[int, int], ...]:
    """The words of a text that its correction lacks."""
    words = list(re.finditer(r"\w+", text))
    matcher = SequenceMatcher(None, [word[0].lower() for word in words], re.findall(r"\w+", right.lower()))
    return tuple(
        (words[start].start(), words[end - 1].end())
        for change, start, end, _, _ in matcher.get_opcodes()
        if change in ("replace", "delete")
    )


def _truth(line: _Line) -> Truth:
    return "nothing_to_check" if line.right is None else "agrees" if line.right else "wrong"


def _sentences(name: str, source: Extracted) -> tuple[SourceSentence, ...]:
    title, language = source.citation.title or name, source.language or "en"
    return tuple(
        SourceSentence(source.text[each.start : each.end], 0, title, each.speaker, each.columns, language)
        for each in source.sentences
    )
