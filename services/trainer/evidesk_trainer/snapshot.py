"""What a checker's model is to learn from, read in one go before training."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.catalog import MODELS
from evidesk.storage.tables import Label, Member, ModelVersion, Reading


@dataclass(frozen=True)
class Snapshot:
    member: Member
    current: ModelVersion | None
    labels: dict[int, dict[int, bool]]
    """For each document that the model learns from, its explicit labels by sentence."""
    finished: set[int]
    just_finished: int | None
    """The last document finished since the model was trained."""

    def input_hash(self, fingerprint: dict[str, str]) -> str:
        topic = self.member.topic
        taught = [topic.model, topic.claim, fingerprint, self.labels, sorted(self.finished)]
        return hashlib.sha256(json.dumps(taught, sort_keys=True).encode()).hexdigest()


def take_snapshot(session: Session, member_id: int) -> Snapshot | None:
    # The revision is read first, so the labels are at least as new as the version will claim.
    member = session.get(Member, member_id)
    if member is None:
        return None
    readings = select(Reading.document_id, Reading.finished_revision).filter_by(
        member_id=member_id, state="finished"
    )
    finished = {document_id: revision or 0 for document_id, revision in session.execute(readings)}
    labels: defaultdict[int, dict[int, bool]] = defaultdict(
        dict, {document_id: {} for document_id in finished}
    )
    learns_from_labels = MODELS[member.topic.model].learns_from == "labels"
    rows = select(Label.document_id, Label.index, Label.evidence).filter_by(member_id=member_id)
    for document_id, index, evidence in session.execute(rows):
        if evidence is not None and (learns_from_labels or document_id in finished):
            labels[document_id][index] = evidence
    new = [document_id for document_id, revision in finished.items() if revision > member.trained_revision]
    return Snapshot(
        member,
        session.get(ModelVersion, (member_id, member.version)),
        dict(sorted(labels.items())),
        set(finished),
        max(new, key=finished.__getitem__, default=None),
    )
