"""Registered versions as MLflow models, which `mlflow.pyfunc.load_model` loads without unpickling."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import mlflow
import numpy as np
import pandas as pd
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, Schema, TensorSpec

from evidesk.arrays import Floats, unpack
from evidesk.catalog import MODELS
from evidesk.encoder import encoder_for
from evidesk.errors import BadInputError, ConflictError
from evidesk.models import load_model
from evidesk.models.base import Document
from evidesk.models.scout.learner.migration import migrated
from evidesk.registry.downloads import base_folder
from evidesk.settings import load_settings

_MANIFEST = "version.json"
_WEIGHTS = "weights.safetensors"
# The bases of releases 0.1.0 and 0.2.0, whose versions neither carry nor name their parameters.
_WITHOUT_PARAMETERS = ("scout-1@", "adaptive-1@")
FORMAT = 2


@dataclass(frozen=True)
class Manifest:
    model: str
    claim: str | None = None
    fingerprint: dict[str, str] = field(default_factory=dict)
    base_source: str | None = None
    parameters_source: str | None = None
    """For `scout` and `adaptive`: where MLflow has the parameters that their release shipped."""
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> Self:
        fields = json.loads((folder / _MANIFEST).read_text())
        if fields["format"] > FORMAT:
            raise ConflictError("This model version is from a newer Evidesk. Upgrade this one.")
        return cls(**fields)


@contextmanager
def model_folder(manifest: Manifest, weights: bytes = b"", base: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        data, folder = Path(scratch, "version"), Path(scratch, "model")
        data.mkdir()
        (data / _MANIFEST).write_text(json.dumps(asdict(manifest), indent=2))
        if weights:
            (data / _WEIGHTS).write_bytes(weights)
        if base:
            shutil.copytree(base, data / "base")
        mlflow.pyfunc.save_model(
            folder,
            loader_module=__name__,
            data_path=data,
            mlflow_model=Model(signature=_signature(manifest.model)),
            pip_requirements=[f"evidesk>={version('evidesk')}"],
        )
        yield folder


def _signature(model: str) -> ModelSignature:
    """What MLflow shows as a version's schema."""
    columns: list[ColSpec | TensorSpec] = [
        ColSpec("string", "sentence"),
        ColSpec("string", "claim", required=model == "bert"),
        ColSpec("long", "document", required=False),
        ColSpec("long", "block", required=False),
    ]
    signature = ModelSignature(Schema(columns), Schema([TensorSpec(np.dtype("float32"), (-1,), "score")]))
    # So marked, MLflow leaves it to `predict` to check the input. It would refuse a plain list of sentences.
    signature._is_signature_from_type_hint = True
    return signature


class RegisteredVersion:
    def __init__(self, folder: Path) -> None:
        self._manifest = manifest = Manifest.read(folder)
        self._settings = load_settings().model_copy(update={"mlflow_url": mlflow.get_tracking_uri()})
        own_base = folder / "base"
        base = base_folder(self._settings, manifest.base_source) if manifest.base_source else own_base
        self._model = load_model(manifest.model, self._settings, base if base.exists() else None)
        if manifest.parameters_source and manifest.fingerprint["base"] != self._model.fingerprint()["base"]:
            parameters = base_folder(self._settings, manifest.parameters_source)
            self._model = load_model(manifest.model, self._settings, parameters)
        weights = folder / _WEIGHTS
        self._weights = unpack(weights.read_bytes()) if weights.exists() else {}
        trained_with, in_use = manifest.fingerprint, self._model.fingerprint()
        if trained_with.get("base", "").startswith(_WITHOUT_PARAMETERS):
            # What it learnt from its checker now corrects today's prior.
            self._weights = migrated(self._weights)
            trained_with = trained_with | {"base": in_use["base"]}
        if trained_with and trained_with != in_use:
            raise ConflictError(f"This version was trained with {trained_with}, but here are {in_use}.")

    def predict(self, model_input: Any, params: dict[str, Any] | None = None) -> Floats:
        """Takes one document's sentences, or a table with `sentence` (and `block`, `document`, `claim`)."""
        table = pd.DataFrame({"sentence": model_input} if isinstance(model_input, list) else model_input)
        if "sentence" not in table:
            raise BadInputError("Give a list of sentences, or a table with a `sentence` column.")
        if "claim" not in table and self._manifest.model == "bert":
            raise BadInputError("BERT judges a sentence against a claim: add a `claim` column.")
        defaults = {"claim": self._manifest.claim or "", "document": 0, "block": 0}
        table = table.assign(**{name: value for name, value in defaults.items() if name not in table})
        scores = np.zeros(len(table), np.float32)
        for (claim, _), rows in table.groupby(["claim", "document"], dropna=False).indices.items():
            own = table.iloc[rows]
            document = self._document(claim, own["sentence"].tolist(), own["block"].tolist())
            scores[rows] = self._model.scorer(claim, self._weights).score([document])[0]
        return scores

    def _document(self, claim: str, sentences: list[str], blocks: list[int]) -> Document:
        if not MODELS[self._manifest.model].needs_encoding:
            return Document(sentences)
        # Rounded as the stored vectors are, so that the scores are the served ones.
        encoder = encoder_for(self._manifest.model, self._settings)
        vectors = encoder.encode(sentences).astype(np.float16).astype(np.float32)
        return Document(sentences, vectors, self._model.prepare(claim, sentences, vectors, blocks))


def _load_pyfunc(data_path: str) -> RegisteredVersion:
    """MLflow's entry point. Stored versions name this module, so it can't move."""
    return RegisteredVersion(Path(data_path))
