"""The schema. A change here needs a migration in `migrations/versions`."""

from evidesk.storage.tables.accounts import (
    Installation,
    LoginAttempts,
    RememberedAnswer,
    Token,
    TokenKind,
    User,
)
from evidesk.storage.tables.base import Base, utc_now
from evidesk.storage.tables.findings import StoredFinding
from evidesk.storage.tables.jobs import Change, Heartbeat, Job
from evidesk.storage.tables.labels import Label, Reading, ReadingState, Stance
from evidesk.storage.tables.learning import Encoding, ModelVersion, ServedBase, Vectors
from evidesk.storage.tables.queries import Query
from evidesk.storage.tables.record import HistoryEntry
from evidesk.storage.tables.sources import (
    Header,
    Origin,
    Original,
    Sentence,
    Source,
    SourceStatus,
    SourceText,
)
from evidesk.storage.tables.stories import Membership, Role, Story
from evidesk.storage.tables.topics import Document, Member, Topic

__all__ = [
    "Base",
    "Change",
    "Document",
    "Encoding",
    "Header",
    "Heartbeat",
    "HistoryEntry",
    "Installation",
    "Job",
    "Label",
    "LoginAttempts",
    "Member",
    "Membership",
    "ModelVersion",
    "Origin",
    "Original",
    "Query",
    "Reading",
    "ReadingState",
    "RememberedAnswer",
    "Role",
    "Sentence",
    "ServedBase",
    "Source",
    "SourceStatus",
    "SourceText",
    "Stance",
    "StoredFinding",
    "Story",
    "Token",
    "TokenKind",
    "Topic",
    "User",
    "Vectors",
    "utc_now",
]
