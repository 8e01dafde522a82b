"""How often the suggested stance is right, on as many supporting as contradicting pairs of each corpus.

Takes Climate-FEVER's JSON Lines and HealthVer's CSV, plain or gzipped. Claims are split in two by a hash:
how sure the model must be was chosen on the `choice` half. The docs give the other.
"""

import argparse
import csv
import gzip
import json
import random
import zlib
from pathlib import Path

import numpy as np

from evidesk.models.reader import ENGLISH, load_reader
from evidesk.models.stance import decide
from evidesk.settings import load_settings

STANCES = {"supports": "supports", "refutes": "contradicts"}


def read_pairs(path: Path) -> list[tuple[str, str, str | None]]:
    """Claim, sentence and stance. None is for a sentence that decides nothing."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        if ".csv" in path.suffixes:
            rows = [(row["claim"], row["evidence"], row["label"]) for row in csv.DictReader(lines)]
        else:
            claims = map(json.loads, lines)
            rows = [
                (c["claim"], each["evidence"], each["evidence_label"])
                for c in claims
                for each in c["evidences"]
            ]
    return [(claim, sentence, STANCES.get(label.lower())) for claim, sentence, label in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--half", choices=["choice", "report"], default="report")
    parser.add_argument("--pairs", type=int, default=80, help="of each stance, and with none")
    options = parser.parse_args()
    model = load_reader(ENGLISH, load_settings())
    for path in options.corpora:
        half = [
            each
            for each in read_pairs(path)
            if zlib.crc32(each[0].encode()) % 2 == (options.half == "report")
        ]
        random.Random(0).shuffle(half)
        shown, right = {}, {}
        for gold in ("supports", "contradicts", None):
            pairs = [each for each in half if each[2] == gold][: options.pairs]
            inferences = model.read([(claim, sentence) for claim, sentence, _ in pairs])
            said = [decide(each) for each in inferences]
            shown[gold] = np.mean([each is not None for each in said])
            right[gold] = np.mean([each == gold for each in said])
        both = shown["supports"] + shown["contradicts"]
        accuracy = (right["supports"] + right["contradicts"]) / both
        print(
            f"{path.name}: {accuracy:.0%} right, shown for {both / 2:.0%}; "
            f"shown for {shown[None]:.0%} of the sentences that decide nothing.",
            flush=True,
        )


if __name__ == "__main__":
    main()
