"""A Python client for Evidesk's HTTP API. `docs/client.md` shows how to use it.

The names in `__all__` are stable. The modules that they come from are not.
"""

from evidesk.client.calls import Client
from evidesk.client.errors import ApiError, ClientError, ProcessingError, UnreachableError, WaitTimeoutError
from evidesk.client.records import (
    Account,
    AddedDocument,
    Document,
    DocumentSummary,
    Label,
    ModelState,
    ModelVersion,
    NewAccount,
    Part,
    Progress,
    QueuedDocument,
    ReadingQueue,
    Sentence,
    Status,
    Suggestion,
    Suggestions,
    Topic,
)

__all__ = [
    "Account",
    "AddedDocument",
    "ApiError",
    "Client",
    "ClientError",
    "Document",
    "DocumentSummary",
    "Label",
    "ModelState",
    "ModelVersion",
    "NewAccount",
    "Part",
    "ProcessingError",
    "Progress",
    "QueuedDocument",
    "ReadingQueue",
    "Sentence",
    "Status",
    "Suggestion",
    "Suggestions",
    "Topic",
    "UnreachableError",
    "WaitTimeoutError",
]
