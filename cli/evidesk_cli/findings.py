"""Printing findings, for `evidesk check` and `evidesk story findings`."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from evidesk.errors import EvideskError
from evidesk.text.direction import balanced
from evidesk.text.rows import with_headers

if TYPE_CHECKING:
    from evidesk.client import Finding, Findings

Everything = Annotated[bool, typer.Option("--all", help="Also print the statements that agree.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print every sentence's finding as the API gives it.")]

# As in diff and grep.
FLAGGED, TROUBLE = 1, 2
_NAMES = {
    "differs": "differs",
    "not_found": "not found",
    "unsure": "unsure",
    "agrees": "agrees",
    "nothing_to_check": "nothing to check",
    None: "not compared yet",
}
_LEFT_OUT = {
    "unread": "is still being read.",
    "failed": "could not be read.",
    "undecided": "contains the draft, so it may be the writer's own words.",
    "copy": "is a copy of the draft.",
}


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Other commands exit with 1 on an error, which here means that a statement is flagged."""
    try:
        yield
    except EvideskError as error:
        print(_line(f"evidesk: {error}"), file=sys.stderr)
        raise typer.Exit(TROUBLE) from error


def show_findings(found: "Findings", *, everything: bool, as_json: bool) -> None:
    """Prints them, and exits with a status that sums them up."""
    open_ = [each for each in found.items if not each.dismissed_by]
    if as_json:
        print(found.model_dump_json(indent=2, ensure_ascii=True))
    else:
        kinds = ("differs", "not_found", "unsure", *["agrees"] * everything)
        for item in sorted(open_, key=lambda each: -(each.risk or 0)):
            if item.finding in kinds:
                print("\n".join(_described(item)), end="\n\n")
        counts = Counter(each.finding for each in open_)
        parts = [f"{name}: {counts[kind]}" for kind, name in _NAMES.items() if counts[kind]]
        if dismissed := len(found.items) - len(open_):
            parts.append(f"dismissed: {dismissed}")
        if parts:
            print(f"{', '.join(parts).capitalize()}. These are a model's suggestions, and it makes mistakes.")
    for notice in _notices(found):
        print(_line(notice), file=sys.stderr)
    if not (found.items and found.sources and all(each.current for each in found.items)):
        raise typer.Exit(TROUBLE)
    if any(each.finding in ("differs", "not_found") for each in open_):
        raise typer.Exit(FLAGGED)


def _described(item: "Finding") -> Iterator[str]:
    yield _line(f"{_NAMES[item.finding].upper()} (sentence {item.sentence}, risk {item.risk or 0:.0%})")
    yield f"  {_line(item.text)}"
    for reason in item.reasons:
        words = item.text[reason.start : reason.end]
        yield "  ! " + _line(reason.text if words in ("", item.text) else f"{words}: {reason.text}")
    for passage in item.passages:
        if passage.deciding:
            where = f"{passage.title}, page {passage.page}" if passage.page else passage.title
            who = f" ({passage.speaker})" if passage.speaker else ""
            yield "  > " + _line(f"{where}{who}: {with_headers(passage.text, passage.columns)}")
            if passage.warning:
                yield f"    {_line(passage.warning)}"
    for warning in filter(None, (item.warning, item.notice)):
        yield f"  {_line(warning)}"


def _notices(found: "Findings") -> Iterator[str]:
    for each in found.left_out:
        yield f"Left out: “{each.title}” {_LEFT_OUT.get(each.why, '')} {each.cause or ''}"
    yield from found.warnings
    second = found.second_reader
    yield from filter(None, (found.error, found.notice, second and second.notice))
    if found.pending:
        yield "The comparison is not finished."
    elif found.draft_id is None:
        yield "The story has no draft."
    elif not found.sources:
        yield "There is no source to compare the draft with."


def _line(text: str) -> str:
    from evidesk_simulator.printing import printable

    return balanced(printable(text))
