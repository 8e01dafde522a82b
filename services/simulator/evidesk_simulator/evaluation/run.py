"""Working through tasks on several cores."""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from functools import partial

import joblib
from threadpoolctl import threadpool_limits

from evidesk.errors import EvideskError
from evidesk.settings import Settings
from evidesk_simulator.evaluation.contestants import load_contestant
from evidesk_simulator.evaluation.left_out import LeftOutBase
from evidesk_simulator.evaluation.plan import Task
from evidesk_simulator.evaluation.protocols import follow
from evidesk_simulator.evaluation.results import Result

_CURVE = ("precision", "recall", "f1", "error_rate", "average_precision")


def run(tasks: Sequence[Task], settings: Settings, cores: int | None = None) -> Iterator[Result]:
    """Gives each result as it ends. joblib's count of cores respects a container's CPU limit."""
    cores = cores or joblib.cpu_count()
    processes = max(1, min(cores, len(tasks)))
    each = settings.model_copy(update={"threads": settings.threads or cores // processes})
    pool = joblib.Parallel(processes, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    try:
        yield from pool(joblib.delayed(_work)(task, each) for task in tasks)
    except BrokenExecutor as error:
        raise EvideskError(
            "A worker process died, most likely for lack of memory. Run again with fewer --cores: "
            "finished results are kept."
        ) from error


def _work(task: Task, settings: Settings) -> Result:
    trial, subject, base = task.trial, task.subject, task.base
    protocol = trial.experiment.protocol
    with threadpool_limits(settings.threads):
        if isinstance(base, LeftOutBase):
            base = base.train(subject.topics[0].claim, trial.seed, settings)
        on = partial(load_contestant(trial.model, settings, base).on, seed=trial.seed)
        steps = follow(protocol, subject.topics, on)
        variants = {name: follow(protocol, [topic], on)[-1] for name, topic in subject.variants.items()}
    curve = [{name: step[name] for name in _CURVE} for step in steps] if protocol == "interactive" else []
    return Result(trial=trial, metrics=steps[-1], curve=curve, variants=variants)
