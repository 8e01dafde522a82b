"""The reader against plain torch float32, on one core: CPU time, and the AUC of its own entailment.

Takes a corpus of statements, such as FoolMeTwice. Both read the same passages, one at a time.
"""

import argparse
import time
from pathlib import Path

from sklearn.metrics import roc_auc_score

from evidesk.corpora.drafts import WRONG
from evidesk.corpora.statements import read_statements, sample
from evidesk.findings.gold import Bench
from evidesk.findings.premise import pairs_of
from evidesk.models.reader import ENGLISH, Reader
from evidesk.models.reader_heads import published_odds
from evidesk.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--drafts", type=int, default=100)
    parser.add_argument("--cache", type=Path, default=Path("evaluation/cache"))
    options = parser.parse_args()
    settings = Settings(device="cpu", threads=1)
    bench, drafts = Bench(options.cache, settings), sample(read_statements(options.corpus)[1], options.drafts)
    pairs = [pairs_of(bench.selections(draft, [0])[0])[0] for draft in drafts]
    wrong = [draft.statements[0].truth in WRONG for draft in drafts]
    for label, full_precision in (("8-bit ONNX", False), ("torch float32", True)):
        reader = Reader(ENGLISH, settings, full_precision=full_precision)
        reader.read(pairs[:2])
        started = time.process_time()
        inferences = reader.read(pairs)
        seconds = (time.process_time() - started) / len(pairs)
        read = [
            (label, -published_odds(each)[0]) for label, each in zip(wrong, inferences, strict=True) if each
        ]
        print(
            f"{label}: {seconds:.3f} CPU s a passage, AUC {roc_auc_score(*zip(*read, strict=True)):.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
