"""Marked sentences, joined into passages and merged across checkers."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Integer, and_, column, func, select, union, values
from sqlalchemy.orm import Session

from evidesk.storage.tables import Document, Label, Sentence, SourceText
from evidesk_gateway.reading.labels.schemas import quote_of
from evidesk_gateway.record.evidence.citations import cite, link, place, warnings_of
from evidesk_gateway.record.evidence.decisions import IS_KEPT, Decisions, consensus, is_kept
from evidesk_gateway.record.evidence.schemas import Cell, Passage, Quoted

Stretch = tuple[int, int, int]
"""A source's id, and a start and an end in its text."""


@dataclass
class _Run:
    """The sentences of one passage, and where its quote starts and ends."""

    document: Document
    sentences: list[Sentence]
    start: int
    end: int

    @property
    def stretch(self) -> Stretch:
        return self.document.source_id, self.start, self.end


def load_passages(
    session: Session,
    documents: Sequence[Document],
    decisions: Mapping[int, Decisions],
    members: Collection[int],
) -> list[Passage]:
    """Makes two queries at most, and loads only the quotes and their neighbours."""
    sentences = _kept_and_neighbours(session, members)
    runs = [run for each in documents for run in _runs(each, sentences[each.source_id], decisions[each.id])]
    joined = _texts(session, [run.stretch for run in runs if len(run.sentences) > 1])
    passages = []
    for run in runs:
        first, *others = run.sentences
        quote = (
            joined.get(run.stretch) if others else first.text[run.start - first.start : run.end - first.start]
        )
        if quote is not None:  # Else its source was removed while the board was being read.
            passages.append(_passage(run, quote, sentences[first.source_id], decisions[run.document.id]))
    return passages


def _kept_and_neighbours(session: Session, members: Collection[int]) -> defaultdict[int, dict[int, Sentence]]:
    """Gives them by source and index."""
    wanted = union(
        *(
            select(Document.source_id, (Label.index + step).label("index"))
            .join_from(Label, Document)
            .where(Label.member_id.in_(members), IS_KEPT)
            for step in (-1, 0, 1)
        )
    ).subquery()
    same = and_(Sentence.source_id == wanted.c.source_id, Sentence.index == wanted.c["index"])
    sentences: defaultdict[int, dict[int, Sentence]] = defaultdict(dict)
    for sentence in session.scalars(select(Sentence).join(wanted, same)):
        sentences[sentence.source_id][sentence.index] = sentence
    return sentences


def _texts(session: Session, stretches: Sequence[Stretch]) -> dict[Stretch, str]:
    """Only the source's text has the white space between sentences, which a verbatim quote needs."""
    if not stretches:
        return {}
    columns = (column(name, Integer) for name in ("source_id", "since", "until"))
    # Literals, since there may be more numbers than a statement can have parameters.
    wanted = values(*columns, literal_binds=True).data(stretches).cte("stretches")
    text = func.substr(SourceText.text, wanted.c.since + 1, wanted.c.until - wanted.c.since)
    query = select(wanted, text).join(SourceText, SourceText.source_id == wanted.c.source_id)
    return {(id_, start, end): words for id_, start, end, words in session.execute(query)}


def _runs(document: Document, sentences: Mapping[int, Sentence], decisions: Decisions) -> Iterator[_Run]:
    run = None
    for sentence in (sentences[index] for index in decisions.kept() if index in sentences):
        start, end = _quoted_part(sentence, decisions)
        if run and start == sentence.start and _goes_on(run, sentence, decisions):
            run.sentences.append(sentence)
            run.end = end
            continue
        if run:
            yield run
        run = _Run(document, [sentence], start, end)
    if run:
        yield run


def _goes_on(run: _Run, sentence: Sentence, decisions: Decisions) -> bool:
    last = run.sentences[-1]
    return (
        (last.index + 1, last.end, last.speaker) == (sentence.index, run.end, sentence.speaker)
        and "row" not in (last.kind, sentence.kind)
        and decisions.judgements(last.index) == decisions.judgements(sentence.index)
    )


def _quoted_part(sentence: Sentence, decisions: Decisions) -> tuple[int, int]:
    """The least that takes in every checker's quote. For two cells of a row, that is the whole row."""
    labels = decisions.labels[sentence.index].values()
    keeping = [label for label in labels if label.evidence] or list(filter(is_kept, labels))
    quotes = [quote_of(label) or sentence for label in keeping]
    start, end = min(quote.start for quote in quotes), max(quote.end for quote in quotes)
    if sentence.kind == "row" and "\t" in sentence.text[start - sentence.start : end - sentence.start]:
        return sentence.start, sentence.end
    return start, end


def _passage(run: _Run, quote: str, around: Mapping[int, Sentence], decisions: Decisions) -> Passage:
    source, first, last = run.document.source, run.sentences[0], run.sentences[-1]
    lead, trail = first.text[: run.start - first.start], last.text[run.end - last.start :]
    part = (run.start, run.end) if lead or trail else None
    votes = decisions.votes([sentence.index for sentence in run.sentences])
    if not any(vote.evidence for vote in votes):
        votes = list(filter(is_kept, votes))
    agreed = consensus(votes, decisions.team.wording)
    before, after = (
        _neighbour(around.get(first.index - 1), first),
        _neighbour(around.get(last.index + 1), last),
    )
    return Passage(
        document_id=run.document.id,
        quote=quote,
        start=run.start,
        end=run.end,
        sentences=[
            Quoted.of(
                each, link=link(source, [each], part), warning=" ".join(warnings_of(source, [each])) or None
            )
            for each in run.sentences
        ],
        page=first.page,
        place=place(run.sentences),
        columns=first.columns,
        cell=cell_at(first.text, first.columns, len(lead)) if part and first.kind == "row" else None,
        before=" ".join(filter(None, (before, lead))),
        after=" ".join(filter(None, (trail, after))),
        lead=lead,
        trail=trail,
        wording=agreed.wording,
        stance=agreed.stance,
        disputed=agreed.disputed,
        outdated=agreed.wording != decisions.team.wording,
        votes=votes,
        warning=" ".join(warnings_of(source, run.sentences)) or None,
        link=link(source, run.sentences, part),
        citation=cite(source, run.sentences, quote, part),
    )


def cell_at(row: str, columns: Sequence[str] | None, offset: int) -> Cell:
    *earlier, _ = row[:offset].split("\t")
    index, headers = len(earlier), columns or ()
    header = headers[index] if index < len(headers) else ""
    return Cell(index=index, column=header, row=next(filter(str.strip, earlier), ""))


def _neighbour(neighbour: Sentence | None, quoted: Sentence) -> str:
    """A heading, a row or another speaker's words would run into the quote as if they were part of it."""
    if neighbour is None or neighbour.speaker != quoted.speaker:
        return ""
    return "" if {"row", "heading"} & {neighbour.kind, quoted.kind} else neighbour.text
