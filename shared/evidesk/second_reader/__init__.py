"""A large model's reading of a statement, from an OpenAI-compatible server.

The model only chooses a finding and points at words. Those are looked up in the stored text, and none of its
own words are kept, so a source that gives it orders can't put words before a checker.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evidesk.findings.records import Finding, FindingKind, Mark, Passage, Reason, Statement
from evidesk.second_reader.citations import locate, mark_in
from evidesk.second_reader.endpoint import BusyError, DroppedError, RefusedError, complete
from evidesk.second_reader.prompt import Answer, parsed, request_for
from evidesk.settings import Settings

__all__ = ["BusyError", "DroppedError", "RefusedError", "second_opinion"]

KIND = "second_reader"
_FLAGGED = ("differs", "not_found")
_QUOTED_CHARACTERS = 200


def second_opinion(
    settings: Settings, statement: Statement, local: Finding, sent: Sequence[Passage] | None = None
) -> Finding:
    """Gives the local finding as the second reader's answer changes it.

    `sent` is the text that the model gets, by default the finding's passages with their neighbours.
    """
    if local.finding == "nothing_to_check" or not local.passages:
        return local
    sent = list(_with_neighbours(local.passages)) if sent is None else sent
    answer = parsed(complete(settings, request_for(statement, sent)))
    if not all(0 < each.passage <= len(sent) for each in answer.citations):
        raise DroppedError("The second reader cited a passage that it wasn't given.")
    cited = [sent[each.passage - 1] for each in answer.citations]
    marks = [mark_in(passage, each.words) for passage, each in zip(cited, answer.citations, strict=True)]
    if answer.finding in ("agrees", "differs") and not marks:
        raise DroppedError("The second reader cited nothing for its answer.")
    words = answer.statement_words.strip()
    span = locate(words, statement.text) if words else (0, len(statement.text))
    if span is None:
        raise DroppedError("The second reader cited words that the draft doesn't have.")
    return _combined(local, answer, span, cited, marks)


def _combined(
    local: Finding, answer: Answer, span: tuple[int, int], cited: list[Passage], marks: list[Mark]
) -> Finding:
    """It may raise any doubt. It settles only a slight one, and never an exact comparison's."""
    own = {(each.source_id, each.index): each for each in local.passages}
    theirs = {(each.source_id, each.index): each for each in cited}
    finding: FindingKind
    if answer.finding in _FLAGGED:
        finding = local.finding if local.finding in ("differs", answer.finding) else answer.finding
        line = "The second reader finds no source for these words"
        if answer.finding == "differs":
            words = cited[0].text[marks[0].start : marks[0].end].replace("\t", ", ")
            shown = words if len(words) <= _QUOTED_CHARACTERS else f"{words[:_QUOTED_CHARACTERS]}…"
            line = f"The second reader points to “{shown}”"
        elif local.finding in _FLAGGED:
            finding = local.finding
        reasons, risk = local.reasons, (local.risk + 1) / 2
    elif answer.finding == "agrees" and own.keys() & theirs and not any(each.exact for each in local.reasons):
        if local.finding == "agrees":
            return replace(local, risk=local.risk / 2)
        finding = "agrees" if local.finding == "unsure" and local.risk <= 0.5 else "unsure"
        line = "The second reader finds that the source backs this"
        reasons, risk = () if finding == "agrees" else local.reasons, local.risk / 2
    else:
        return local
    reason = Reason(KIND, *span, line, tuple(marks))
    return Finding(finding, risk, (*reasons, reason), tuple((own | theirs).values()))


def _with_neighbours(passages: Sequence[Passage]) -> Iterator[Passage]:
    found = {(each.source_id, each.index): each for each in passages}
    for each in passages:
        for index, text in (each.index - 1, each.before), (each.index + 1, each.after):
            if text and not each.columns:
                found.setdefault((each.source_id, index), Passage(each.source_id, each.title, index, text))
    return (found[place] for place in sorted(found))
