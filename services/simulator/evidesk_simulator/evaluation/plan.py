"""The tasks of a run: one for each protocol, model, topic and seed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evidesk.catalog import MODELS
from evidesk.errors import BadInputError
from evidesk.settings import Settings
from evidesk_simulator.evaluation.contestants import base_name, load_contestant
from evidesk_simulator.evaluation.left_out import LeftOutBase
from evidesk_simulator.evaluation.protocols import LEARNING_PROTOCOLS
from evidesk_simulator.evaluation.results import Protocol, Trial
from evidesk_simulator.evaluation.subjects import Data, Subject


@dataclass(frozen=True)
class Request:
    data: Data
    protocols: Sequence[Protocol]
    models: Sequence[str]
    seeds: int = 1
    bases: Mapping[str, Path] = field(default_factory=dict)
    start_from: str | None = None


@dataclass(frozen=True)
class Task:
    trial: Trial
    subject: Subject
    base: Path | LeftOutBase | None
    cost: int
    """Only for ordering and sharing out: roughly the sentences that it works through."""


def plan(request: Request, settings: Settings) -> list[Task]:
    """Within each model and protocol the costliest come first, so that the cores finish together."""
    models = list(dict.fromkeys(request.models))
    _check_bases(request)
    bases = {model: _base(model, request, settings) for model in models}
    subjects = [request.data.subjects(protocol) for protocol in dict.fromkeys(request.protocols)]
    return [
        task for model in models for task in _tasks(model, bases[model], subjects, request.seeds, settings)
    ]


def shard(tasks: Sequence[Task], index: int, count: int) -> list[Task]:
    """Every shard works out the same division. One model's protocols on a topic stay together, and so
    share its transformer passes."""
    costs: Counter[tuple[str, str, int]] = Counter()
    for task in tasks:
        costs[_bundle(task)] += task.cost
    loads, owners = [0] * min(count, len(costs)), {}
    for bundle in sorted(costs, key=lambda bundle: (-costs[bundle], bundle)):
        owners[bundle] = loads.index(min(loads))
        loads[owners[bundle]] += costs[bundle]
    return [task for task in tasks if owners[_bundle(task)] == index]


def _bundle(task: Task) -> tuple[str, str, int]:
    return task.trial.model, task.trial.topic, task.trial.seed


def _tasks(
    model: str, base: Path | LeftOutBase | None, subjects: list[list[Subject]], seeds: int, settings: Settings
) -> Iterator[Task]:
    if isinstance(base, LeftOutBase):
        fingerprint, learns = base.fingerprint, MODELS[model].learns_from != "nothing"
    else:
        contestant = load_contestant(model, settings, base)
        fingerprint, learns = contestant.fingerprint(), contestant.learns
    for of_one_protocol in subjects:
        tasks = []
        for subject in of_one_protocol:
            protocol, documents = subject.experiment.protocol, subject.documents
            fits = learns and protocol in LEARNING_PROTOCOLS
            sentences = sum(len(document.sentences) for document in documents)
            cost = sentences * len(documents) ** (fits * (2 if protocol == "interactive" else 1))
            for seed in range(seeds if fits or isinstance(base, LeftOutBase) else 1):
                trial = Trial(
                    experiment=subject.experiment,
                    model=model,
                    fingerprint=fingerprint,
                    topic=subject.id,
                    data=subject.digest,
                    documents=len(documents),
                    sentences=sentences,
                    evidence=sum(len(document.evidence) for document in documents),
                    seed=seed,
                )
                tasks.append(Task(trial, subject, base, cost))
        yield from sorted(tasks, key=lambda task: (task.trial.seed, -task.cost))


def _check_bases(request: Request) -> None:
    known = sorted({info.base for info in MODELS.values() if info.base})
    if unknown := [name for name in request.bases if name not in known]:
        raise BadInputError(f"--base takes {' or '.join(known)}, not {unknown[0]!r}.")
    if request.bases and request.data.leave_topic_out:
        raise BadInputError("--leave-topic-out trains its own bases, so it takes no --base.")
    if request.start_from and not request.data.leave_topic_out:
        raise BadInputError("--start-from applies only with --leave-topic-out.")


def _base(model: str, request: Request, settings: Settings) -> Path | LeftOutBase | None:
    name = base_name(model)
    if name is None:
        return None
    if request.data.leave_topic_out:
        return LeftOutBase(name, request.data.pairs, request.start_from if name == "bert" else None, settings)
    if name in request.bases:
        return request.bases[name]
    if settings.mlflow_url is None:
        raise BadInputError(
            f"{model} needs the pre-trained {name}. Give --base {name}=FOLDER, or an MLflow server on which "
            f"`evidesk pretrain {name} CORPUS` has registered it."
        )
    from evidesk.registry import served_base  # MLflow takes seconds to import.

    return served_base(settings, name)
