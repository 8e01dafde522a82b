from importlib import import_module

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import delete, update

from evidesk.jobs.queue import Kind
from evidesk.storage.tables import Sentence, Vectors
from evidesk.text.search_terms import search_terms
from tests.support.stories import Story

SENTENCES = [
    "Prices rose 12.0% that year.",
    "Some 45 000 people left, and 2018³ was worse.",
    "Two hundred boats cost 3.5 million euros.",
    "Die Quote lag bei 5,1 Prozent.",
    "The people left early.",
    "Early, people left 120 bags and 0.12% of them.",
    "游客减少了很多。",
]


def found(checker, topic, query, **options):
    return [hit["index"] for hit in checker.read(f"/topics/{topic}/search", q=query, **options)["items"]]


def upload(checker, topic, name, text):
    checker.ok("POST", f"/topics/{topic}/documents", files={"file": (name, text.encode())})
    checker.system.work(Kind.EXTRACT)


def test_a_figure_is_found_however_it_is_spelt(checker):
    topic = checker.topic()
    checker.add(topic, SENTENCES)
    expected = {
        "12%": [0],
        "twelve per cent": [0],
        "45,000": [1],
        "45.000": [1],
        "45 000": [1],
        "2018": [1],
        "20183": [],
        "200": [2],
        "zweihundert": [2],
        "3,500,000": [2],
        "million": [2],
        "3.5": [2],
        "5,1%": [3],
        "5.1 percent": [3],
        "people left": [1, 4, 5],
        '"left early"': [4],
        "“people left” bags": [5],
        "pric": [0],
        "减少": [6],
        '"; DROP *': [],
        "'": [],
        "NOT OR": [],
    }

    assert {query: found(checker, topic, query) for query in expected} == expected


def test_a_rounded_figure_finds_what_rounds_to_it(checker):
    topic = checker.topic()
    figures = [
        "€3.5 million",
        "€3.5m",
        "2,236,457",
        "2,150,000.5",
        "2,250,001",
        "223,645",
        "22,364,570",
        "45,120",
    ]
    checker.add(topic, [f"It cost {figure} in all." for figure in figures])
    expected = {
        "€3.5m": [0, 1],
        "cost 3.5 million": [0, 1],
        "2.2 million": [2, 3],
        "2,2 Millionen": [2, 3],
        "2.24 million": [2],
        "2.2 million ferries": [],
        "2,200,000": [],
        '"2.2 million"': [],
        "$45k": [7],
    }

    assert {query: found(checker, topic, query) for query in expected} == expected


def test_vowel_signs_tell_words_apart_in_sources_old_and_new(system, checker):
    topic = checker.topic()
    checker.add(topic, ["राम घर गया।", "रोम एक शहर है।", "সে কাল এল।", "সে কুল খায়।"])
    expected = {"राम": [0], "रोम": [1], "কাল": [2], "কুল": [3]}
    assert {query: found(checker, topic, query) for query in expected} == expected

    with system.database.write() as session:
        session.execute(update(Sentence).values(search_terms=" र म "))
        with Operations.context(MigrationContext.configure(session.connection())):
            import_module("evidesk.storage.migrations.versions.0015_vowel_signs").upgrade()

    assert {query: found(checker, topic, query) for query in expected} == expected


@pytest.mark.parametrize(
    ("written", "terms"),
    [
        ("1.234,50", ["1234.5"]),
        ("1,234.50", ["1234.5"]),
        ("1,00,000", ["100000"]),
        ("45'000", ["45000"]),
        ("0.125", ["0.125"]),
        ("٤٥٪", ["45", "percent"]),
        ("1.2.2019", ["1", "2", "2019"]),
        ("in 2019 100 boats", ["in", "2019", "100", "boats"]),
        ("from 5 1000", ["from", "5", "1000"]),
        ("£1.2bn", ["1200000000"]),
    ],
)
def test_figures_have_one_spelling(written, terms):
    assert search_terms(written) == terms


def test_a_row_is_found_by_its_headers(checker):
    topic = checker.topic()
    upload(checker, topic, "a.csv", "Country,Population,Change (%)\nAustria,9100000,12\nMalta,540000,3\n")

    assert found(checker, topic, "population Austria") == [0]
    assert found(checker, topic, "population") == [0, 1]
    assert found(checker, topic, "3%") == [1]
    assert found(checker, topic, "area Austria") == []


