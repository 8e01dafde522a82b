"""Measures findings against labelled drafts."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from sklearn.metrics import roc_auc_score

from evidesk.corpora.drafts import WRONG, GoldDraft, GoldStatement
from evidesk.findings.gold import Bench
from evidesk.findings.judging import judge_with
from evidesk.findings.records import Finding, Selection
from evidesk.models.reader_heads import Heads
from evidesk.text.rows import with_headers

_FLAGS = ("differs", "not_found")


@dataclass(frozen=True)
class Outcome:
    group: str
    gold: GoldStatement
    found: Finding

    @property
    def is_first(self) -> bool:
        """Whether the first passage is the deciding one."""
        texts = [
            text
            for each in self.found.passages[:1]
            for text in (each.text, " ".join(each.text.split()), with_headers(each.text, each.columns))
        ]
        return any(key in text or _matches(key, text) for key in self.gold.keys for text in texts)


def outcomes_of(
    drafts: Iterable[GoldDraft],
    bench: Bench,
    heads: Heads,
    second: Callable[[Selection, Finding], Finding] | None = None,
) -> Iterator[Outcome]:
    """A draft that is labelled as a whole has one outcome, that of its riskiest sentence."""
    for draft in drafts:
        whole = draft.wrong is not None
        wanted = [at for at, each in enumerate(draft.statements) if whole or each.truth != "unknown"]
        selections = bench.selections(draft, wanted) if wanted else []
        findings = judge_with(selections, bench.read, heads)
        if second:
            findings = list(map(second, selections, findings))
        own = [
            Outcome(draft.group, draft.statements[at], each)
            for at, each in zip(wanted, findings, strict=True)
        ]
        if whole:
            worst = max(own, key=lambda each: each.found.risk)
            own = [
                Outcome(
                    draft.group,
                    GoldStatement(worst.gold.text, "wrong" if draft.wrong else "agrees"),
                    worst.found,
                )
            ]
        yield from own


def summary(outcomes: Sequence[Outcome]) -> list[str]:
    wrong = [each for each in outcomes if each.gold.truth in WRONG]
    right = [each for each in outcomes if each.gold.truth == "agrees"]
    empty = [each for each in outcomes if each.gold.truth == "nothing_to_check"]
    lines = []
    if wrong and right:
        risks = [each.found.risk for each in right + wrong]
        lines.append(f"AUC of risk: {roc_auc_score([0] * len(right) + [1] * len(wrong), risks):.3f}")
    for label, own, kinds in (
        ("Errors flagged", wrong, _FLAGS),
        ("Errors called agrees", wrong, ("agrees",)),
        ("Errors called nothing to check", wrong, ("nothing_to_check",)),
        ("Right statements flagged", right, _FLAGS),
        ("Right statements called agrees", right, ("agrees",)),
        ("Nothing to check, and called so", empty, ("nothing_to_check",)),
    ):
        lines += _share(label, [each.found.finding in kinds for each in own])
    keyed = [each for each in outcomes if each.gold.keys]
    lines += _share("Deciding passage first", [each.is_first for each in keyed])
    lines += _share("  for quotes", [each.is_first for each in keyed if re.search('[“"]', each.gold.text)])
    for title, own in (("Errors flagged", wrong), ("Right statements flagged", right)):
        by_kind = defaultdict(list)
        for each in own:
            by_kind[each.gold.kind].append(each.found.finding in _FLAGS)
        if any(by_kind):
            lines += ["", f"{title}, by kind:"]
            lines += [
                f"  {kind or 'other'}: {sum(flags)} of {len(flags)}"
                for kind, flags in sorted(by_kind.items())
            ]
    return lines


def save(outcomes: Iterable[Outcome], path: Path) -> None:
    path.write_text("".join(json.dumps(asdict(each)) + "\n" for each in outcomes), encoding="utf-8")


def _share(label: str, values: Sequence[bool]) -> list[str]:
    return [f"{label}: {sum(values)} of {len(values)} ({sum(values) / len(values):.0%})"] if values else []


def _matches(key: str, text: str) -> bool:
    try:
        return bool(re.search(key, text))
    except re.error:  # A key may be plain words, such as "(2019".
        return False
