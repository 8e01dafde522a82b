from hypothesis import given, settings
from hypothesis import strategies as st

from evidesk.comparison import (
    SIGNALS,
    Pile,
    SourceSentence,
    Statement,
    candidates,
    compare,
    leans_on,
    split_facts,
)

PIECES = [
    "0",
    "1",
    "12",
    "2019",
    "1,054",
    "3.5",
    "-4",
    "٣",
    "½",
    "²",
    "%",
    "$",
    "€",
    "m",
    "bn",
    "km",
    "in",
    "°F",
    "a",
    "half",
    "third",
    "quarter",
    "one",
    "twenty",
    "million",
    "doubled",
    "from",
    "to",
    "of",
    "and",
    "nearly",
    "more",
    "than",
    "total",
    "rose",
    "fell",
    "up",
    "not",
    "will",
    "may",
    "said",
    "he",
    "that",
    "Ada",
    "Voss",
    "Vos",
    "Norway",
    "mayor",
    "deputy",
    "March",
    "Tuesday",
    "Q",
    "1980s",
    "boats",
    "sank",
    "year",
    "2019-03-12",
    "“",
    "”",
    '"',
    "'",
    "[",
    "]",
    "…",
    ",",
    ";",
    ".",
    "-",
    "th",
    "没",
    "ß",
    "İ",
]
words = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(" " * 5 + "\t") | st.just("")), max_size=14
)
texts = words.map(lambda pairs: "".join(map("".join, pairs))) | st.text(max_size=30)
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@seeded
@given(texts, texts, texts, st.sampled_from(["en", "en", "de", "zh", "xx", "../en"]))
def test_any_text_gives_valid_spans_and_signals(text, prose, row, language):
    sentences = [
        SourceSentence(prose, language=language),
        SourceSentence(f"{prose} {text[1:]}", speaker=row, language=language),
        SourceSentence(f"Voss\t{row}\t12", columns=("", "boats", prose), language=language),
    ]
    pile, statement = Pile(sentences), Statement(text, (prose,), language)

    result = compare(statement, pile, [*candidates(statement, pile), 0, 1, 2])

    assert tuple(result.signals) == SIGNALS and all(0 <= value <= 1 for value in result.signals.values())
    assert leans_on(statement) in ([], [0])
    assert all(0 <= start <= end <= len(text) for start, end in split_facts(statement))
    for reason in result.reasons:
        assert 0 <= reason.start < reason.end <= len(text)
        if reason.sentence is not None:
            assert 0 <= reason.source_start < reason.source_end <= len(sentences[reason.sentence].text)


@seeded
@given(texts)
def test_a_text_agrees_with_itself(text):
    reasons = compare(Statement(text), Pile([SourceSentence(text)]), [0]).reasons

    # A text can get its own sums wrong.
    assert [reason for reason in reasons if reason.kind != "arithmetic"] == []
