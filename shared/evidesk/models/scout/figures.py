"""One spelling for each figure, so that "twelve per cent" and "12%" are the same words."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS.split())
}
_UNIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_UNIT}))?|{_SMALL.replace(' ', '|')})\b"
_SCALE = r"per ?cent|%|thousand|million|billion|trillion"
_NUMBER_WORDS = re.compile(
    # "One" on its own is more often a pronoun than a figure.
    rf"\b(?!one\b(?! (?:hundred|{_SCALE})))(?:(?:{_UNIT}) hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})",
    re.ASCII,
)
_SCALES = {"bn": "billion", "tn": "trillion"}
_MONTHS = "january february march april june july august september october november december"
_MONTH_BY_START = {month[:3]: month for month in _MONTHS.split()}
_SHORT_MONTH = rf"({'|'.join(_MONTH_BY_START)}|sept)\b\.?"


def normalise(text: str) -> str:
    """Lower case, with numbers as digits, `%` for per cent, and scales and months in full."""
    text = _NUMBER_WORDS.sub(_digits, " ".join(text.lower().split()))
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    text = re.sub(
        r"\b(\d{1,3}(?:\.\d{1,3})?) thousand\b", lambda match: f"{float(match[1]) * 1000:.0f}", text
    )
    text = re.sub(r"(?<=\d) ?(?:per[ -]?cent\b|pct\b|%)", "%", text)
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text)
    text = re.sub(r"(?<=\d) ?(bn|tn)\b", lambda match: f" {_SCALES[match[1]]}", text)
    # Without a currency, "5m" may be metres.
    text = re.sub(r"([$£€][\d.]{1,12})m\b", r"\1 million", text)
    return re.sub(rf"\b{_SHORT_MONTH}(?= \d)", lambda match: _MONTH_BY_START[match[1][:3]], text)


def _digits(match: re.Match[str]) -> str:
    total = 0
    for word in re.split("[- ]", match[0]):
        total = total * 100 if word == "hundred" else total + _VALUES.get(word, 0)
    return str(total)
