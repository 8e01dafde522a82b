import random
from types import SimpleNamespace

import pytest
from bidi import get_display

from evidesk.text.direction import balanced, isolated
from evidesk_gateway.record.evidence import phrases

CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def seen(line):
    """The letters from left to right, in a left-to-right paragraph."""
    return "".join(letter for letter in get_display(line, base_dir="L") if letter not in CONTROLS)


def test_no_text_reorders_the_words_around_it():
    assert seen("\u202etitle 1: supported").startswith("detroppus :1")
    draws = random.Random(0)
    for _ in range(2000):
        text = "".join(draws.choices(CONTROLS + "אבع٣ab1 .\u200f", k=draws.randrange(12)))
        line = seen(f"In 2 “{isolated(text)}” 1: supported")
        assert line.startswith("In 2 “") and line.endswith("” 1: supported"), ascii(text)
        assert seen(balanced(f"{text} is supported")).endswith("is supported"), ascii(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\u202eb", "ab"),
        ("a\u2069\u202cb", "ab"),
        ("\u202ea\nb\u202c", "a\nb"),
        ("\u2067\u202ea\u2069\u202c", "\u2067a\u2069"),
        ("א \u202a12-15\u202c", "א \u202a12-15\u202c"),
    ],
)
def test_only_controls_without_a_partner_are_dropped(text, expected):
    assert balanced(text) == expected


def test_left_to_right_text_gains_nothing():
    assert isolated("Café, 12%\nТекст 中文") == "Café, 12%\nТекст 中文"


def test_a_reports_phrase_isolates_each_name_by_itself():
    edition = SimpleNamespace(submitted_by="A\u202e", approved_by="B\u202c", own_work=False)
    assert seen(isolated(phrases.approval(edition))) == "Submitted by A. Approved by B."
    source = SimpleNamespace(author="דן", publisher=None, date="2019")
    assert seen(isolated(phrases.details(source))) == "ןד, 2019"
