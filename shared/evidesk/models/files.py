"""The folder that pre-training writes: a manifest beside safetensors and JSON files."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from evidesk.errors import BadInputError

MANIFEST = "base.json"


class Manifest(BaseModel, frozen=True):
    """Written last, so a folder that has one is complete."""

    model: str
    digest: str
    params: dict[str, str]
    metrics: dict[str, float]

    @property
    def fingerprint(self) -> str:
        return f"{self.model}@{self.digest}"

    def save(self, folder: Path) -> None:
        with replacing(folder / MANIFEST) as partial:
            partial.write_text(self.model_dump_json(indent=2), encoding="utf-8")


def open_base(model: str, folder: Path | None) -> tuple[Path, Manifest]:
    advice = f"Train it with `evidesk pretrain {model} CORPUS`."
    if folder is None:
        raise BadInputError(f"The pre-trained model {model} is missing. {advice}")
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError) as error:
        raise BadInputError(f"{folder} holds no complete pre-trained model. {advice}") from error
    if manifest.model != model:
        raise BadInputError(f"{folder} holds {manifest.model}, not {model}. {advice}")
    return folder, manifest


def digest_of(*files: Path) -> str:
    whole = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()[:16]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a name to write to, so that no reader ever sees half a file at `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
