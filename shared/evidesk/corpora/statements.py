"""Published corpora of statements beside their sources, each known by the fields of its records."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import RootModel

from evidesk.comparison import SourceSentence
from evidesk.corpora.drafts import WRONG, GoldDraft, GoldStatement, Truth, changed_spans
from evidesk.corpora.files import open_corpus
from evidesk.corpora.records import read_records
from evidesk.errors import BadInputError
from evidesk.text.segmentation import segment

_Record = dict[str, Any]
_Sources = tuple[tuple[SourceSentence, ...], ...]
_LABELS: dict[str, Truth] = {
    **dict.fromkeys(("supports", "support", "completely-support"), "agrees"),
    **dict.fromkeys(("refutes", "refute", "contradict"), "differs"),
    **dict.fromkeys(("neutral", "irrelevant"), "not_found"),
    "partially-support": "unknown",
}


def read_statements(path: Path) -> tuple[str, list[GoldDraft]]:
    """Which corpus this is, and its drafts. A claim on its own is a draft of one statement."""
    with open_corpus(path) as corpus:
        records = [(place, each.root) for place, each in read_records(corpus, RootModel[_Record])]
    for name, (fields, read) in _CORPORA.items():
        if records and fields <= records[0][1].keys():
            return name, [draft for place, record in records for draft in _checked(read, record, place)]
    raise BadInputError(f"{path} is none of {', '.join(_CORPORA)}.")


def sample(drafts: list[GoldDraft], count: int | None) -> list[GoldDraft]:
    """So many drafts, by a hash of their words. A larger sample holds every smaller one."""
    return sorted(drafts, key=lambda draft: _hash(" ".join(each.text for each in draft.statements)))[:count]


def thinned(drafts: list[GoldDraft], most: int) -> list[GoldDraft]:
    """Keeps the labels of so many right statements and so many wrong ones, which spares the AUC any bias."""
    if any(draft.wrong is not None for draft in drafts):
        return [
            each for wrong in (False, True) for each in sample([d for d in drafts if d.wrong == wrong], most)
        ]
    statements = sorted(
        (each for draft in drafts for each in draft.statements), key=lambda each: _hash(each.text)
    )
    right, wrong = (
        [id(each) for each in statements if (each.truth in WRONG) == side] for side in (False, True)
    )
    kept = {*right[:most], *wrong[:most]}
    return [
        replace(
            draft,
            statements=tuple(
                each if id(each) in kept else replace(each, truth="unknown") for each in draft.statements
            ),
        )
        for draft in drafts
    ]


def _checked(read: Callable[[_Record], Iterator[GoldDraft]], record: _Record, place: str) -> list[GoldDraft]:
    try:
        return [draft for draft in read(record) if draft.statements]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise BadInputError(f"{place} lacks a field, or has one of another kind: {error}.") from error


def _summedits(record: _Record) -> Iterator[GoldDraft]:
    """Only the summary has a label. But where one sentence was edited, any error is in that one."""
    wrong, original = not record["label"], record["original_summary"]
    sentences = _split(record["summary"])
    edited = [text for text in sentences if text not in original]
    statements = (
        GoldStatement(text, "agrees")
        if not wrong or text not in edited
        else GoldStatement(
            text, "wrong" if len(edited) == 1 else "unknown", "", changed_spans(text, original)
        )
        for text in sentences
    )
    yield GoldDraft(str(_hash(record["doc"])), _sources(record["doc"]), tuple(statements), wrong)


def _ragtruth(record: _Record) -> Iterator[GoldDraft]:
    source = record["source"]
    sources = _sources(source if isinstance(source, str) else source["passages"])
    for response in record["responses"]:
        text, statements = response["response"], []
        for each in segment(text):
            errors = [e for e in response["labels"] if e["start"] < each.end and e["end"] > each.start]
            conflict = any("Conflict" in error["label_type"] for error in errors)
            truth: Truth = "differs" if conflict else "not_found" if errors else "agrees"
            spans = tuple((error["start"] - each.start, error["end"] - each.start) for error in errors)
            statements.append(GoldStatement(text[each.start : each.end], truth, "", spans))
        yield GoldDraft(str(record["source_id"]), sources, tuple(statements))


def _fool_me_twice(record: _Record) -> Iterator[GoldDraft]:
    """The source is the evidence mixed with the retrieved sentences, in an order that gives nothing away."""
    page = record["wikipedia_page"]
    texts = sorted(
        {each["text"] for each in record["gold_evidence"] + record["retrieved_evidence"]}, key=_hash
    )
    source = tuple(SourceSentence(text, title=page) for text in texts)
    yield GoldDraft(page, (source,), (GoldStatement(record["text"], _LABELS[record["label"].lower()]),))


def _pair(record: _Record) -> Iterator[GoldDraft]:
    truth = _LABELS[(record.get("label") or record["stance"]).lower()]
    own = _hash(record["claim"])
    source = tuple(SourceSentence(text) for text in _split(record["evidence"]))
    yield GoldDraft(
        str(record.get("group", own)), (source,), (GoldStatement(record["claim"].strip(), truth),)
    )


_CORPORA: dict[str, tuple[set[str], Callable[[_Record], Iterator[GoldDraft]]]] = {
    "SummEdits": ({"doc", "summary", "original_summary"}, _summedits),
    "RAGTruth": ({"source", "responses"}, _ragtruth),
    "FoolMeTwice": ({"gold_evidence", "wikipedia_page"}, _fool_me_twice),
    "Check-COVID": ({"claim", "evidence", "label"}, _pair),
    "Factcheck-Bench": ({"claim", "evidence", "stance"}, _pair),
}


@lru_cache(maxsize=256)
def _sources(text: str) -> _Sources:
    return (tuple(SourceSentence(each) for each in _split(text)),)


def _split(text: str) -> list[str]:
    return [text[each.start : each.end] for each in segment(text)]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
