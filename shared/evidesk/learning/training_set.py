"""What a checker's model is to learn. The trainer and the predictor both fit from this, so they agree."""

import hashlib
import json
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from evidesk.catalog import MODELS
from evidesk.learning.coverage import Coverage, Keys
from evidesk.learning.current import current_labels
from evidesk.learning.document_store import DocumentStore
from evidesk.models.base import LabelledDocument
from evidesk.storage.tables import Document, Label, Member, ModelVersion, Reading

# Built once: these run after every label.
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
_REVISION = select(Member.revision).where(Member.id == bindparam("id"))


@dataclass(frozen=True)
class Snapshot:
    """A checker's current decisions, exactly as they stood at `member.revision`."""

    member: Member
    current: ModelVersion | None
    labels: dict[int, dict[int, bool]]
    """For each document that the model learns from, its explicit labels by sentence."""
    finished: dict[int, int]
    """The revision at which each document was finished."""

    @property
    def next_number(self) -> int:
        """The number of the version that learns this snapshot.

        A quick model serves a version at each revision, and not all are stored. Numbers rise with
        revisions, so that a stored version is the one that was served under its number.
        """
        if MODELS[self.member.topic.model].slow:
            return self.member.version + 1
        learnt = self.current.revision if self.current else 0
        return self.member.version + max(1, self.member.revision - learnt)


@dataclass(frozen=True)
class TrainingSet:
    """The part of a snapshot that can be learnt now."""

    snapshot: Snapshot
    documents: dict[int, LabelledDocument]
    waiting: list[Coverage]
    """Documents with labels that are left out until they are encoded."""

    def input_hash(self, fingerprint: dict[str, str]) -> str:
        topic = self.snapshot.member.topic
        labels = {id_: each.labels for id_, each in self.documents.items()}
        finished = [id_ for id_, each in self.documents.items() if each.finished]
        taught = [topic.model, topic.model_claim, fingerprint, labels, finished]
        return hashlib.sha256(json.dumps(taught, sort_keys=True).encode()).hexdigest()

    def is_learnt(self, fingerprint: dict[str, str]) -> bool:
        """Whether the current version has learnt just this."""
        current = self.snapshot.current
        return current.input_hash == self.input_hash(fingerprint) if current else not self.documents


def take_snapshot(session: Session, member: Member) -> Snapshot | None:
    """Gives None if the member's revision has moved on, or they are gone."""
    own = {"id": member.id, "wording": member.topic.wording}
    finished = {id_: revision or 0 for id_, revision in session.connection().execute(_FINISHED, own)}
    labels: dict[int, dict[int, bool]] = {id_: {} for id_ in finished}
    learns_from_labels = MODELS[member.topic.model].learns_from == "labels"
    for document_id, decided in current_labels(session, member).items():
        if learns_from_labels or document_id in finished:
            labels[document_id] = decided
    current = session.get(ModelVersion, (member.id, member.version)) if member.version else None
    if session.connection().scalar(_REVISION, own) != member.revision:
        return None
    return Snapshot(member, current, labels, finished)


def training_set_of(
    snapshot: Snapshot, coverage: list[Coverage], store: DocumentStore, keys: Keys
) -> TrainingSet:
    """`coverage` is that of the snapshot's documents."""
    loaded = store.load(coverage, keys)
    documents, waiting = {}, []
    for each in coverage:
        id_, document = each.document_id, loaded.get(each.document_id)
        labels, finished = snapshot.labels[id_], id_ in snapshot.finished
        if document and not (each.unread and (finished or document.unread[list(labels)].any())):
            documents[id_] = LabelledDocument(document, labels, finished)
        else:
            waiting.append(each)
    return TrainingSet(snapshot, documents, waiting)
