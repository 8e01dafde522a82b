"""A copy of the installed parameters, which a rebuild changes step by step."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from evidesk.arrays import Arrays, pack
from evidesk.models.files import replacing
from evidesk.models.scout.networks import adapter_file
from evidesk.models.scout.parameters import PARAMETERS_FILE, SHIPPED, Parameters


@dataclass(frozen=True)
class Draft:
    folder: Path

    def change(self, **fields: object) -> Parameters:
        parameters = Parameters.read(self.folder).model_copy(update=fields)
        text = parameters.model_dump_json(indent=1, exclude_none=True) + "\n"
        (self.folder / PARAMETERS_FILE).write_text(text, encoding="utf-8")
        return parameters

    def set_adapter(self, name: str, adapter: Arrays) -> None:
        adapter_file(self.folder, name).write_bytes(pack(adapter))


@contextmanager
def drafting(out: Path) -> Iterator[Draft]:
    """Nothing reaches `out` unless every step succeeds."""
    with tempfile.TemporaryDirectory() as scratch:
        for file in SHIPPED.iterdir():
            shutil.copyfile(file, Path(scratch, file.name))
        yield Draft(Path(scratch))
        for file in Path(scratch).iterdir():
            with replacing(out / file.name) as unfinished:
                shutil.copyfile(file, unfinished)
