import pytest

from evidesk.comparison import SourceSentence
from evidesk.comparison.claims import differences

SPENDING = "Marovia spends more on its army than the next twenty nations combined"
ARRIVALS = "Arrivals in Port Sela fell 12% in March 2019"


@pytest.mark.parametrize(
    ("claim", "sentence", "language", "marked"),
    [
        (
            SPENDING,
            "Marovia spends more on its army than the next eight nations combined.",
            "en",
            [("eight", "figure", "twenty")],
        ),
        (SPENDING, "Marovia spends more on its army than the next 20 nations combined.", "en", []),
        (
            SPENDING,
            "Telland spends more on its army than the next twenty nations.",
            "en",
            [("Telland", "name", "Marovia")],
        ),
        (
            SPENDING,
            "Marovia doesn’t spend more on its army than the next twenty nations.",
            "en",
            [("doesn’t", "negation", "spends")],
        ),
        (SPENDING, "The museum has eight rooms, and is not open in 2020.", "en", []),
        (
            ARRIVALS,
            "In April 2019, arrivals in Port Sela fell by twelve per cent.",
            "en",
            [("April 2019", "date", "March 2019")],
        ),
        (ARRIVALS, "Arrivals in Port Sela fell 12.0 percent in March 2019, to 880 from 1,000.", "en", []),
        (
            ARRIVALS,
            "Arrivals in Port Sela fell 2.1% in March 2018.",
            None,
            [("2.1%", "figure", "12%"), ("March 2018", "date", "March 2019")],
        ),
        ("The flood killed 2000 people", "The flood killed 200 people.", "en", [("200", "figure", "2000")]),
        ("Iran signed the water treaty", "Iraq signed the water treaty.", "en", [("Iraq", "name", "Iran")]),
        ("They signed the water treaty", "Both signed the water treaty.", "en", []),
        ("Ilse Brandt did not visit Port Sela", "Ilse Brandt besuchte Port Sela nicht.", "de", []),
        ("The bridge cost 3.5 million euros", "The bridge cost 3,500,000 euros.", "en", []),
        (
            "The bridge cost 3.5 million euros",
            "The bridge cost 3.5 billion euros.",
            "en",
            [("3.5 billion euros", "figure", "3.5 million euros")],
        ),
        (
            "The mayor did not sign the contract",
            "The mayor did sign the contract.",
            "en",
            [("sign", "negation", "not")],
        ),
        ("The mayor did not sign the contract", "The mayor never signed the contract.", "en", []),
        (
            "Die Brücke kostete zwanzig Millionen Euro",
            "Die Brücke kostete acht Millionen Euro.",
            "de",
            [("acht Millionen Euro", "figure", "zwanzig Millionen Euro")],
        ),
        (
            "El puente abrió en marzo de 2019",
            "El puente abrió en octubre de 2019.",
            "es",
            [("octubre de 2019", "date", "marzo de 2019")],
        ),
        (
            "大桥在2019年通车",
            "大桥在2021年没有通车。",
            "zh",
            [("2021", "date", "2019"), ("没有", "negation", "通")],
        ),
        (
            "Dara Trent said that 4,000 people were killed since Voss took office",
            "Almost 4,000 people have been killed since Ada Voss took office.",
            "en",
            [],
        ),
        (
            "Port Sela made more than a fifth of the rise in murders",
            "Port Sela made more than 20 percent of the rise in murders.",
            "en",
            [],
        ),
        (
            "Die Stadt hat den Vertrag gekündigt",
            "Die Stadt hat den Vertrag nicht gekündigt.",
            "de",
            [("nicht", "negation", "gekündigt")],
        ),
        ("", "Anything.", "xx", []),
    ],
)
def test_only_what_differs_in_a_close_match_is_marked(claim, sentence, language, marked):
    found = differences(claim, SourceSentence(sentence, language=language or "en"))

    assert [
        (sentence[each.source_start : each.source_end], each.kind, claim[each.start : each.end])
        for each in found
    ] == marked
