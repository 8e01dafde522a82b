"""Finds the language to read a scan in: first its script from the picture, then its language from the words.

In the wrong language Tesseract is often sure of wrong letters, so a language that isn't installed is refused.
"""

from typing import Any

import numpy as np
from babel import Locale
from PIL import Image

from evidesk.errors import BadInputError
from evidesk_ingest.language import language_of
from evidesk_ingest.readers.pdf.tesseract import (
    confidence,
    detect_script,
    installed_languages,
    recognise,
)

# By Tesseract's name for the script: ISO 639-1 codes and Tesseract's names, the most used first.
_TABLE = {
    "Latin": "en:eng es:spa fr:fra de:deu pt:por it:ita nl:nld pl:pol tr:tur vi:vie id:ind ro:ron cs:ces "
    "sv:swe da:dan no:nor fi:fin hu:hun sk:slk hr:hrv sl:slv lt:lit lv:lav et:est ca:cat sq:sqi sw:swa",
    "Cyrillic": "ru:rus uk:ukr bg:bul sr:srp be:bel mk:mkd kk:kaz",
    "Arabic": "ar:ara fa:fas ur:urd",
    "Han": "zh:chi_sim",
    "Japanese": "ja:jpn",
    "Korean": "ko:kor",
    "Devanagari": "hi:hin mr:mar ne:nep",
    "Bengali": "bn:ben",
    "Greek": "el:ell",
    "Hebrew": "he:heb",
    "Thai": "th:tha",
    "Tamil": "ta:tam",
}
_LANGUAGES = {script: dict(pair.split(":") for pair in pairs.split()) for script, pairs in _TABLE.items()}
_SAME_SCRIPT = {"Hangul": "Korean", "Hiragana": "Japanese", "Katakana": "Japanese", "Fraktur": "Latin"}
# Readings in the wrong script have 40 to 60. Upside-down capitals pass for Cyrillic with about 1.5.
_READS_WELL, _SURE_SCRIPT = 70, 3
_SAMPLE_PIXELS = 400
_LEAST_WORDS = 15


class MissingLanguageError(BadInputError):
    def __init__(self, what: str, name: str | None) -> None:
        package = f" (on Debian, tesseract-ocr-{name.replace('_', '-')})" if name else ""
        super().__init__(f"This scan is in {what}, which an operator has to install for Tesseract{package}.")


def read_in_own_language(image: Image.Image, dpi: int, likely: str | None) -> tuple[list[Any], str]:
    """Gives the lines and the language that they were read in. `likely` is that of the page before."""
    language = likely or next(iter(_one_for_each_script()), "eng")
    lines = _read(image, dpi, language)
    if confidence(lines) < _READS_WELL and (other := _by_script(image, dpi)) != language:
        again = _read(image, dpi, other)
        if confidence(again) > confidence(lines):
            lines, language = again, other
    if confidence(lines) >= _READS_WELL and (other := _by_words(lines, language)) != language:
        return _read(image, dpi, other), other
    return lines, language


def _read(image: Image.Image, dpi: int, language: str) -> list[Any]:
    """With English, for names and addresses. Tesseract favours the first."""
    wanted = dict.fromkeys([language, *{"zh": ["chi_tra"]}.get(_code(language), []), "eng"])
    return recognise(image, dpi, "+".join(each for each in wanted if each in installed_languages()))


def _by_script(image: Image.Image, dpi: int) -> str:
    script, sureness = detect_script(image, dpi)
    script = _SAME_SCRIPT.get(script, script)
    if sureness >= _SURE_SCRIPT:
        names = list(_LANGUAGES.get(script, {}).values())
        for name in names:
            if name in installed_languages():
                return name
        if names:
            raise MissingLanguageError(f"{script} script, as {_english_name(names[0])} is", names[0])
    candidates = _one_for_each_script() or ["eng"]
    if len(candidates) == 1:
        return candidates[0]
    ink = np.abs(np.diff(np.asarray(image, np.int16), axis=1)).sum(axis=1)
    top = int(np.convolve(ink, np.ones(min(_SAMPLE_PIXELS, len(ink))), "valid").argmax())
    strip = image.crop((0, top, image.width, min(image.height, top + _SAMPLE_PIXELS)))
    best = max(candidates, key=lambda name: confidence(recognise(strip, dpi, name)))
    if sureness >= _SURE_SCRIPT and _code(best):
        raise MissingLanguageError(f"{script} script", None)
    return best


def _by_words(lines: list[Any], language: str) -> str:
    words = ["".join(word.itertext()).strip() for line in lines for word in line]
    # Names and labels, as in a table, say little about a language.
    if sum(word.isalpha() and not word[0].isupper() for word in words) < _LEAST_WORDS:
        return language
    code = language_of(" ".join(words))
    name = next((names[code] for names in _LANGUAGES.values() if code in names), language)
    if name not in installed_languages():
        raise MissingLanguageError(_english_name(name), name)
    return name


def _one_for_each_script() -> list[str]:
    """An installed language that the table lacks is tried too, unless there are many, as in a whole pack."""
    installed = installed_languages()
    firsts = (
        next((each for each in names.values() if each in installed), None) for names in _LANGUAGES.values()
    )
    others = [each for each in installed if not _code(each)]
    return [*filter(None, firsts), *(others if len(others) <= 3 else [])]


def _code(name: str) -> str:
    return next((code for names in _LANGUAGES.values() for code, each in names.items() if each == name), "")


def _english_name(name: str) -> str:
    return str(Locale("en").languages[_code(name)])
