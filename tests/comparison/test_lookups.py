import pytest

from evidesk.comparison import Pile, SourceSentence, Statement, candidates, leans_on, split_facts
from evidesk.comparison.figures import read_figures

COLUMNS = ("Region", "Permits", "Murders")
PILE = Pile(
    [
        SourceSentence("The harbour wall is old."),
        SourceSentence('"The wall is sound, and it will stand for years," Reel said.'),
        SourceSentence("Patrols cut the murders in Telland from 2,200 to 500, Trent said."),
        SourceSentence("Marovia\t15,907\t61", source=1, columns=COLUMNS),
        SourceSentence("Telland\t21,550\t48", source=1, columns=COLUMNS),
        SourceSentence("Total\t37,457\t109", source=1, columns=COLUMNS),
    ]
)


@pytest.mark.parametrize(
    ("text", "before", "found"),
    [
        ("“It will stand for years,” he said.", (), [1]),
        ("“The wall is safe, and it will stand for years.”", (), [1]),
        ("“Nobody believes the engineers.”", (), []),
        ("Telland issued 15,907 permits.", (), [4]),
        ("It issued 21,550 permits.", ("Telland grew fastest.",), [4]),
        ("Some 37,000 permits were issued in all.", (), [5]),
        ("Trent credited patrols with cutting Telland's murders from 2,200 to 500.", (), []),
        ("Telland is known for its long beaches and its cheese.", (), []),
    ],
)
def test_quotes_and_rows_are_offered(text, before, found):
    assert candidates(Statement(text, before), PILE) == found


@pytest.mark.parametrize(
    ("text", "leaned_on"),
    [
        ("It has doubled since then.", [1, 2]),
        ("“Is this a port?” he asked.", [1, 2]),
        ("Marovia lost two ships that month.", [1, 2]),
        ("Marovia accounted for 900 of them.", [1, 2]),
        ("Voss said that she would resign.", []),
        ("“We told them so,” Voss said.", []),
    ],
)
def test_a_statement_leans_on_the_sentences_that_explain_it(text, leaned_on):
    before = ("Rain fell.", "Reel counted the fleet in May.", "He found 40 boats.")

    assert leans_on(Statement(text, before)) == leaned_on


@pytest.mark.parametrize(
    "facts",
    [
        ["Storms sank 40 boats", ", while ", "fires destroyed nine warehouses"],
        ["Storms sank 40 boats", "; ", "fires destroyed nine warehouses"],
        ["The storm closed harbours across Telland and Marovia for nine long weeks."],
        ["“Storms sank 40 boats, and fires destroyed nine warehouses,” Voss said."],
    ],
)
def test_joined_facts_are_split(facts):
    text = "".join(facts)

    assert [text[start:end] for start, end in split_facts(Statement(text))] == facts[::2]


@pytest.mark.parametrize(
    ("written", "language", "value", "step", "unit"),
    [
        ("€3.5m", "en", 3_500_000, 100_000, "EUR"),
        ("2.2 million", "en", 2_200_000, 100_000, None),
        ("296,000", "en", 296_000, 1_000, None),
        ("1.250", "en", 1.25, 0.001, None),
        ("1.250", "de", 1_250, 10, None),
        ("98 452", "fr", 98_452, 1, None),
        ("twenty-one per cent", "en", 21, 1, "percent"),
        ("two hundred and five", "en", 205, 1, None),
        ("three quarters", "en", 75, 1, "percent"),
        ("half a million", "en", 500_000, 100_000, None),
        ("6ft 6in", "en", 78, 1, "length-inch"),
    ],
)
def test_a_figure_is_read_whole(written, language, value, step, unit):
    [figure] = read_figures(f"({written})", language)

    assert (figure.start, figure.end, figure.unit) == (1, len(written) + 1, unit)
    assert (figure.value, figure.step) == pytest.approx((value, step))
