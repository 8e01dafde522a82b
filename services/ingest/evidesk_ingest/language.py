"""A text's language, so that a checker can be told when the English encoder doesn't suit it."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

_MIN_LETTERS = 30
_MIN_CONFIDENCE = 0.7
_SLICES, _SLICE_CHARACTERS = 8, 500
_TABLE_CHARACTERS = 200_000
# Lists of names fall to Volapük, in which no source is written.
_UNLIKELY = ("vo",)
# Common in English and rare in every other language.
_ENGLISH = re.compile(r"\b(?:the|and|that|with|this|from|have|which|were|they|their|would|been)\b")


def language_of(text: str, headers: Sequence[str] = ()) -> str | None:
    """Goes by the words alone, since a table's figures say nothing of its language."""
    step = max(_SLICE_CHARACTERS, len(text) // _SLICES)
    sample = "".join(text[start : start + _SLICE_CHARACTERS] for start in range(0, len(text), step))
    if sample.count("\t") > len(sample) / 40:
        cells = dict.fromkeys([*headers, *re.split("[\t\n]", text[:_TABLE_CHARACTERS])])
        sample = " ".join(re.findall(r"[^\d\s,.%+()-]{2,}", " ".join(cells)))[: _SLICES * _SLICE_CHARACTERS]
    words = re.findall(r"[^\W\d_]+", sample.lower())
    if sum(len(word) for word in set(words) if len(word) > 1) < _MIN_LETTERS:
        return None
    # The usual case needs no model, which is slow to load.
    if len(_ENGLISH.findall(sample.lower())) > len(words) * 0.05:
        return "en"
    ranked = _identifier().rank(sample)
    english = next(confidence for language, confidence in ranked if language == "en")
    language, confidence = ranked[0]
    # Close relatives share the confidence, but then the text is still surely not English.
    return str(language) if confidence >= _MIN_CONFIDENCE or (confidence > 0.3 and english < 0.001) else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(
        [language for language in identifier.labels if len(language) == 2 and language not in _UNLIKELY]
    )
    return identifier
