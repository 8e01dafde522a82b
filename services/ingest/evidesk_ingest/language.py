"""A text's language, so that a checker can be told when the English encoder doesn't suit it."""

import re

_MIN_LETTERS = 40
_SLICES, _SLICE_CHARACTERS = 8, 500
# Common in English and rare in every other language.
_ENGLISH = re.compile(r"\b(?:the|and|that|with|this|from|have|which|were|they|their|would|been)\b")


def language_of(text: str) -> str | None:
    step = max(_SLICE_CHARACTERS, len(text) // _SLICES)
    sample = "".join(text[start : start + _SLICE_CHARACTERS] for start in range(0, len(text), step))
    words = re.findall(r"[^\W\d_]+", sample.lower())
    if sum(map(len, words)) < _MIN_LETTERS:
        return None
    # The usual case needs no model, which is slow to load.
    if len(_ENGLISH.findall(sample.lower())) > len(words) * 0.06:
        return "en"

    import py3langid

    return str(py3langid.classify(sample)[0])
