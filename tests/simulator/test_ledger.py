"""The check can fail: each test changes the gateway behind the ledger's back."""

import pytest

from evidesk.client import ApiError
from evidesk_simulator.load.ledger import Ledger


@pytest.fixture
def ledger(checker):
    ledger = Ledger(checker.create_topic("A claim").id)
    document_id = ledger.add(checker, "A note", ["One.", "Two."])
    checker.wait_for_document(document_id)
    ledger.label(checker, document_id, 0, True)
    ledger.finish(checker, document_id)
    assert ledger.faults(checker) == []
    return ledger


def label_twice(client, ledger, document_id):
    client.delete_label(document_id, 0)
    client.label(document_id, 0, evidence=True)


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (lambda client, _, id_: client.delete_label(id_, 0), "lost: the label on sentence 0"),
        (lambda client, _, id_: client.label(id_, 0, evidence=False), "lost: the label on sentence 0"),
        (lambda client, _, id_: client.reopen(id_), "lost: the finish"),
        (lambda client, _, id_: client.delete_document(id_), "lost: document"),
        (label_twice, "doubled: the label on sentence 0"),
        (lambda client, _, id_: client.label(id_, 1, evidence=True), "doubled: the revision is 3 after 2"),
        (
            lambda client, ledger, _: client.add_text(ledger.topic_id, "Two.", title="A note"),
            "doubled: the doc",
        ),
    ],
)
def test_a_lost_or_doubled_write_is_found(checker, ledger, tamper, fault):
    [document_id] = ledger.documents
    tamper(checker, ledger, document_id)
    assert any(found.startswith(fault) for found in ledger.faults(checker))


def test_a_write_that_was_not_acknowledged_may_have_arrived_or_not(checker, ledger):
    [document_id] = ledger.documents
    with pytest.raises(ApiError):
        ledger.label(checker, document_id, 99, True)
    assert ledger.faults(checker) == []
    checker.label(document_id, 1, evidence=True)
    assert ledger.faults(checker) == []
