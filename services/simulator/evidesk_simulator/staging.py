"""Puts gold topics and synthetic checkers on a gateway, through its public API."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from evidesk.client import Client, WaitTimeoutError
from evidesk.corpora.gold import GoldDocument, GoldTopic
from evidesk.errors import BadInputError

Answer = TypeVar("Answer")
Progress = Callable[[str, int, int], None]
"""Is told the stage, how much of it is done, and of how much."""

_LONGEST_TITLE = 1_000
_LOOK_AROUND_SECONDS = 20
_LONGEST_WAIT = 3600


def quietly(stage: str, done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class StagedDocument:
    id: int
    gold: GoldDocument
    is_copy: bool


@dataclass(frozen=True)
class StagedTopic:
    id: int
    claim: str
    model: str
    documents: list[StagedDocument]


Enrol = Callable[[StagedTopic, str], str]
"""Makes an account of this name on the topic's team, and gives its token."""


def stage_topic(admin: Client, gold: GoldTopic, model: str | None, count: int | None = None) -> StagedTopic:
    """The admin owns it. It gets `count` documents, with copies if the gold topic has too few."""
    originals = list(
        {document.sentences: document for document in gold.documents if document.sentences}.values()
    )
    if not originals:
        raise BadInputError(f"Topic {gold.id} has no sentences.")
    topic = admin.create_topic(gold.claim, model=model)
    documents = []
    for place in range(count or len(originals)):
        copy, number = divmod(place, len(originals))
        document = originals[number]
        if copy:  # The gateway keeps one of each text.
            document = replace(document, sentences=(*document.sentences, f"This is copy {copy}."))
        added = admin.add_sentences(topic.id, document.sentences, title=document.title[:_LONGEST_TITLE])
        documents.append(StagedDocument(added.id, document, copy > 0))
    return StagedTopic(topic.id, topic.claim, topic.model, documents)


def synthetic_names(count: int) -> list[str]:
    run = secrets.token_hex(3)
    return [f"Synthetic checker {run}" + (f"-{n}" if count > 1 else "") for n in range(1, count + 1)]


@contextmanager
def synthetic_accounts(admin: Client) -> Iterator[Enrol]:
    """However the run ends, its accounts are disabled: nobody should be able to use them or wait for them."""
    made = []

    def enrol(topic: StagedTopic, name: str) -> str:
        account = admin.create_user(name)
        made.append(account.id)
        admin.add_member(topic.id, account.name)
        return account.token

    try:
        yield enrol
    finally:
        for user_id in made:
            admin.request("PATCH", f"/users/{user_id}", body={"disabled": True})


@contextmanager
def synthetic_checker(admin: Client, topic: StagedTopic, name: str) -> Iterator[Client]:
    with synthetic_accounts(admin) as enrol, Client(admin.url, enrol(topic, name)) as checker:
        yield checker


def patiently(wait: Callable[..., Answer], target: int) -> Answer:
    """Waits long for work that is slow, such as a download, but not for work that something blocks."""
    deadline = time.monotonic() + _LONGEST_WAIT
    while True:
        try:
            return wait(target, timeout=_LOOK_AROUND_SECONDS)
        except WaitTimeoutError as error:
            if error.notice or time.monotonic() > deadline:
                raise
