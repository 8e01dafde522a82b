"""How stances and differences are served. The stance model has tests of its own."""

import pytest

from evidesk.errors import UnavailableError
from evidesk.jobs.queue import Kind
from evidesk.models import stance
from tests.support.system import REPORT

pytestmark = pytest.mark.slow

POST = "A viral Facebook post claims that arrivals fell 12% in 2019."
OTHER_FIGURE = "Arrivals fell 3% in 2019."


@pytest.fixture
def asked(system, monkeypatch):
    """The sentences that the stance model is given. It is sure only of `OTHER_FIGURE`."""
    context, sentences = system.app.state.context, []
    settings = context.settings.model_copy(update={"stances": True})
    monkeypatch.setitem(vars(context), "settings", settings)

    def stances(claim, texts, settings):
        sentences.extend(texts)
        return ["contradicts" if text == OTHER_FIGURE else None for text in texts]

    monkeypatch.setattr(stance, "stances", stances)
    return sentences


@pytest.fixture
def topic(checker):
    return checker.topic(model="scout")


@pytest.fixture
def document(system, checker, topic):
    document = checker.add(topic, [OTHER_FIGURE, POST, *REPORT[:4]])
    system.work()
    return document


def suggestions(checker, document):
    return checker.read(f"/documents/{document}/suggestions")


def test_a_stance_is_worked_out_once_for_suggested_sentences_and_is_no_label(
    system, checker, topic, document, asked
):
    before = suggestions(checker, document)
    assert before["stances_pending"] and not any(each["stance"] for each in before["sentences"])

    system.work()

    after = suggestions(checker.invite(topic), document)
    assert not after["stances_pending"] and system.jobs(Kind.STANCE) == []
    assert [each["stance"] for each in after["sentences"]] == ["contradicts", *[None] * 5]
    assert len(asked) == sum(each["suggested"] for each in after["sentences"]) and POST not in asked
    best = checker.read(f"/topics/{topic}/best")["items"]
    assert [item["text"] for item in best if item["stance"]] == [OTHER_FIGURE]
    assert checker.read(f"/documents/{document}/labels")["items"] == []


def test_finishing_drops_the_stances_that_only_that_checker_asked_for(
    system, checker, topic, document, asked
):
    colleague, bystander = checker.invite(topic), checker.invite(topic)
    suggestions(checker, document)
    bystander.finish(document)
    assert len(system.jobs(Kind.STANCE)) == 1

    checker.finish(document)
    assert system.jobs(Kind.STANCE) == []

    assert suggestions(colleague, document)["stances_pending"]
    system.work()
    assert suggestions(colleague, document)["sentences"][0]["stance"] == "contradicts"


def test_a_stance_is_not_shown_for_another_wording(system, checker, topic, document, asked):
    suggestions(checker, document)
    system.work()
    checker.ok("PATCH", f"/topics/{topic}", json={"claim": "Arrivals fell 3% in 2019"})
    system.work()

    answer = suggestions(checker, document)

    assert answer["stances_pending"] and answer["sentences"][0]["stance"] is None


def test_stances_return_with_an_earlier_wording(system, checker, topic, document, asked):
    for claim in ("Arrivals fell 3% in 2019", checker.read(f"/topics/{topic}")["claim"]):
        checker.ok("PATCH", f"/topics/{topic}", json={"claim": claim})
        system.work()
        suggestions(checker, document)
        system.work()

    answer = suggestions(checker, document)

    assert not answer["stances_pending"] and answer["sentences"][0]["stance"] == "contradicts"


def test_without_the_stance_model_suggestions_say_why(system, checker, document, asked, monkeypatch):
    def offline(*_):
        raise UnavailableError("The stance model can't be downloaded.")

    monkeypatch.setattr(stance, "stances", offline)
    suggestions(checker, document)
    system.work()

    answer = suggestions(checker, document)

    assert not answer["stances_pending"] and "can't be downloaded" in answer["stances_notice"]
    assert not answer["stale"] and answer["notice"] is None


def test_a_close_match_is_marked_where_it_differs(checker, topic, document):
    [difference] = suggestions(checker, document)["sentences"][0]["differences"]
    best = {item["text"]: item for item in checker.read(f"/topics/{topic}/best")["items"]}

    assert OTHER_FIGURE[difference["start"] : difference["end"]].startswith("3")
    assert difference["kind"] == "figure" and difference["claim"].startswith("12")
    assert difference["text"].startswith("The source has 3")
    assert best[OTHER_FIGURE]["differences"] == [difference]
