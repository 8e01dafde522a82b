"""How a query is worded in a file, and how a revision is known to have done what it proposed."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from evidesk.files.decoding import one_line
from evidesk.storage.tables import Query
from evidesk.text.wording import plain

# Each choice among a sentence's changes is tried, so their number has to be small.
_MOST_COMBINED = 6


def opening(query: Query) -> str:
    """Programs renumber a file's comments, so ours are known again by their words."""
    return f"Query {query.number}: {query.text}" if query.text else f"Query {query.number}."


def about_line(query: Query) -> str:
    return f"It is about these words of an earlier version: “{query.wording}”"


def change_line(query: Query) -> str:
    """For a change that can't be tracked, and is told in words."""
    was, new = query.wording[query.start : query.end].strip(), (query.replacement or "").strip()
    if was and new:
        return f"Proposed: change “{was}” to “{new}”."
    return f"Proposed: cut “{was}”." if was else f"Proposed: “{with_changes([query])}”"


def number_in_comment(comment: str) -> int:
    """0 if it doesn't open like one of ours."""
    found = re.match(r"Query (\d{1,9})[:.]", comment)
    return int(found[1]) if found else 0


def added_to_comment(query: Query, comment: str) -> str | None:
    """What someone has typed into the query's comment. None if it isn't that comment."""
    rest, ours = one_line(comment), one_line(opening(query))
    if not plain(rest).startswith(plain(ours)):
        return None
    rest = rest[len(ours) :]
    for line in about_line(query), change_line(query):
        rest = rest.replace(one_line(line), "", 1)
    return rest.strip()


def with_changes(queries: Sequence[Query]) -> str:
    """The sentence with these changes made. They are on one wording, in order, and don't overlap."""
    text = queries[0].wording
    for query in reversed(queries):
        text = text[: query.start] + (query.replacement or "") + text[query.end :]
    return " ".join(text.split())


def proposals(query: Query, queries: Sequence[Query]) -> Iterator[str]:
    """How the sentence reads with this query's change, alone or with any others on the same words."""
    if query.replacement is None:
        return
    others = [
        each
        for each in queries
        if each is not query and each.replacement is not None and each.state != "dropped"
        if (each.wording, each.sentence) == (query.wording, query.sentence)
    ][:_MOST_COMBINED]
    for count in range(len(others) + 1):
        for chosen in combinations(others, count):
            together = sorted([query, *chosen], key=lambda each: (each.start, each.end))
            if all(one.end <= other.start for one, other in pairwise(together)):
                yield with_changes(together)


def reads_as_proposed(query: Query, queries: Sequence[Query], now: str | None) -> bool:
    """`now` is what the draft has in the sentence's place, if anything."""
    return any(plain(each) == plain(now or "") for each in proposals(query, queries))
