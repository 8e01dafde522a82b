"""Weights as releases 0.1.0 and 0.2.0 registered them, in today's form."""

import numpy as np

from evidesk.arrays import Arrays
from evidesk.models.scout.learner.online import TABLE_SIZE, untaught

# It raises the next sentence's logit by about as much as a mark did in `adaptive`.
_STEP_OF_A_MARK = 0.5


def migrated(old: Arrays) -> Arrays:
    """The base is unchanged. Only labels in open documents were kept differently."""
    base = {name: array for name, array in old.items() if name != "marks" and not name.startswith("sifted.")}
    if "sifted.marks" in old:
        new = untaught(len(old["sifted.directions"]))
        np.add.at(new["open.phrases"].T, old["sifted.phrases"] % TABLE_SIZE, old["sifted.phrase_weights"])
        new["open.directions"], new["open.offsets"] = old["sifted.directions"].T, old["sifted.offsets"]
        new["open.places"], new["open.steps"] = old["sifted.marks"], old["sifted.alphas"]
        return base | new
    if len(old.get("marks", ())):
        new, accepted = untaught(len(old["direction"])), old["marks"][old["marks"][:, 2] == 1]
        new["open.places"] = accepted[:, :2]
        new["open.steps"] = np.full(len(accepted), _STEP_OF_A_MARK, np.float32)
        return base | new
    return base
