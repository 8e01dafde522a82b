"""The signals of what each sentence does to the claim, and of how the document treats it."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.special import expit, logit, softmax

from evidesk.models.scout import cues
from evidesk.models.scout.claims import claim_signals
from evidesk.models.scout.context import Signal, Signals, around, before, smoothed
from evidesk.models.scout.networks import ROLES
from evidesk.models.scout.passes import Passes
from evidesk.models.scout.tables import named_rows
from evidesk.models.scout.wording import wording
from evidesk.models.scout.words import copied, words_of

_NO_ROLE = np.array([0.96, 0.01, 0.01, 0.01, 0.01])
# A long report may quote the claim in one section, and give the facts plainly in another.
_SECTION = 101
_MOST_CHARACTERS = 1000


def text_signals(passes: Passes, match: Signal) -> Signals:
    """Those that need no roles. `match` is each sentence's logit of matching the claim."""
    cosine, count = passes.cosine, len(passes.sentences)
    refers_back, caveat = (_has(cue, passes.sentences) for cue in (cues.REFERS_BACK, cues.CAVEAT))
    with_previous = np.maximum(cosine, before(cosine))
    return {
        "statement": np.full(count, passes.statement),
        "topic": np.full(count, 1 - passes.statement),
        "match": match,
        # The match picks a page's best sentences as if the page were about the claim.
        "off the subject": np.full(count, max(0.45 - cosine.max(), 0)),
        "named row": named_rows(passes.claim, passes.sentences).astype(float),
        "continues a match": refers_back * before(expit(match)),
        "caveat": caveat,
        "caveat on the subject": caveat * np.minimum(with_previous, 0.3),
    }


def role_signals(passes: Passes, phrases: Mapping[str, float]) -> Signals:
    read, cosine, sentences = passes.output("roles", len(ROLES)), passes.cosine, passes.sentences
    roles = dict(zip(ROLES, np.where(np.isnan(read), _NO_ROLE, read).clip(1e-3, 0.99).T, strict=True))
    tests = roles["counters"] + roles["explains"]
    claim, of_claim = words_of(passes.claim), claim_signals(passes.claim)
    if of_claim["open question"][0]:
        # It asserts nothing to repeat, so an attributed answer is an answer. The adapters saw no such claims.
        roles |= {"states": roles["states"] + roles["repeats"], "repeats": np.full(len(read), 1e-3)}
    quoted = [words_of(" ".join(cues.QUOTATION.findall(each[:_MOST_CHARACTERS]))) for each in sentences]
    # A document's attitude shows in its sentences that come closest to the claim.
    doubts, suspicion = (softmax(3 * cosine) @ _has(cue, sentences) for cue in (cues.DOUBT, cues.SUSPICION))
    undoubted_speech = of_claim["speech"][0] * np.exp(-40 * suspicion)
    close_repeat = roles["repeats"] * expit(10 * (cosine - 0.4))
    evidence = logit((tests + roles["states"]).clip(max=0.99))
    english = passes.route == "english"
    return {
        "evidence": evidence,
        "english evidence": evidence * english,
        "counters": np.log(roles["counters"] + 0.01),
        "refutes": roles["counters"],
        "repeats": logit(roles["repeats"]),
        "continues a repeat": before(roles["repeats"]) * _has(cues.REFERS_BACK, sentences),
        "repeats adjacent": around(roles["repeats"]),
        "tests adjacent": around(tests),
        "copied": copied(claim, passes.words),
        "wording": wording(sentences, phrases) * english,
        "on topic": np.minimum(smoothed(cosine, 8), 0.25),
        "far": np.maximum(0.4 - cosine, 0),
        "strongest repeat": np.sqrt(maximum_filter1d(close_repeat, _SECTION)),
        "strongest quotation": np.sqrt(maximum_filter1d(copied(claim, quoted), _SECTION)),
        "document doubts": np.full(len(read), np.sqrt(doubts) * (1 - undoubted_speech)),
        "undoubted speech": np.full(len(read), undoubted_speech),
        "open question": np.full(len(read), of_claim["open question"][0]),
    }


def _has(cue: re.Pattern[str], sentences: Sequence[str]) -> Signal:
    return np.array([bool(cue.search(sentence[:_MOST_CHARACTERS])) for sentence in sentences], float)
