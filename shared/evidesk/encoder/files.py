"""A transformer's files, from a folder or the Hugging Face hub."""

import hashlib
import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError
from tokenizers import Tokenizer
from tqdm import tqdm

from evidesk.errors import BadInputError, UnavailableError

_FILES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"

Progress = Callable[[int, int], None]
"""Takes the bytes downloaded so far, and their total."""


@dataclass(frozen=True)
class Checkpoint:
    name: str
    config_file: Path
    tokenizer_file: Path
    weights_file: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.config_file.read_bytes()))
        except (ValueError, TypeError) as error:
            raise BadInputError(f"{self.config_file} is not a model's configuration: {error}") from error

    @cached_property
    def digest(self) -> str:
        with self.weights_file.open("rb") as weights:
            return hashlib.file_digest(weights, "sha256").hexdigest()[:12]

    def tokenizer(self, max_tokens: int) -> Tokenizer:
        try:
            tokenizer = Tokenizer.from_file(str(self.tokenizer_file))
        except Exception as error:  # The library raises nothing narrower.
            raise BadInputError(f"{self.tokenizer_file} is not a tokenizer: {error}") from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(max_tokens, self.config.get("max_position_embeddings", max_tokens)))
        # A document that says "[SEP]" means those five characters.
        tokenizer.encode_special_tokens = True
        return tokenizer


def find_checkpoint(name: str, revision: str | None = None) -> Checkpoint:
    """Downloads only what the cache lacks, so a second call needs no network."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return Checkpoint(name, *(_from_hub(name, file, revision) for file in _FILES))
    for file in _FILES:
        if not (folder / file).is_file():
            raise BadInputError(f"The model folder {folder} has no {file}.")
    return Checkpoint(folder.resolve().name, folder / CONFIG, folder / TOKENIZER, folder / WEIGHTS)


def is_at_hand(name: str, revision: str | None) -> bool:
    return Path(name).expanduser().is_dir() or all(
        isinstance(try_to_load_from_cache(name, file, revision=revision), str) for file in _FILES
    )


def download_weights(name: str, revision: str | None, progress: Progress) -> None:
    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})

        def display(self, *args: Any, **options: Any) -> None:
            if self.total:
                progress(int(self.n), int(self.total))

        def update_transfer(self, _: object, **options: Any) -> None:
            """Without these, the hub makes a second bar for the bytes on the wire, which run ahead."""

        set_transfer_postfix_str = update_transfer

    _from_hub(name, WEIGHTS, revision, tqdm_class=Bar)


def _from_hub(name: str, file: str, revision: str | None, **options: Any) -> Path:
    try:
        cached = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(name, file, revision=revision, **options))
    except HFValidationError as error:
        raise BadInputError(f"{name!r} is neither a folder nor a model's name on Hugging Face.") from error
    except Exception as error:  # The hub, its HTTP client and the disk each have their own errors.
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise UnavailableError(f"Could not download {file} of {name} from Hugging Face: {cause}") from error
