"""The default model's accuracy on every corpus, in full for docs/scout.md and in brief for the README."""

from collections.abc import Iterator

from evidesk_simulator.evaluation.results import Experiment
from evidesk_simulator.evaluation.summary import Summary
from scripts.docs.paper_table import Y2015, on

AP, READ = "average_precision", "share_read"
MODELS = {
    "scout": "`scout`",
    "adaptive": "`adaptive`",
    "similarity": "Similarity",
    "bm25": "BM25",
    "asreview": "ASReview's",
}
MEASURES = {
    AP: ("AP", ".2f"),
    "first_is_evidence": ("first is evidence", ".0%"),
    READ: ("Share judged to find 80%", ".1%"),
}


def unlabelled(corpus: str, split: str) -> Experiment:
    return on(corpus, split, "no-labels", "given")


POLITIHOP = unlabelled("politihop", "valid")
COLD, REPLAY, SIFT = (on(Y2015, protocol=name, labels="aligned") for name in ("no-labels", "replay", "sift"))
ARABIC = unlabelled("xquad", "en-ar")
ROWS = (
    ("PolitiHop valid", POLITIHOP, (AP, "first_is_evidence")),
    ("Climate-FEVER", unlabelled("climate-fever", "test"), (AP,)),
    ("HealthVer dev", unlabelled("healthver", "dev"), (AP,)),
    ("XQuAD, English on Arabic", ARABIC, (AP,)),
    ("2015 test", COLD, (AP,)),
    ("2015 test, `replay`", REPLAY, (AP,)),
    ("2015 test, `sift`", SIFT, (READ,)),
)
_CHOSEN_ON = "which helped to choose the model"
HEADLINES = (
    (f"Fact checks (PolitiHop, {_CHOSEN_ON}): average precision", POLITIHOP, AP),
    (f"An English question on Arabic text (XQuAD, {_CHOSEN_ON}): average precision", ARABIC, AP),
    ("{topics} unseen Wikipedia topics: average precision", COLD, AP),
    ("The same, sifted: share of the text judged to find 80% of the evidence", SIFT, READ),
)
BASELINES = {"similarity": "similarity to the claim", "bm25": "BM25", "asreview": "ASReview's recipe"}


def quality(summaries: dict[Experiment, Summary]) -> Iterator[str]:
    yield f"| Corpus | Claims | Measure | {' | '.join(MODELS.values())} |\n"
    yield "|---" * (3 + len(MODELS)) + "|\n"
    for name, experiment, measures in ROWS:
        summary = summaries[experiment]
        cells = ("; ".join(_cell(summary, model, each) for each in measures).strip("; ") for model in MODELS)
        titles = "; ".join(MEASURES[each][0] for each in measures)
        yield f"| {name} | {len(summary.models[0].topics)} | {titles} | {' | '.join(cells)} |\n"


def headlines(summaries: dict[Experiment, Summary]) -> Iterator[str]:
    """Each stands beside the best of the baselines."""
    yield "| Measure | Evidesk | To compare |\n"
    yield "|---|---|---|\n"
    for name, experiment, measure in HEADLINES:
        summary, best = summaries[experiment], min if measure == READ else max
        other = best(
            (each for each in summary.models if each.name in BASELINES), key=lambda each: each.mean[measure]
        ).name
        ours, theirs = (_cell(summary, model, measure) for model in ("scout", other))
        how = f"{'multilingual ' * (experiment == ARABIC and other == 'similarity')}{BASELINES[other]}"
        yield f"| {name.format(topics=len(summary.models[0].topics))} | {ours} | {theirs} by {how} |\n"


def _cell(summary: Summary, model: str, measure: str) -> str:
    """Empty for a model that was not run."""
    means = {each.name: each.mean for each in summary.models}
    return format(means[model][measure], MEASURES[measure][1]) if model in means else ""
