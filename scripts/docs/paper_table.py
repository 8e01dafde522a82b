"""The table of results in docs/paper.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mean

from evidesk_simulator.evaluation.published import Published, published
from evidesk_simulator.evaluation.results import Experiment
from evidesk_simulator.evaluation.summary import Summary

MEASURES = {"f1": "evidence F1", "macro_f1": "macro F1", "recall": "recall", "error_rate": "E", "mu": "µ"}


@dataclass(frozen=True)
class Item:
    """One of the paper's tables or figures."""

    title: str
    experiment: Experiment
    measures: tuple[str, ...]
    models: tuple[str, ...]
    topics: int
    only: tuple[str, ...] = ()
    narrowing: str = ""
    """The options that pick the topics in `only`."""

    @property
    def command(self) -> str:
        corpus, split, labels, protocol, _ = self.experiment.model_dump().values()
        words = [f"{corpus}.zip"]
        if corpus == "ed-emnlp-2015" and protocol in ("static", "interactive"):
            words.append(f"--split {split}")
        if labels != "given":
            words.append(f"--labels {labels}")
        if protocol not in ("static", "own-test"):
            words.append(f"--protocol {protocol}")
        return " ".join([*words, self.narrowing]).strip()


def on(corpus, split="test", protocol="static", labels="paper") -> Experiment:
    return Experiment(corpus=corpus, split=split, labels=labels, protocol=protocol)


Y2014, Y2015, Y2018 = "ed-acl-2014", "ed-emnlp-2015", "ed-acl-2018"
THREE = ("bilstm-direct", "bilstm-fine", "bert")
F1, EFFORT = ("f1",), ("error_rate", "mu")
SMALL = "--most-documents 6"
SMALL_2015 = ("643", "644", "662", "663", "665", "721", "743", "744", "761", "821", "921", "923", "925")
PASSAGES = "bert, passages of several sentences"
ITEMS = (
    Item("Table 4, 2015", on(Y2015), F1, THREE, 27),
    Item("The same, corrected labels", on(Y2015, labels="aligned"), F1, (THREE[0], "bert"), 27),
    Item("Table 4, 2014", on(Y2014), F1, THREE, 12),
    Item("Table 5", on(Y2018, protocol="own-test", labels="given"), ("macro_f1",), ("bilstm-pre", "bert"), 1),
    Item(
        "Table 6, 2 of its 12 topics",
        on(Y2014, protocol="interactive"),
        EFFORT,
        THREE[1:],
        2,
        ("0", "7"),
        SMALL,
    ),
    Item(
        "Table 7, 13 of its 27 topics",
        on(Y2015, protocol="interactive"),
        EFFORT,
        THREE,
        13,
        SMALL_2015,
        SMALL,
    ),
    Item("Figure 4b", on(Y2015, protocol="interactive"), EFFORT, THREE, 1, ("701",), "--topic 701"),
    Item("Figure 4d", on(Y2015, protocol="interactive"), EFFORT, THREE, 1, ("821",), "--topic 821"),
    Item("Table 8", on(Y2015, "overlap"), F1, THREE, 12),
    Item("Table 9", on(Y2015, "overlap", "reworded"), F1, ("bert, original claim", "bert"), 3),
    Item("Section 6, unsplit passages", on(Y2015, "overlap", "passages"), ("recall",), (PASSAGES,), 3),
)


def ours(item: Item, summary: Summary | None, model: str, measure: str) -> str:
    found = [
        topic.metrics[measure]
        for row in (summary.models if summary else ())
        for name, topic in row.topics.items()
        if row.name == model and measure in topic.metrics and (not item.only or name in item.only)
    ]
    if not found:
        return "not run"
    return f"{mean(found):.3f}" + (
        f" (only {len(found)} of {item.topics})" if len(found) < item.topics else ""
    )


def summary_for(item: Item, model: str, summaries: dict[Experiment, Summary]) -> Summary | None:
    """BERT learns nothing, so its static result stands in for an interactive one."""
    summary = summaries.get(item.experiment)
    has_row = summary and any(row.name == model for row in summary.models)
    if model == "bert" and item.experiment.protocol == "interactive" and not has_row:
        return summaries.get(item.experiment.model_copy(update={"protocol": "static"}))
    return summary


def theirs(item: Item, paper: Published | None, model: str, measure: str) -> str:
    if paper and item.only:
        return f"{mean(paper.topics[topic][model][measure] for topic in item.only):.3f}"
    return f"{paper.means[model][measure]:.3f}" if paper and model in paper.means else "none"


def rows(summaries: dict[Experiment, Summary]) -> Iterator[str]:
    yield "| In the paper | `evidesk evaluate` | Model | Measure | Ours | Published |\n"
    yield "|---|---|---|---|---|---|\n"
    for item in ITEMS:
        start = f"{item.title} | `{item.command}`"
        for model in item.models:
            # µ counts the documents needed to beat BERT, so BERT has none.
            measures = [measure for measure in item.measures if (model, measure) != ("bert", "mu")]
            cells = [
                "; ".join(MEASURES[measure] for measure in measures),
                "; ".join(ours(item, summary_for(item, model, summaries), model, m) for m in measures),
                "; ".join(theirs(item, published(item.experiment), model, m) for m in measures),
            ]
            name, comma, variant = model.partition(",")
            yield f"| {start} | `{name}`{comma}{variant} | {' | '.join(cells)} |\n"
            start = "|"
