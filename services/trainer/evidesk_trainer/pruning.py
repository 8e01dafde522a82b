"""Which of a checker's versions are kept."""

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from evidesk.storage.tables import ModelVersion, Reading

KEEP_NEWEST = 3
KEEP_FROM_FINISHES = 20
KEEP_TO_ASSESS = 20


def prune(session: Session, member_id: int) -> None:
    """Keeps the newest, the newest that a finish made, and those still to be assessed on a document."""
    own = select(ModelVersion).filter_by(member_id=member_id, pruned=False)
    versions = session.scalars(own.order_by(ModelVersion.number.desc())).all()
    from_finishes = [version for version in versions if version.finished_document_id]
    awaited = (
        select(Reading.opening_version)
        .where(Reading.member_id == member_id, Reading.suggested.is_(None), Reading.state != "set_aside")
        .distinct()
        .order_by(Reading.opening_version.desc())
        .limit(KEEP_TO_ASSESS)
    )
    kept = {version.number for version in (*versions[:KEEP_NEWEST], *from_finishes[:KEEP_FROM_FINISHES])}
    kept.update(session.scalars(awaited))
    for version in versions:
        if version.number in kept:
            continue
        if version.finished_document_id:
            version.pruned, version.weights = True, b""
        else:
            session.delete(version)


def registry_is_behind(session: Session, member_id: int) -> bool:
    pending = or_(ModelVersion.pruned, ModelVersion.registration == "owed")
    return bool(session.scalar(select(exists().where(ModelVersion.member_id == member_id, pending))))
