"""Sentence vectors. The libraries that compute them are imported at the first use."""

import hashlib
import os
import threading
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from safetensors.numpy import load_file

from evidesk.arrays import Floats
from evidesk.encoder.files import Checkpoint, Progress, download_weights, find_checkpoint, is_at_hand
from evidesk.encoder.language import is_english
from evidesk.settings import Settings

if TYPE_CHECKING:
    from evidesk.encoder.transformer import Transformer

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

MAX_TOKENS = 128
# The language is judged for so many sentences at a time, so a text may be encoded in parts of this size.
PART_SENTENCES = 500
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_CROSS_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

# A linear map from the multilingual encoder's vectors to those of the encoder with this digest.
BRIDGE = Path(__file__).with_name("bridge.safetensors")
_ENGLISH_DIGEST = "53aa51172d14"

# Shipped parameters and stored versions rest on these revisions, so a later upload must not replace them.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    CROSS_ENCODER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    MULTILINGUAL_CROSS_ENCODER: "1427fd652930e4ba29e8149678df786c240d8825",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "stanfordnlp/glove": "1db2080b2d94def6e5b0386a523102f9d8849e9d",
}

_Device = Literal["auto", "cpu", "cuda"]


class Encoder:
    """Several threads may call it at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._checkpoint = checkpoint(settings.encoder)
        self._transformer: Transformer | None = None
        self._loading = threading.Lock()

    @property
    def fingerprint(self) -> str:
        # Without its owner, the name is the same for the hub's model and a folder cloned from it.
        return f"{self._checkpoint.name.rpartition('/')[2]}@{self._checkpoint.digest}"

    def needs(self, sentences: Sequence[str]) -> list[str]:
        """The hub's models that encoding these sentences would use."""
        return [self._settings.encoder]

    def encode(self, sentences: Sequence[str]) -> Floats:
        """A unit vector for each sentence, from its first `MAX_TOKENS` tokens."""
        from evidesk.encoder.transformer import Transformer

        with self._loading:
            if self._transformer is None:
                self._transformer = Transformer(self._checkpoint, self._settings, MAX_TOKENS)
        return _unit(self._transformer.mean_states(sentences))


class MultilingualEncoder:
    """One space of vectors for all languages, which is the English encoder's.

    Other languages go through a larger model and then a linear map, so English needs neither.
    """

    def __init__(self, settings: Settings, bridge: Floats) -> None:
        self._settings = settings
        self._english = load_encoder(settings)
        self._bridge = bridge

    @cached_property
    def fingerprint(self) -> str:
        parts = self._english.fingerprint.encode() + self._bridge.tobytes()
        return f"multilingual@{hashlib.sha256(parts).hexdigest()[:12]}"

    def needs(self, sentences: Sequence[str]) -> list[str]:
        names = (
            self._settings.encoder if is_english(part) else MULTILINGUAL_ENCODER for part in _parts(sentences)
        )
        return list(dict.fromkeys(names))

    def encode(self, sentences: Sequence[str]) -> Floats:
        """A unit vector for each sentence. They are taken to be from one text, in judging its language."""
        return np.concatenate([self._encode_part(part) for part in _parts(sentences)])

    def _encode_part(self, sentences: Sequence[str]) -> Floats:
        if is_english(sentences):
            return self._english.encode(sentences)
        return _unit(load_encoder(self._settings, MULTILINGUAL_ENCODER).encode(sentences) @ self._bridge)


def load_encoder(settings: Settings, name: str | None = None) -> Encoder:
    """The encoder of this name, or else the one in the settings, which by default knows only English."""
    return _encoder(name or settings.encoder, settings.device, settings.threads)


def load_multilingual_encoder(settings: Settings) -> Encoder | MultilingualEncoder:
    """The encoder for search and for the default model. One that the settings chose is used as it is."""
    return _multilingual(settings.encoder, settings.device, settings.threads)


def encoder_for(model: str, settings: Settings) -> Encoder | MultilingualEncoder:
    return load_encoder(settings) if model == "adaptive" else load_multilingual_encoder(settings)


def download(settings: Settings, *, all_languages: bool = False) -> None:
    """Fetches whatever the default model needs and the cache lacks, showing progress."""
    more = (MULTILINGUAL_ENCODER, MULTILINGUAL_CROSS_ENCODER) if all_languages else ()
    for name in (settings.encoder, CROSS_ENCODER, *more):
        checkpoint(name)


def missing(names: Iterable[str]) -> list[str]:
    """Those of the models that would have to be downloaded. It uses no network."""
    return [name for name in dict.fromkeys(names) if not is_at_hand(name, REVISIONS.get(name))]


def fetch(name: str, progress: Progress) -> None:
    download_weights(name, REVISIONS.get(name), progress)
    checkpoint(name)


def checkpoint(name: str) -> Checkpoint:
    return find_checkpoint(name, REVISIONS.get(name))


@cache
def _encoder(name: str, device: _Device, threads: int | None) -> Encoder:
    return Encoder(Settings.model_construct(encoder=name, device=device, threads=threads))


@cache
def _multilingual(name: str, device: _Device, threads: int | None) -> Encoder | MultilingualEncoder:
    english = _encoder(name, device, threads)
    if not english.fingerprint.endswith(_ENGLISH_DIGEST):
        return english
    settings = Settings.model_construct(encoder=name, device=device, threads=threads)
    return MultilingualEncoder(settings, load_file(BRIDGE)["bridge"].astype(np.float32))


def _parts(sentences: Sequence[str]) -> list[Sequence[str]]:
    return [
        sentences[start : start + PART_SENTENCES] for start in range(0, len(sentences) or 1, PART_SENTENCES)
    ]


def _unit(vectors: Floats) -> Floats:
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return vectors
