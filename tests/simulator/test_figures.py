import pytest
from rich.cells import cell_len

from evidesk.corpora import GoldDocument, GoldTopic
from evidesk.corpora.metrics import Confusion
from evidesk_simulator.load.crowd import Crowd
from evidesk_simulator.load.plan import Plan
from evidesk_simulator.load.report import Latency
from evidesk_simulator.load.sifter import Sifter
from evidesk_simulator.printing import replay_table
from evidesk_simulator.replay import Assessed
from tests.support.stack import eventually


def test_percentiles_are_times_that_were_measured():
    assert Latency.of([number / 1000 for number in range(1, 201)]) == Latency(200, 100, 190, 198, 200)


def test_the_table_pools_its_rows_and_fits_80_columns_whatever_the_titles():
    titles = ["A very long title\nthat goes\x1b[2J on and on", "東京" * 20]
    counts = [Confusion(1, 3, 0, 10), Confusion(2, 0, 3, 10)]
    lines = replay_table([Assessed(title, 1, count) for title, count in zip(titles, counts, strict=True)])
    assert {cell_len(line) for line in lines.splitlines()} == {80} and "\x1b" not in lines
    assert lines.splitlines()[-1].split()[2:] == ["6", "0.50", "0.50", "0.50", "1.00", "6"]


def test_rewording_the_claim_during_a_run_doubles_nothing(admin):
    gold = GoldTopic("t", "Trees cool", (GoldDocument("Trees", ("Trees cool.", "Noon."), frozenset({0})),))
    with Crowd(admin, [gold], None, Plan(checkers=1, duration=1, reading_time=0.05)) as crowd:
        crowd.work()
        admin.change_topic(crowd.topics[0].id, claim="Trees warm cities")
        assert crowd.audit().faults == []
        [checker] = crowd.checkers
        checker.client.set_aside(checker.topic.documents[0].id)
        checker.client.finish(checker.topic.documents[0].id)
        assert "doubled: the revision" in crowd.audit().faults[0]


def test_checkers_work_in_teams_hear_of_each_other_and_some_sift(admin):
    # Enough to go on labelling until the event streams are open, however late that is.
    sentences = ("Trees cool.", *(f"Day {day}." for day in range(200)))
    gold = GoldTopic("t", "Trees cool", (GoldDocument("Trees", sentences, frozenset({0})),))
    plan = Plan(checkers=4, duration=1, reading_time=0.1, finish_every=1e6, team_size=2, sifters=0.25)
    reports = []
    with Crowd(admin, [gold], None, plan) as crowd:

        def all_have_labelled_and_heard():
            reports.append(crowd.work())
            heard = any(report.events_per_second for report in reports)
            return heard and all(checker.ledger.labels for checker in crowd.checkers)

        eventually(all_have_labelled_and_heard)
        first, second = crowd.topics
        assert [checker.topic for checker in crowd.checkers] == [first, first, second, second]
        assert [isinstance(checker, Sifter) for checker in crowd.checkers] == [False, False, False, True]
        assert crowd.audit().passed


def test_a_run_that_is_cut_short_leaves_no_account_to_sign_in_to(admin):
    gold = GoldTopic("t", "Trees cool", (GoldDocument("Trees", ("Trees cool.",), frozenset({0})),))

    def interrupt(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    known = len(admin.request("GET", "/users")["items"])
    with pytest.raises(KeyboardInterrupt):
        Crowd(admin, [gold], None, Plan(checkers=3), interrupt)

    assert [user["disabled"] for user in admin.request("GET", "/users")["items"][known:]] == [True, True]


def test_mistakes_flip_labels_and_a_short_topic_is_filled_with_copies(admin):
    gold = GoldTopic(
        "t", "Trees cool cities", (GoldDocument("Trees", ("Trees cool.", "Noon."), frozenset({0})),)
    )
    plan = Plan(checkers=1, duration=0.5, reading_time=0.05, finish_every=1e6, mistakes=1)
    opened = []
    with Crowd(admin, [gold], None, plan) as crowd:
        [checker] = crowd.checkers
        original, copy = checker.topic.documents

        def has_labelled_both():
            opened.append(crowd.work().accuracy["documents"])
            return len(checker.client.labels(original.id)) == 2

        eventually(has_labelled_both)
        assert [label.evidence for label in checker.client.labels(original.id)] == [False, True]
    assert copy.is_copy and copy.id != original.id and sum(opened) == 1
