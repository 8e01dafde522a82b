"""The signals of how well each sentence matches the claim."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from evidesk.models.scout.context import Signal, Signals, around, log_rank, smoothed
from evidesk.models.scout.passages import best_of_passage
from evidesk.models.scout.passes import Passes
from evidesk.models.scout.words import shared_pieces, terms_of, words_of

_QUOTATION_MARK = re.compile('["“”«»]')
# What an unread sentence counts as, in its neighbours' signals.
_UNREAD_HEAD, _UNREAD_RELEVANCE = -5, -10
# Past the sizes that the fit saw, a linear trend is not to be trusted.
_DOCUMENT_SIZES = (20, 600)
_LONGEST_SENTENCE, _FULL_SENTENCE = 80, 9
_FEWEST_TERMS = 12
_UNCONVINCING = -2


def match_signals(passes: Passes, style: Signal) -> Signals:
    """`style` is how much each sentence sounds like evidence."""
    cosine, count = passes.cosine, len(passes.sentences)
    lengths = np.array([len(words) for words in passes.words])
    signals = {
        "style": style,
        "style nearby": smoothed(style, 2),
        "best style of passage": best_of_passage(style, passes.passages),
        "cosine": cosine,
        "cosine of section": smoothed(cosine, 8),
        "cosine of opening": np.full(count, cosine[:3].mean()),
        "overlap": shared_pieces(words_of(passes.claim), passes.words),
        "length": np.log1p(np.minimum(lengths, _LONGEST_SENTENCE)),
        "full sentence": np.log1p(np.minimum(lengths, _FULL_SENTENCE)),
        "position": np.log1p(np.minimum(np.arange(count), _DOCUMENT_SIZES[1])),
        "document size": np.full(count, np.log(np.clip(count, *_DOCUMENT_SIZES))),
    }
    if passes.route == "english":
        return signals | _english_signals(passes, style)
    relevance = np.nan_to_num(passes.output("relevance"), nan=_UNREAD_RELEVANCE)
    return signals | {
        "relevance": relevance,
        "relevance rank": log_rank(relevance),
    }


def _english_signals(passes: Passes, style: Signal) -> Signals:
    broad, specific = (np.nan_to_num(passes.output(name), nan=_UNREAD_HEAD) for name in ("broad", "specific"))
    likelihood, in_context = expit(broad - 1), passes.output("in context")
    quotes = np.array([bool(_QUOTATION_MARK.search(sentence)) for sentence in passes.sentences])
    return {
        "broad": broad,
        "broad nearby": smoothed(broad, 2),
        "best broad of passage": best_of_passage(broad, passes.passages),
        "broad in context": np.where(np.isnan(in_context), broad, in_context),
        "likelihood": likelihood,
        "style if likely": style * likelihood,
        "specific": specific,
        "specific adjacent": around(specific),
        "rank": log_rank(specific),
        "quotes nearby": smoothed(quotes, 2),
        **_overlap_signals(passes.claim, passes.words, specific),
    }


def _overlap_signals(claim: str, words: Sequence[list[str]], strength: Signal) -> Signals:
    """Each is a share of the claim's terms, in which those rare in this document count for more."""
    wanted = sorted(terms_of(words_of(claim))) or [""]
    found = np.array([[term in terms for term in wanted] for terms in map(terms_of, words)], float)
    rarity = np.log1p((len(words) + 10) / (found.sum(axis=0) + 1))
    # One word of a short claim is no stronger a sign than one word of a long claim.
    rarity /= rarity.mean() * max(len(wanted), _FEWEST_TERMS)
    overlap = found @ rarity
    # A claim has parts, and the best sentence for each part is evidence even if it covers little else.
    bids = found * np.exp(strength)[:, None]
    owned = bids / (bids.sum(axis=0) + np.exp(_UNCONVINCING))
    # The same words about something else count for little.
    trust = expit(strength - _UNCONVINCING)
    is_figure = np.array([term[:1].isdigit() for term in wanted])
    return {
        "overlap adjacent": around(overlap),
        "best overlap": np.full(len(words), overlap.max()),
        "owned terms": owned @ rarity,
        "best for terms": trust * (found * (bids == bids.max(axis=0)) @ rarity),
        "figures": trust * found[:, is_figure].sum(axis=1) / max(is_figure.sum(), 2),
    }
