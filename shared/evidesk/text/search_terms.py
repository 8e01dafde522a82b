"""One spelling for the words of a sentence or a query: "12%", "12.0%" and "twelve per cent" alike."""

import re
import unicodedata
from decimal import Decimal

from text_to_num import alpha2digit

NUMBER_LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pt", "da")
"""Those whose number words are read as figures."""

# PostgreSQL's index takes 2 kB in a term, and 1 MB in a row.
_LONGEST_TERM, _LONGEST_TEXT = 100, 100_000
_PERCENT = re.compile(
    r"[%٪]|(?<![^\W\d_])(?:(?:per|pour|por|pro)[-\s]*ci?ent(?:o|e)?|prozent|pct|процент\w*)\b"
)
_MARKS = re.compile("[\u0300-\u036f\u00ad\u0591-\u05c7\u064b-\u065f]")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([.,'’])\d{3}(?:\2\d{3})*|(?:,\d\d)+,\d{3}))(?:(?!\2)[.,](\d+))?")
_DECIMAL = re.compile(r"(\d+)(?:[.,](\d+))?")
_SCALES = {"1000", "1000000", "1000000000", "1000000000000"}
_SHORT_SCALES = re.compile(r"(?<=\d) ?(bn|mrd|mio)\b")
# Chinese, Japanese and Thai have no spaces between words, so each character is a term.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# The vowel signs of India's and its neighbours' scripts, which `\w` doesn't take for parts of a word.
_SIGNS = "".join(
    sign
    for sign in map(chr, (*range(0x700, 0xE00), *range(0xE80, 0x1D00), *range(0xA800, 0xAC00)))
    if unicodedata.category(sign).startswith("M")
)
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_TERM = re.compile(rf"\d+(?:[.,'’]\d+)*|[{_UNSPACED}]|{_LETTER}+(?:[{_SIGNS}]+{_LETTER}*)*")
# These only choose a conjunct's shape, and people type a word with them or without.
_JOINERS = re.compile("(?<=[\u0900-\u0dff])[\u200c\u200d]")


def search_terms(text: str, language: str | None = "en") -> list[str]:
    """Gives a text's terms in order. With no language, number words and spaced figures stay as they are."""
    text = _PERCENT.sub(" percent ", _apart(text[:_LONGEST_TEXT]).lower())
    if language is None:
        return _terms(text)
    text = _SPACED_THOUSANDS.sub(lambda figure: figure[0].replace(" ", ""), text)
    written = set(_terms(text)) & _SCALES
    text = _SHORT_SCALES.sub(lambda scale: " 1000000" if scale[1] == "mio" else " 1000000000", text)
    terms: list[str] = []
    for term in _terms(alpha2digit(text, language if language in NUMBER_LANGUAGES else "en", 0)):
        if term in _SCALES and term not in written and terms and terms[-1][0].isdigit():
            term = f"{(Decimal(terms.pop()) * int(term)).normalize():f}"  # "3.5 million"
        terms.append(term[:_LONGEST_TERM])
    return terms


def stored_terms(text: str, language: str | None = None) -> str:
    """Gives what is indexed, with a space at each end so that SQL can match whole terms.

    After the terms come those that reading numbers took away, so that "million" still finds "3.5 million".
    """
    terms = search_terms(text, language or "en")
    known = set(terms)
    return f" {' '.join([*terms, *(term for term in search_terms(text, None) if term not in known)])} "


def _apart(text: str) -> str:
    """Normalises a text, without letting the mark in 2018³ or the fraction in 2¼ join its number."""
    if text.isascii():
        return text
    spaced = (f" {each} " if unicodedata.category(each) == "No" else each for each in text)
    plain = unicodedata.normalize("NFKC", "".join(spaced)).replace("٬", ",").replace("٫", ".")
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), plain)


def _terms(text: str) -> list[str]:
    folded = _MARKS.sub("", unicodedata.normalize("NFKD", _JOINERS.sub("", text))).casefold()
    found = (term[:_LONGEST_TERM] for term in _TERM.findall(folded))
    return [part for term in found for part in (_figures(term) if term[0].isdigit() else [term])]


def _figures(written: str) -> list[str]:
    """A point or a comma before three digits is read as grouping, so "45.000" and "45,000" are alike."""
    if grouped := _GROUPED.fullmatch(written):
        whole, decimals = re.sub(r"\D", "", grouped[1]), grouped[3]
    elif decimal := _DECIMAL.fullmatch(written):
        whole, decimals = decimal[1], decimal[2]
    else:
        return re.findall(r"\d+", written)  # A date, or a list.
    return [f"{whole}.{(decimals or '').rstrip('0')}".rstrip(".")]
