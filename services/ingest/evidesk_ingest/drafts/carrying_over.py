"""Carries a story's claims and queries over to a new version of its draft."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from sqlalchemy.orm import Session

from evidesk import comparison
from evidesk.comparison.parsed import Parsed
from evidesk.storage.tables import Query
from evidesk.storage.tables.queries import MAX_REPLIES, Reply
from evidesk.storage.tables.stories import DraftSentence, Statement
from evidesk.stories.queries import proposals
from evidesk.text.wording import plain
from evidesk_ingest.drafts.reading import Answer
from evidesk_ingest.drafts.revisions import Revision

_LOOKED_BACK = 5
# Each sentence that has gone is compared with each that is new.
_MOST_PAIRS = 100_000
_LONGEST_REPLY = 10_000


class Move:
    """From one version to the next."""

    def __init__(
        self, before: Sequence[DraftSentence], after: Sequence[DraftSentence], language: str | None
    ) -> None:
        self._old, self._new = ([each["text"] for each in version] for version in (before, after))
        self._old_headings, self._new_headings = _headings(before), _headings(after)
        self._language = language or "en"
        self.revision = Revision(self._old, self._new)

    def with_origins(self, sentences: Sequence[DraftSentence]) -> list[DraftSentence]:
        """Notes what each changed sentence said before. In a draft that is mostly rewritten, all are new."""
        kept = set(map(plain, self._new))
        gone = [index for index, text in enumerate(self._old) if plain(text) not in kept]
        fresh = {index for index, text in enumerate(self._new) if self._old and not self.revision.had(text)}
        followed = gone if len(gone) * len(fresh) <= _MOST_PAIRS else []
        origins = {self.revision.follow(self._old[index], index): self._old[index] for index in followed}
        noted = [each.copy() for each in sentences]
        for index in fresh:
            noted[index]["was"] = origins.get(index, "")
        return noted

    def carry(self, statements: Sequence[Statement], queries: Sequence[Query]) -> None:
        # A proposed sentence may be too unlike the old one to be followed by its words.
        places = [self._as_proposed(query, queries) for query in queries]
        rewritten = {
            query.sentence: new for query, new in zip(queries, places, strict=True) if new is not None
        }
        rewritten.pop(None, None)
        for query, new in zip(queries, places, strict=True):
            query.sentence = self._follow(query.wording, query.sentence, rewritten.get(query.sentence, new))
        for statement in statements:
            old = statement.sentence
            statement.sentence = new = self._follow(statement.wording, old, rewritten.get(old))
            if old is not None and new is not None:
                self._note_context(statement, old, new)

    def _as_proposed(self, query: Query, queries: Sequence[Query]) -> int | None:
        fresh = (text for text in proposals(query, queries) if not self.revision.had(text))
        return next((index for text in fresh if (index := self.revision.find(text)) is not None), None)

    def _follow(self, wording: str, index: int | None, otherwise: int | None) -> int | None:
        found = self.revision.follow(wording, index)
        return otherwise if found is None else found

    def _note_context(self, statement: Statement, old: int, new: int) -> None:
        """Keeps what stood around a statement when it was checked, for as long as that differs."""
        leaned_on = self._leans_on(self._old, old) if statement.leaned_on is None else statement.leaned_on
        statement.leaned_on = None if plain(leaned_on) == plain(self._leans_on(self._new, new)) else leaned_on
        was_under, is_under = self._old_headings[old], self._new_headings[new]
        if was_under is None or is_under is None:
            return
        if statement.stood_under is not None:
            if plain(statement.stood_under) == plain(self._new[is_under]):
                statement.stood_under = None
        # A heading that is new, or newly worded, moves nothing.
        elif plain(self._old[was_under]) != plain(self._new[is_under]) and self.revision.had(
            self._new[is_under]
        ):
            statement.stood_under = self._old[was_under]

    def _leans_on(self, texts: Sequence[str], index: int) -> str:
        # "The harbour opened" leans on what came before too, but would be flagged at nearly every move.
        if not list(Parsed(texts[index], self._language).markers("pronoun")):
            return ""
        before = tuple(texts[max(0, index - _LOOKED_BACK) : index])
        needed = comparison.leans_on(comparison.Statement(texts[index], before, self._language))
        return " ".join(before[at] for at in sorted(needed))


def add_answers(session: Session, queries: Sequence[Query], answers: Sequence[Answer]) -> None:
    """A reply stays in the file from one version to the next, and is taken once."""
    by_query = defaultdict(list)
    for answer in answers:
        by_query[answer.query_id].append(answer)
    for query in queries:
        for answer in by_query[query.id]:
            text = answer.text[:_LONGEST_REPLY]
            if len(query.replies) < MAX_REPLIES and all(reply.text != text for reply in query.replies):
                query.replies.append(Reply(by=answer.by, text=text, from_file=True))
                query.state = "answered" if query.state == "open" else query.state
    session.flush()


def _headings(sentences: Sequence[DraftSentence]) -> list[int | None]:
    """The index of the heading that each sentence is under."""
    own = [index if each["kind"] == "heading" else -1 for index, each in enumerate(sentences)]
    return [None if index < 0 else index for index in accumulate(own, max)]
