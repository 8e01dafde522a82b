"""Dependencies that refuse an outsider, or too low a role, before a body is looked at."""

from typing import Any

from fastapi import Depends

from evidesk.storage.tables import Role
from evidesk_gateway.core.access import document_access, membership, story_access, story_or_writer_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id


def on_topic(role: Role) -> Any:
    def check(topic_id: Id, gateway: Gateway, user: SignedIn) -> None:
        with gateway.database.read() as session:
            membership(session, user, topic_id, role)

    return Depends(check)


def on_document(role: Role) -> Any:
    def check(document_id: Id, gateway: Gateway, user: SignedIn) -> None:
        with gateway.database.read() as session:
            document_access(session, user, document_id, role)

    return Depends(check)


def on_story(role: Role) -> Any:
    def check(story_id: Id, gateway: Gateway, user: SignedIn) -> None:
        with gateway.database.read() as session:
            story_access(session, user, story_id, role)

    return Depends(check)


def on_story_or_writer(role: Role) -> Any:
    def check(story_id: Id, gateway: Gateway, user: SignedIn) -> None:
        with gateway.database.read() as session:
            story_or_writer_access(session, user, story_id, role)

    return Depends(check)
