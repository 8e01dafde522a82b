"""The figures of a load run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evidesk_simulator.load.plan import Plan
from evidesk_simulator.load.tally import Tally, Timing
from evidesk_simulator.replay import pooled
from evidesk_simulator.staging import StagedTopic


@dataclass(frozen=True)
class Latency:
    """In milliseconds. Each percentile is a time that was measured, never one in between."""

    count: int
    p50: float
    p95: float
    p99: float
    max: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Latency":
        percentiles = np.percentile(seconds, [50, 95, 99, 100], method="inverted_cdf")
        return cls(len(seconds), *(round(1000 * float(value), 1) for value in percentiles))


@dataclass(frozen=True)
class Audit:
    writes: int
    faults: list[str]
    catch_up_seconds: float
    checkers_behind: int
    """Those whose model, or added documents, had not caught up when the patience ran out."""
    causes: list[str]

    @property
    def passed(self) -> bool:
        return not self.faults and not self.checkers_behind


@dataclass(frozen=True)
class Report:
    plan: Plan
    model: str
    topic_ids: list[int]
    actions_per_second: float
    events_per_second: float
    latency_ms: dict[str, Latency]
    errors: dict[str, int]
    """By cause. A request that was retried counts once for each try that failed."""
    stale_share: float
    """Of the labels, those that the suggestions still lacked after half a reading time."""
    learnt_share: float
    """Of the labels, those that showed in the suggestions within a second of being sent."""
    accuracy: dict[str, float]


def summarise(plan: Plan, topics: Sequence[StagedTopic], tallies: Sequence[Tally], seconds: float) -> Report:
    times = {timing: [value for tally in tallies for value in tally.seconds[timing]] for timing in Timing}
    assessed = [counts for tally in tallies for counts in tally.assessed]
    counts, labels = pooled(assessed), max(1, len(times[Timing.LABEL]))
    return Report(
        replace(plan, checkers=len(tallies), duration=round(seconds, 1)),
        topics[0].model,
        [topic.id for topic in topics],
        sum(tally.actions for tally in tallies) / seconds,
        sum(tally.events for tally in tallies) / seconds,
        {str(timing): Latency.of(values) for timing, values in times.items() if values},
        dict(sum((tally.errors for tally in tallies), Counter[str]()).most_common()),
        sum(tally.stale for tally in tallies) / labels,
        sum(tally.learnt_in_time for tally in tallies) / labels,
        {
            "documents": len(assessed),
            "precision": counts.precision,
            "recall": counts.recall,
            "f1": counts.f1,
            "error_rate": counts.error_rate,
        },
    )
