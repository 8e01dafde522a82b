"""Words and pieces of words, in scripts with and without spaces."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from evidesk.arrays import Arrays
from evidesk.models.scout.context import Signal
from evidesk.models.scout.figures import normalise

BUCKETS = 2**18

_WORD = re.compile(r"\d+(?:\.\d+)?%?|[^\W\d_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
_STEM_LENGTH = 6
_MOST_CHARACTERS = 1000
_FUNCTION_WORDS = (
    "a an the this that these those of in on at to for from by with as into about and or but not no if than "
    "then so is are was were be been being has have had do does did will would should can could may it its "
    "he his him she her they their them we our you your i who which what when where while there also s t"
)
_STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
_PIECE = 4
# Thai, Lao, Myanmar, Khmer, kana and Chinese characters.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")


def words_of(text: str) -> list[str]:
    """Without spaces, each pair of characters stands for a word."""
    if text.isascii():
        return _WORD.findall(normalise(text[:_MOST_CHARACTERS]))
    spaced = _UNSPACED.sub(lambda run: f" {' '.join(_pieces(run[0], 2))} ", text[:_MOST_CHARACTERS])
    # Python doesn't count a vowel sign or an Arabic vowel mark as part of its word.
    plain = (
        str(unicodedata.digit(each)) if each.isdecimal() else each
        for each in unicodedata.normalize("NFC", spaced)
        if not unicodedata.category(each).startswith("M")
    )
    return _WORD.findall(normalise("".join(plain)[:_MOST_CHARACTERS]))


def terms_of(words: list[str]) -> set[str]:
    return {_stem(word) for word in words if word not in _STOP_WORDS}


def hashed_phrases(sentences: Sequence[list[str]]) -> Arrays:
    """The rows of a sparse matrix: each sentence's terms and word pairs, as bucket numbers."""
    rows = [
        sorted({_bucket(phrase) for phrase in (*terms_of(words), *map(" ".join, pairwise(words)))})
        for words in sentences
    ]
    return {
        "phrases": np.array([bucket for row in rows for bucket in row], np.int32),
        "phrase_starts": np.cumsum([0, *map(len, rows)], dtype=np.int32),
    }


def shared_pieces(claim: list[str], sentences: Sequence[list[str]]) -> Signal:
    """The share of the claim's pieces of words in each sentence. Those rare in the document count for more.

    Pieces match the forms of a word in any language, with no stemmer.
    """
    wanted = sorted({piece for word in claim for piece in _pieces(word, _PIECE)}) or ["\0"]
    found = np.array([[piece in text for piece in wanted] for text in map(" ".join, sentences)], float)
    rarity = np.log1p((len(sentences) + 10) / (found.sum(axis=0) + 1))
    return np.asarray(found @ rarity / rarity.sum())


def copied(claim: list[str], sentences: Sequence[list[str]]) -> Signal:
    """The share of the claim's word pairs that each sentence has too."""
    wanted = set(pairwise(claim))
    shared = [len(wanted.intersection(pairwise(words))) for words in sentences]
    return np.asarray(np.divide(shared, max(len(wanted), 1)))


def _pieces(word: str, length: int) -> list[str]:
    return [word[start : start + length] for start in range(max(1, len(word) - length + 1))]


def _bucket(phrase: str) -> int:
    return zlib.crc32(phrase.encode()) % BUCKETS


def _stem(word: str) -> str:
    return word if word[0].isdigit() else _ENDING.sub("", word)[:_STEM_LENGTH]
