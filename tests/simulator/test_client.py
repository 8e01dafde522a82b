import pytest

from evidesk.client import ApiError, ProcessingError

TEXT = "A survey found that the trees cut the heat by 2 degrees. The mayor walked home. It rained."


def test_the_loop_from_a_claim_to_an_export(checker):
    topic = checker.create_topic("Trees cool cities")
    added = checker.add_text(topic.id, TEXT, title="Trees", publisher="A fictional paper")
    other = checker.add_sentences(topic.id, ["Parks were cooler. Much cooler.", "Noon came."])
    document = checker.wait_for_document(added.id)
    assert (document.title, document.publisher, len(document.sentences)) == ("Trees", "A fictional paper", 3)
    assert checker.add_text(topic.id, TEXT).duplicate
    assert len(checker.wait_for_suggestions(other.id).sentences) == 2

    seen = checker.label(added.id, 0, evidence=True, stance="supports", note="A figure", revision=0)
    checker.label(added.id, 1, evidence=False)
    checker.delete_label(added.id, 1)
    with pytest.raises(ApiError, match="changed elsewhere") as conflict:
        checker.label(added.id, 0, evidence=False, revision=seen + 1)
    assert conflict.value.status == 409
    assert [(label.index, label.stance, label.note) for label in checker.labels(added.id)] == [
        (0, "supports", "A figure")
    ]

    revision = checker.finish(added.id)
    assert checker.wait_for_model(topic.id, revision=revision).trained_revision == revision
    assert checker.model_versions(topic.id)[0].positives == 1
    assert [queued.id for queued in checker.queue(topic.id).items] == [other.id]
    assert b"cut the heat" in checker.export(topic.id)

    checker.set_aside(other.id)
    assert checker.topic(topic.id).progress.set_aside == 1
    for document_id in added.id, other.id:
        checker.reopen(document_id)
    assert [summary.state for summary in checker.documents(topic.id)] == ["reading", "reading"]

    assert checker.change_topic(topic.id, claim="Parks cool cities").claim == "Parks cool cities"
    checker.delete_document(other.id)
    assert len(checker.documents(topic.id)) == 1
    checker.delete_topic(topic.id)
    assert checker.topics() == []


def test_a_document_that_fails_ends_the_wait_with_its_cause(checker, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4\nnot really")
    [added] = checker.add_file(checker.create_topic("A claim").id, tmp_path / "broken.pdf")
    with pytest.raises(ProcessingError, match=r"“broken\.pdf” could not be read\. \w"):
        checker.wait_for_document(added.id)
    with pytest.raises(ApiError, match="could not be read"):
        checker.wait_for_suggestions(added.id)
