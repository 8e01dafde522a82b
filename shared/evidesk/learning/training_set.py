"""What a checker's model is to learn. The trainer and the predictor both fit from this, so they agree.

A version is a base, fitted on the finished documents, and then one step for each label in an open one.
Its `input_hash` names the two parts separately, so a later version can go on from either.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from evidesk.arrays import Arrays, unpack
from evidesk.catalog import MODELS
from evidesk.errors import UnavailableError
from evidesk.learning.coverage import Coverage, Keys
from evidesk.learning.current import Decision, Labels, by_document, current_decisions
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import LoadedModel
from evidesk.models import base
from evidesk.storage.database import Database
from evidesk.storage.tables import Document, Label, Member, ModelVersion, Reading

_ACCEPTED_EARLIER = select(Label.document_id).where(
    Label.member_id == bindparam("id"), Label.evidence.is_(True), Label.wording != bindparam("wording")
)
_FINISHED = (
    select(Reading.document_id, Reading.finished_revision)
    .join_from(Reading, Document)
    .where(Reading.member_id == bindparam("id"), Reading.state == "finished")
    .where(Reading.wording == bindparam("wording"), Document.withdrawn.is_(None))
    # Or evidence that only waits to be confirmed would be taught as no evidence.
    .where(Reading.document_id.not_in(_ACCEPTED_EARLIER))
)


class Fitted(NamedTuple):
    input_hash: str
    weights: Arrays

    @property
    def base_hash(self) -> str:
        return _base_hash(self.input_hash)

    @property
    def is_provisional(self) -> bool:
        """Whether it learnt from a document that was partly read, whose features may have changed since."""
        return "~" in self.input_hash


@dataclass(frozen=True)
class Snapshot:
    """A checker's current decisions, exactly as they stood at `member.revision`."""

    member: Member
    current: ModelVersion | None
    labels: Labels
    """For each document that the model learns from, its explicit labels by sentence."""
    finished: dict[int, int]
    """The revision at which each document was finished."""
    decisions: list[Decision]
    """The labels in the other documents, in the order that they were made."""

    @property
    def next_number(self) -> int:
        """The number of the version that learns this snapshot."""
        if MODELS[self.member.topic.model].slow:
            return self.member.version + 1
        return number_at(self.member, self.current.revision if self.current else 0)


class TrainingSet:
    """The part of a snapshot that can be learnt now. `coverage` is that of the snapshot's documents."""

    def __init__(
        self,
        snapshot: Snapshot,
        coverage: Sequence[Coverage],
        loaded: LoadedModel,
        store: DocumentStore,
        keys: Keys,
    ) -> None:
        self.snapshot, self._loaded, self._store, self._keys = snapshot, loaded, store, keys
        begun = [each for each in coverage if each.unread and each.document_id not in snapshot.finished]
        read_enough = {
            id_
            for id_, document in store.load(begun, keys).items()
            if not document.unread[list(snapshot.labels[id_])].any()
        }
        self.documents = {
            each.document_id: each
            for each in coverage
            if each.can_be_scored and (not each.unread or each.document_id in read_enough)
        }
        self.waiting = [each for each in coverage if each.document_id not in self.documents]
        """Documents with labels that are left out until they are encoded."""
        self.finished = [each for id_, each in self.documents.items() if id_ in snapshot.finished]
        self._decisions = [each for each in snapshot.decisions if each.document_id in self.documents]

    @property
    def input_hash(self) -> str:
        return self._hashes[-1]

    @property
    def is_learnt(self) -> bool:
        """Whether the current version has learnt just these labels."""
        if self.snapshot.current is None:
            return not self.documents
        return self.snapshot.current.input_hash.partition("~")[0] == self.input_hash.partition("~")[0]

    def has_base(self, input_hash: str) -> bool:
        """Whether that version learnt from the same finished documents."""
        return _base_hash(input_hash) == _base_hash(self.input_hash)

    def stored_start(self, database: Database) -> Fitted | None:
        """The current version, if `fit` can go on from it."""
        current = self.snapshot.current
        if current is None or not self.has_base(current.input_hash):
            return None
        own = select(ModelVersion.weights).filter_by(member_id=current.member_id, number=current.number)
        with database.lookup() as session:
            weights = session.scalar(own)
        return Fitted(current.input_hash, unpack(weights)) if weights else None

    def fit(self, start: Fitted | None) -> Fitted:
        """Gives the same weights whatever the start, which only saves work. It must have the same base."""
        model, claim = self._loaded.model, self.snapshot.member.topic.model_claim
        if start is None:
            finished = self.load(self.finished).items()
            taught = [base.LabelledDocument(each, self.snapshot.labels[id_], True) for id_, each in finished]
            weights, learnt = model.fit(claim, taught), 0
        elif start.input_hash in self._hashes:
            weights, learnt = start.weights, self._hashes.index(start.input_hash)
        else:
            weights, learnt = base.base_weights(start.weights), 0
        if new := self._decisions[learnt:]:
            assert isinstance(model, base.IncrementalModel)
            documents = self.load([self.documents[id_] for id_ in {each.document_id for each in new}])
            steps = [base.Label(documents[id_], index, evidence) for id_, index, evidence in new]
            weights = model.update(claim, weights, steps)
        return Fitted(self.input_hash, weights)

    def load(self, wanted: Sequence[Coverage]) -> dict[int, base.Document]:
        documents = self._store.load(wanted, self._keys)
        if len(documents) < len(wanted):
            raise UnavailableError("A source changed while it was being learnt.")
        return documents

    @cached_property
    def _hashes(self) -> list[str]:
        """The base's, and then that of the version after each label."""
        topic, finished = self.snapshot.member.topic, [each.document_id for each in self.finished]
        labels = {id_: self.snapshot.labels[id_] for id_ in finished}
        first = _digest([topic.model, topic.model_claim, self._loaded.fingerprint, labels, finished])
        unread = {id_: each.unread for id_, each in self.documents.items() if each.unread}
        provisional = f"~{_digest(unread)}" if unread else ""
        return [each + provisional for each in accumulate(self._decisions, hash_after, initial=first)]


def take_snapshot(session: Session, member: Member) -> Snapshot:
    """The member must have been read in this transaction."""
    own = {"id": member.id, "wording": member.topic.wording}
    finished = {id_: revision or 0 for id_, revision in session.connection().execute(_FINISHED, own)}
    decisions = current_decisions(session, member)
    if MODELS[member.topic.model].learns_from != "labels":
        decisions = [each for each in decisions if each.document_id in finished]
    labels: Labels = {id_: {} for id_ in finished}
    current = session.get(ModelVersion, (member.id, member.version)) if member.version else None
    in_open = [each for each in decisions if each.document_id not in finished]
    return Snapshot(member, current, labels | by_document(decisions), finished, in_open)


def number_at(member: Member, stored_revision: int) -> int:
    """A quick model serves a version at each revision, and few are stored.

    Numbers rise with revisions, so that a stored version is the one that was served under its number.
    """
    return member.version + max(1, member.revision - stored_revision)


def hash_after(input_hash: str, decision: Decision) -> str:
    return f"{_base_hash(input_hash)}+{_digest([input_hash, decision])}"


def _base_hash(input_hash: str) -> str:
    return input_hash.partition("+")[0].partition("~")[0]


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
