"""The drafts in `stories/`, which were written for Evidesk and are fictional and model-labelled.

`## ` starts a source, with a sentence a line. `Name> ` gives a speaker, `|| ` headers and `| ` a row.
After `# Draft`, `- ` marks a sentence with nothing to check, and `! ` one that is in no source. The others
are right, and `{right|wrong|wrong}` gives ways to spoil them.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from evidesk.comparison import SourceSentence
from evidesk.corpora.drafts import GoldDraft, GoldStatement

FOLDER = Path(__file__).with_name("stories")
# Most of a real pile has nothing to do with a statement, so each story also gets the sources of others.
_OTHER_STORIES = 3
_CHOICE = re.compile(r"\{([^}]*)\}")


def read_stories() -> Iterator[GoldDraft]:
    """Each story gives a right draft, and then drafts in which every other sentence is spoilt."""
    files = sorted(FOLDER.glob("*.txt"))
    texts = [file.read_text(encoding="utf-8").split("\n# Draft\n") for file in files]
    for place, (file, (_, draft)) in enumerate(zip(files, texts, strict=True)):
        heads = "".join(f"\n{texts[place - back][0]}" for back in range(1 + _OTHER_STORIES))
        sources = tuple(tuple(_source(part)) for part in heads.split("\n## ")[1:])
        lines = [list(_versions(line)) for line in draft.splitlines()]
        yield GoldDraft(file.stem, sources, tuple(versions[0] for versions in lines))
        for number in range(1, max(map(len, lines))):
            for parity in (0, 1):
                statements = tuple(
                    versions[number]
                    if at % 2 == parity and number < len(versions)
                    else GoldStatement(versions[0].text, "unknown")
                    for at, versions in enumerate(lines)
                )
                yield GoldDraft(file.stem, sources, statements)


def _source(text: str) -> Iterator[SourceSentence]:
    title, *lines = text.splitlines()
    columns = None
    for line in lines:
        if line.startswith("|| "):
            columns = tuple(line[3:].split(" | "))
        elif line.startswith("| "):
            yield SourceSentence(line[2:].replace(" | ", "\t"), title=title, columns=columns)
        else:
            speaker, _, said = line.rpartition("> ")
            yield SourceSentence(said, title=title, speaker=speaker or None)


def _versions(line: str) -> Iterator[GoldStatement]:
    def right(text: str) -> str:
        return _CHOICE.sub(lambda choice: choice[1].split("|")[0], text)

    if line.startswith(("- ", "! ")):
        yield GoldStatement(line[2:], "nothing_to_check" if line[0] == "-" else "not_found")
        return
    yield GoldStatement(right(line), "agrees")
    for choice in _CHOICE.finditer(line):
        before, after = right(line[: choice.start()]), right(line[choice.end() :])
        replaced, *wrongs = choice[1].split("|")
        for wrong in wrongs:
            span = len(before), len(before) + len(wrong)
            yield GoldStatement(before + wrong + after, "differs" if replaced else "not_found", "", (span,))
