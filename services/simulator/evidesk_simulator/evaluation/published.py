"""The paper's figures, from `published.toml`."""

import tomllib
from importlib.resources import files

from pydantic import BaseModel

from evidesk.corpora import ukp
from evidesk_simulator.evaluation.results import Experiment, Metrics

_FIGURES = tomllib.loads(files(__package__).joinpath("published.toml").read_text(encoding="utf-8"))


class Published(BaseModel):
    table: str
    means: dict[str, Metrics] = {}
    """By model."""
    topics: dict[str, dict[str, Metrics]] = {}
    """By topic, then by model."""


def published(experiment: Experiment) -> Published | None:
    """Only where the labels and the pre-training are the paper's, since other figures don't compare."""
    if experiment.labels == "aligned" or experiment.topic_left_out != (experiment.corpus == ukp.NAME):
        return None
    found = _FIGURES.get(experiment.corpus, {}).get(experiment.split, {}).get(experiment.protocol)
    return Published.model_validate(found) if found else None
