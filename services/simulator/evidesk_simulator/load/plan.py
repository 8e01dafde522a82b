import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """Times are in seconds."""

    checkers: int
    duration: float = 60.0
    reading_time: float = 5.0
    """The mean time from one of a checker's actions to the next."""
    finish_every: float = 120.0
    add_every: float | None = None
    """How often each checker adds a short document, if at all."""
    mistakes: float = 0.0
    """The share of labels that are wrong."""
    team_size: int = 5
    sifters: float = 0.1
    """The share of the checkers who sift. The others read documents."""
    seed: int = 0
    patience: float = 120.0
    """How long a checker retries a request, or waits for their model, before going on."""

    def sifts(self, number: int) -> bool:
        """Spreads the sifters evenly among the checkers, who are numbered from 0."""
        return math.floor((number + 1) * self.sifters) > math.floor(number * self.sifters)

    @property
    def documents_per_checker(self) -> int:
        """The first one is finished early, so that checkers don't all finish together."""
        return math.ceil(self.duration / self.finish_every) + 1

    @property
    def labels_per_document(self) -> int:
        return math.ceil(self.finish_every / self.reading_time)
