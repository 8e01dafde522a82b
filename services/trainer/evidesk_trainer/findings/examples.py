"""The labelled statements to fit on, each with its passages and the reader's states."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evidesk.corpora.drafts import GoldDraft, GoldStatement
from evidesk.corpora.statements import read_statements, sample
from evidesk.findings.gold import Bench
from evidesk.findings.premise import pairs_of
from evidesk.findings.records import Selection
from evidesk.models.reader import Inference
from evidesk_trainer.findings.stories import read_stories

STORIES = "stories"
# How many drafts of these corpora are read. The reader takes about half a second for a statement.
_MOST_DRAFTS = {
    "FoolMeTwice": 600,
    "SummEdits": 220,
    "RAGTruth": 45,
    "Check-COVID": 150,
    "Factcheck-Bench": 200,
}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    corpus: str
    group: str
    gold: GoldStatement
    selection: Selection
    whole: Inference
    best: Inference
    """The readings of all the passages, and of the best alone."""


def read_examples(corpora: Sequence[Path], bench: Bench) -> list[Example]:
    examples = list(examples_of(STORIES, read_stories(), bench))
    for path in corpora:
        name, drafts = read_statements(path)
        chosen = sorted(sample(drafts, _MOST_DRAFTS.get(name)), key=lambda draft: draft.group)
        examples += examples_of(name, chosen, bench)
        _log.info("Read %s. There are %d examples so far.", name, len(examples))
    return examples


def examples_of(corpus: str, drafts: Iterable[GoldDraft], bench: Bench) -> Iterator[Example]:
    """Leaves out a statement that was met before with the same sources."""
    seen: set[tuple[str, int]] = set()
    for draft in drafts:
        sources = hash(draft.sources)
        new = [
            at
            for at, each in enumerate(draft.statements)
            if each.truth != "unknown" and (each.text, sources) not in seen
        ]
        seen.update((draft.statements[at].text, sources) for at in new)
        for at, selection in zip(new, bench.selections(draft, new) if new else [], strict=True):
            whole, best = bench.read(pairs_of(selection)) if selection.passages else (None, None)
            if best:
                yield Example(corpus, draft.group, draft.statements[at], selection, whole or best, best)
