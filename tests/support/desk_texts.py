"""A tiny made-up topic for the desk's tests."""

from tests.support.browser import stand_in_for_suggestions

CLAIM = "Ferry fares rose 12% in 2019"

ARTICLE_SENTENCES = [
    "Gulls 👩‍👩‍👧 and 𝒽erons 🎉 watched the quay.",
    "Ferry fares rose 12% in 2019.",
    "The rise was the first in five years.",
    "The baker sells rye bread on Fridays.",
    "The operator says that tickets got cheaper.",
    "A choir sings in the old chapel.",
]
ARTICLE = {
    "title": "Harbour news",
    "text": " ".join(ARTICLE_SENTENCES[:3]) + "\n\n" + " ".join(ARTICLE_SENTENCES[3:]),
}
LETTER = {"title": "A letter", "text": "Tomatoes ripen late here. Rents went up twelve per cent last spring."}


def long_text(sentences):
    lines = [
        f"The keeper of light number {n} wrote down the wind, the tide and every boat he saw."
        for n in range(sentences)
    ]
    return "\n\n".join(" ".join(lines[first : first + 5]) for first in range(0, sentences, 5))


def _strength(score):
    return "strong" if score >= 0.7 else "possible" if score >= 0.45 else "weak"


class ScriptedSuggestions:
    """Stands in for a document's suggestions, so that a test doesn't depend on the model's taste."""

    def __init__(self, page, length, scores):
        self._length = length
        self.give(scores)
        stand_in_for_suggestions(page, lambda: self._answer)

    def give(self, scores, notice=None):
        """`scores` are by sentence index, or None for no scores at all."""
        every = [(scores or {}).get(index, 0.0) for index in range(self._length)]
        self._answer = {
            "model": "adaptive",
            "version": -1,
            "stale": True,
            "scored": scores is not None,
            "threshold": 0.3,
            "notice": notice,
            "sentences": [
                {"index": at, "suggested": True, "strength": _strength(score), "differences": []}
                for at, score in enumerate(every)
                if score >= 0.3
            ],
        }
