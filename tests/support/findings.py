"""A stand-in for the findings' models, for tests of what is stored and shown."""

import re
from types import SimpleNamespace

import numpy as np

from evidesk.findings.records import Finding, Mark, Passage, Reason, Selection, Statement
from evidesk.jobs.queue import Kind
from evidesk_ingest import embedding_job
from evidesk_ingest.findings import job


class _Encoder:
    fingerprint = "stand-in"

    def needs(self, sentences):
        return []

    def encode(self, sentences):
        return np.ones((len(sentences), 4))


def _words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


class Engine:
    """Takes the sentences that share two words with a statement, and compares their first figures."""

    def __init__(self, monkeypatch):
        self.judged = []
        self.before_judging = lambda: None
        encoder = _Encoder()
        for module in job, embedding_job:
            monkeypatch.setattr(module, "load_multilingual_encoder", lambda settings: encoder)
            monkeypatch.setattr(module, "require_files", lambda *_: None)
        monkeypatch.setattr(embedding_job, "encoder_for", lambda *_: encoder)
        monkeypatch.setattr(job, "Pile", lambda sources, *_: sources)
        monkeypatch.setattr(job, "statements_of", self.statements_of)
        monkeypatch.setattr(job, "selection", SimpleNamespace(needs=lambda *_: [], select=self.select))
        monkeypatch.setattr(job, "judging", SimpleNamespace(needs=lambda *_: [], key=repr, judge=self.judge))

    def statements_of(self, texts, cited=None, *_):
        return [
            Statement(
                text,
                (texts[index - 1],) if text.startswith("It ") else (),
                tuple((cited or {}).get(index, ())),
            )
            for index, text in enumerate(texts)
        ]

    def select(self, statements, sources, settings):
        return [
            Selection(
                statement,
                tuple(
                    Passage(source.id, source.title, index, each.text, each.speaker, each.columns)
                    for source in sources
                    for index, each in enumerate(source.sentences)
                    if len(_words(each.text) & _words(statement.text)) > 1
                ),
            )
            for statement in statements
        ]

    def judge(self, selections, settings):
        self.before_judging()
        self.judged += [each.statement for each in selections]
        return [_judge(each.statement.text, each.passages) for each in selections]


def _judge(text, passages):
    if not (own := re.search(r"\d+", text)):
        return Finding("unsure", 0.4, (), passages) if passages else Finding("nothing_to_check", 0.0)
    if not passages:
        return Finding("not_found", 0.8)
    first = passages[0]
    theirs = re.search(r"\d+", first.text)
    if not theirs or theirs[0] == own[0]:
        return Finding("agrees", 0.1, (), passages)
    column = first.text.count("\t", 0, theirs.start()) if first.columns else None
    mark = Mark(first.source_id, first.index, *theirs.span(), column)
    reason = Reason("figure", *own.span(), f"The source has {theirs[0]}", (mark,), exact=True)
    return Finding("differs", 0.95, (reason,), passages)


def compare(story):
    """Runs the jobs that lead to findings, and gives them."""
    system = story.checker.system
    system.work(Kind.EMBED)
    while any(not each.error for each in system.jobs(Kind.FINDINGS)):
        system.work(Kind.FINDINGS)
    return story.read("/findings")


def kinds(findings):
    return [each["finding"] for each in findings["items"]]
