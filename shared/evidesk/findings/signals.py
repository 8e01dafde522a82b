"""Everything that is known about a statement, as named numbers for the fitted models."""

import numpy as np

from evidesk.findings.records import Selection
from evidesk.models.reader import Inference
from evidesk.models.reader_heads import Heads, pair_states, published_odds, token_states

# Brings log odds near the range of the other signals, so that one penalty suits all the weights.
_SCALE = 1 / 3


def all_signals(selection: Selection, whole: Inference, best: Inference, heads: Heads) -> dict[str, float]:
    """`whole` and `best` are the readings of `premise.pairs_of`."""
    odds = {}
    for name, inference in (("whole", whole), ("best", best)):
        odds[f"{name}_entails"], odds[f"{name}_contradicts"] = published_odds(inference)
        for head in ("wrong", "contradicted"):
            odds[f"{name}_{head}"] = float(heads.of_states(head, pair_states(inference)))
        odds[f"{name}_worst_word"] = float(heads.of_states("wrong_word", token_states(inference)).max())
    odds["either_wrong"] = min(odds["whole_wrong"], odds["best_wrong"])
    odds["no_claim"] = float(heads.of_states("no_claim", pair_states(best)))
    signals = dict(selection.signals) | {name: _SCALE * value for name, value in odds.items()}
    # The reader is poor at tables and sums, so the fit may trust it less there.
    doubt = np.tanh(signals["whole_wrong"])
    return signals | {
        "wrong_in_row": doubt * signals["is_row"],
        "wrong_with_figure": doubt * signals["has_figure"],
        "doubt_despite_sum": max(doubt, 0) * signals.get("arithmetic_agrees", 0),
        "doubt_despite_cell": max(doubt, 0) * signals.get("table_agrees", 0),
        "doubt_despite_quote": max(doubt, 0) * signals.get("quote_covers", 0),
        # The reader is blind to a changed letter or word, so its calm counts for less beside a difference.
        "calm_despite_difference": min(signals["whole_wrong"], 0) * signals["any_differs"],
        "difference_in_close_passage": 3 * (signals["cosine"] - 0.5) * signals["any_differs"],
    }
