"""Simulated checkers, from whom the fit learns how far to trust what finished documents teach."""

from collections.abc import Iterator, Sequence

import numpy as np

from evidesk.models.base import Document, LabelledDocument
from evidesk.models.scout.context import Signal
from evidesk.models.scout.learner.finished import Base, fit_base
from evidesk.models.scout.passages import passage_numbers
from evidesk.models.scout.words import hashed_phrases
from evidesk.models.stack import Stack
from evidesk_trainer.prior.cases import Case
from evidesk_trainer.prior.logistic import FALLING, RISING, Rows

PERSONAL = {
    **dict.fromkeys(("phrases", "phrases nearby", "meaning", "like accepted"), RISING),
    "like rejected": FALLING,
}


def finished_documents(case: Case, priors: Sequence[Signal]) -> list[LabelledDocument]:
    return [
        LabelledDocument(
            Document(
                page.passes.sentences,
                page.passes.vectors,
                {
                    "prior": prior.astype(np.float32),
                    "passages": passage_numbers(page.passes.passages),
                    **hashed_phrases(page.passes.words),
                },
            ),
            dict.fromkeys(np.flatnonzero(page.gold).tolist(), True),
            finished=True,
        )
        for page, prior in zip(case.pages, priors, strict=True)
    ]


def episodes(case: Case, documents: list[LabelledDocument]) -> Iterator[Rows]:
    """Each document, opened after the ones before it, and after all the others."""
    for number, (shown, page) in enumerate(zip(documents, case.pages, strict=True)):
        stack = Stack.of([shown.document])
        for history in (documents[:number], documents[:number] + documents[number + 1 :]):
            if history:
                yield Rows(
                    Base(fit_base(history, seed=0)).features(stack), page.gold, case.weight, stack.prior
                )
