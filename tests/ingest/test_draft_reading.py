import pytest

from evidesk_ingest.drafts.cues import cues_in
from evidesk_ingest.drafts.revisions import Revision


@pytest.mark.parametrize(
    ("language", "text", "cues"),
    [
        ("en", "Thank you, and I hope that we may march on.", ""),
        ("en", "But it's the people's choice, isn't it?", ""),
        ("en", "The bill passed in 2009.", "date"),
        ("en", "It cost $2000.", "figure"),
        ("en", "An unemployment rate cut in half.", "figure"),
        ("en", "Our auto industry just had its best year ever.", "comparison"),
        ("en", "Prices rose last year.", "date"),
        ("en", "We sell to Norway.", "name"),
        ("en", "NATO agreed.", "name"),
        ("en", "He called it “a waste of money”.", "quotation"),
        ("en", "She said: 'we will never agree' and left.", "quotation"),
        (None, "Forty died.", "figure"),
        ("de", "Wir danken den Menschen für ihre Arbeit.", ""),
        ("de", "Das hat Angela Merkel im März gesagt.", "date name"),
        ("de", "Die Hälfte nannte es „eine gute Sache“.", "figure quotation"),
        ("es", "¿Qué vamos a hacer ahora?", ""),
        ("es", "Hay tres millones de parados en España.", "figure name"),
        ("fi", "Laki hyväksyttiin maaliskuussa.", "date"),
        ("ru", "Об этом заявили в Москве в мае прошлого года, 5 раз.", "figure name"),
        ("ar", "ارتفعت الأسعار بنسبة ١٢ في المئة.", "figure"),
        ("ar", "شكرا لكم جميعا.", ""),
        ("hi", "कीमतें १२ प्रतिशत बढ़ीं।", "figure"),
        ("zh", "去年游客减少了三成。", "figure date"),
        ("zh", "这是一个好主意。", ""),
        ("ja", "彼は「問題はない」と述べた。", "quotation"),
        ("xx", "Blorp zib 12.", "figure"),
    ],
)
def test_what_is_offered_as_a_claim(language, text, cues):
    assert cues_in(text, language) == cues.split()


def test_a_sentence_that_is_said_twice_keeps_its_turn():
    revision = Revision(["It fell.", "Why?", "It fell."], ["Hello.", "It fell.", "Why?", "It fell."])

    assert [revision.follow("It fell.", index) for index in (0, 2)] == [1, 3]


def test_a_removed_sentence_is_not_taken_for_its_unchanged_neighbour():
    exports, imports = "Exports rose 4% in 2019.", "Imports rose 5% in 2019."

    assert Revision([exports, imports], [imports]).follow(exports, 0) is None


def test_typography_is_no_change_and_any_script_can_be_reworded():
    before = ['He said "it\'s over".', "去年游客人数减少了百分之十二。"]
    revision = Revision(before, ["去年游客人数减少了百分之二十。", "He said “it’s  over”."])

    assert revision.find(before[0]) == 1
    assert (revision.find(before[1]), revision.follow(before[1], 1)) == (None, 0)


TWELVE, MORE = "Arrivals rose 12%.", "Arrivals rose 21%."


@pytest.mark.parametrize(
    ("after", "paris", "rome"),
    [
        (["Paris", MORE, "Rome", TWELVE], 1, 3),
        (["Paris", TWELVE, "Rome", MORE], 1, 3),
        (["Rome", TWELVE, "Paris", MORE], 3, 1),
        (["Rome", TWELVE, "Paris", TWELVE], 3, 1),
        (["Paris", "Rome", TWELVE], None, 2),
        (["Rome", TWELVE], None, 1),
        (["Paris", TWELVE], 1, None),
        (["Oslo", TWELVE, "Paris", MORE, "Rome", TWELVE], 3, 5),
        (["Paris", "It was hot.", "Arrivals rose by a fifth.", "Rome", "It rained.", TWELVE], 2, 5),
        (["In Paris", MORE, "In Rome", TWELVE], 1, 3),
    ],
)
def test_a_repeated_sentence_is_followed_by_its_context(after, paris, rome):
    revision = Revision(["Paris", TWELVE, "Rome", TWELVE], after)

    assert [revision.follow(TWELVE, index) for index in (1, 3)] == [paris, rome]


@pytest.mark.parametrize("before", [["Paris", TWELVE], ["Paris", TWELVE, "Rome", MORE]])
def test_a_figure_that_goes_to_another_place_does_not_take_its_claim_along(before):
    assert Revision(before, ["Paris", MORE, "Rome", TWELVE]).follow(TWELVE, 1) == 1


def test_a_changed_or_removed_statement_does_not_jump_to_its_twin_later():
    changed, removed = ["Paris", MORE, "Rome", TWELVE], ["Paris", "Rome", TWELVE]

    assert Revision(changed, [*changed, "Bye."]).follow(TWELVE, 1) == 1
    assert Revision(removed, [*removed, "Bye."]).follow(TWELVE, None) is None
    assert Revision(removed, ["Paris", TWELVE, "Rome", TWELVE]).follow(TWELVE, None) == 1