def test_one_search_covers_own_claims_quotes_and_sources_and_nobody_elses(system, checker):
    stranger = system.checker()
    stranger.label(stranger.add(stranger.topic("Ferries are secret"), ["The ferries are a secret."]), 0)
    topic = checker.topic("Ferries got dearer")
    document = checker.add(topic, ["Ferries cost more.", "The ferries are old.", "Buses are cheap."])
    checker.label(document, 1)

    items = checker.read("/search", q="ferries")["items"]

    assert [(each["kind"], each["text"], each["topic_id"]) for each in items] == [
        ("claim", "Ferries got dearer", topic),
        ("quote", "The ferries are old.", topic),
        ("source", "Ferries cost more.", topic),
    ]
    checker.ok("DELETE", f"/documents/{document}")
    assert [each["kind"] for each in checker.read("/search", q="ferries")["items"]] == ["claim"]


@pytest.mark.slow
def test_search_by_meaning_names_what_it_could_not_search_and_heals(system, checker):
    topic = checker.topic()
    source = checker.read(f"/documents/{checker.add(topic, title='Report')}")["source_id"]
    system.work()
    with system.database.write() as session:
        session.execute(delete(Vectors).filter_by(source_id=source))

    answer = checker.read("/search", q="souvenirs", by="meaning")
    assert (answer["items"], answer["not_indexed"]) == ([], [{"source_id": source, "title": "Report"}])
    system.work()

    answer = checker.read("/search", q="souvenirs", by="meaning")
    assert (answer["items"][0]["text"], answer["not_indexed"]) == ("The museum shop sells postcards.", [])


@pytest.mark.slow
def test_similar_claims_come_with_their_verdicts(system, checker):
    system.checker().topic("Visitor numbers fell by 12% in 2019")
    same, alike = (
        checker.topic("Arrivals fell 12% in 2019"),
        checker.topic("In 2019 arrivals dropped by a tenth"),
    )
    checker.topic("The museum shop sells postcards")
    checker.ok("PUT", f"/topics/{alike}/verdict", json={"rating": "Mostly true", "summary": "Nearly."})

    items = checker.read("/similar-claims", claim="arrivals fell 12% in 2019.")["items"]

    assert [(each["topic_id"], each["identical"], each["rating"]) for each in items] == [
        (same, True, None),
        (alike, False, "Mostly true"),
    ]


def test_a_topics_search_names_a_failed_source_and_leaves_out_a_withdrawn_one(checker):
    topic = checker.topic()
    checker.ok("POST", f"/documents/{checker.add(topic, SENTENCES)}/withdraw", json={"reason": "Forged"})
    checker.ok(
        "POST", f"/topics/{topic}/documents", files=[("file", ("a.txt", b"")), ("file", ("b.txt", b""))]
    )

    answer = checker.read(f"/topics/{topic}/search", q="people")

    assert (answer["items"], [each["title"] for each in answer["not_indexed"]]) == ([], ["a.txt", "b.txt"])


def test_a_hit_in_a_story_names_the_story_or_the_claims_that_it_was_accepted_for(checker):
    story = Story(checker, "Transport")
    source = story.add(["Ferries cost more.", "The ferries are old."])
    dearer, cheaper, _ = (story.claim(each) for each in ("Fares rose", "Fares fell", "Buses are red"))
    checker.label(story.documents(dearer)[source], 0, stance="supports")
    checker.label(story.documents(cheaper)[source], 0, stance="contradicts")
    checker.ok("PATCH", f"{story.path}/claims/{dearer}", json={"claim": "Fares doubled"})

    items = checker.read("/search", q="ferries")["items"]

    fields = ("kind", "index", "story", "topic_id", "claim", "stance", "made_for")
    assert [tuple(each[name] for name in fields) for each in items] == [
        ("quote", 0, "Transport", cheaper, "Fares fell", "contradicts", None),
        ("quote", 0, "Transport", dearer, "Fares doubled", "supports", "Fares rose"),
        ("source", 1, "Transport", None, None, None, None),
    ]
