import pytest

from evidesk.files.decoding import clean, decode, decode_declared, decode_page
from evidesk_ingest.readers.doubts import Doubt
from tests.support.documents import read

ENGLISH = "The minister’s claim — “£5 a week” — didn’t hold."
RUSSIAN = "Безработица в стране сильно выросла за последний год, сообщило министерство труда."
JAPANESE = "政府は昨年の失業率が大きく上昇したと発表しました。これは十年ぶりのことです。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((ENGLISH, name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        (ENGLISH, "mac-roman"),
        ("café", "cp1252"),
        ("It costs £5 a week.", "cp1252"),
        ("Town,Pay\nAshby,£500\nKell,£700\n", "cp1252"),
        ("Pre-tax profit was ¥300m.", "cp1252"),
        ("5 µg per m³ in the air.", "cp1252"),
        ("José met Müller and Søren in São Paulo.", "cp1252"),
        ("Le cœur de l’été a déjà coûté 5 € à Noël.", "cp1252"),
        ("Die Größe der Behörde überrascht.", "mac-roman"),
        ("Vláda včera řekla, že nezaměstnanost může růst.", "cp1250"),
        ("Rząd ogłosił, że bezrobocie wzrosło w październiku, choć ślad zaginął.", "iso8859-2"),
        ("Hükümet işsizliğin geçen yıl arttığını açıkladı.", "cp1254"),
        ("Η κυβέρνηση ανακοίνωσε ότι η ανεργία αυξήθηκε πολύ τον τελευταίο χρόνο.", "cp1253"),
        *((RUSSIAN, name) for name in ("cp1251", "koi8-r", "utf-16-le")),
        (JAPANESE, "shift_jis"),
        ("政府表示，去年全国的失业率大幅上升，这是十年来的第一次，我们将采取措施。", "gb18030"),
    ],
)
def test_text_is_read_in_the_encoding_it_was_saved_in(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_counts_however_late_it_comes(encoding):
    text = "Prices rose. " * 20_000 + "The café shut."
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("first", "added"), [(ENGLISH, " The café shut."), ("Köln", " £5, £6"), (RUSSIAN, " £5")]
)
def test_a_file_in_two_encodings(first, added):
    assert decode(first.encode() + added.encode("cp1252")) == first + added


@pytest.mark.parametrize(("encoding", "warning"), [("cp1252", Doubt.ENCODING), ("utf-8", None)])
def test_a_letter_that_is_only_a_guess_is_warned_of(encoding, warning):
    extracted = read("Tromsø is cold. The café’s tea costs more.".encode(encoding))
    assert [sentence.warning for sentence in extracted.sentences] == [warning, None]


def test_stray_nuls_are_not_taken_for_utf16():
    assert clean(decode(b"One\0 two three.\0\0 Four\0.")) == "One two three. Four."


def test_a_declared_encoding_counts_unless_the_bytes_are_utf8():
    page = '<meta charset="koi8-r">Да'
    assert decode_page(page.encode("koi8-r")) == decode_page(page.encode()) == page
    assert (
        decode_declared("Да".encode("koi8-r"), "KOI8-R") == decode_declared("Да".encode(), "KOI8-R") == "Да"
    )


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("“Hi”", "cp1252", "ISO-8859-1"),
        ("“Hi”", "cp1252", "us-ascii"),
        ("5 €", "iso8859-15", "ISO-8859-15"),
        ("Ναι", "iso8859-7", "ISO-8859-7"),
        ("はい", "shift_jis", "Shift_JIS"),
        ("是", "gbk", "gb2312"),
        (ENGLISH, "cp1252", "hex"),
    ],
)
def test_a_label_is_read_as_browsers_read_it(text, encoding, label):
    assert decode_declared(text.encode(encoding), label) == text
    page = f'<meta charset="{label}">{text}'
    assert decode_page(page.encode(encoding)) == page


def test_cleaning():
    assert clean("a\r\nb\rc\x0bd\x00\x1b e\u0301 co\xadop\tx\f\ud800") == "a\nb\nc\nd é coop\tx\f\ufffd"
