"""Runs labelled drafts through selection and the reader, for fitting and measuring."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from evidesk import comparison
from evidesk.arrays import Arrays, Floats, pack, unpack
from evidesk.corpora.drafts import GoldDraft
from evidesk.encoder import load_multilingual_encoder
from evidesk.findings.pile import Pile
from evidesk.findings.records import Selection, Source, SourceSentence
from evidesk.findings.selection import select_one
from evidesk.findings.statements import statements_of
from evidesk.models.reader import ENGLISH, LAYERS, Inference, Pair, load_reader
from evidesk.settings import Settings
from evidesk.text.rows import with_headers


class Bench:
    """Keeps the models' outputs in a folder, so that a second run computes only what has changed."""

    def __init__(self, folder: Path, settings: Settings, reader: str = ENGLISH) -> None:
        self._folder, self._settings, self._reader = folder, settings, reader
        self._last: tuple[object, Pile] = ((), Pile([]))
        folder.mkdir(parents=True, exist_ok=True)

    def selections(self, draft: GoldDraft, only: Iterable[int] | None = None) -> list[Selection]:
        if self._last[0] != draft.sources:
            self._last = draft.sources, Pile([self._source(*each) for each in enumerate(draft.sources)])
        texts = [each.text for each in draft.statements]
        statements, vectors = statements_of(texts), self._vectors(texts)
        wanted = range(len(texts)) if only is None else only
        return [select_one(statements[at], vectors[at], self._last[1]) for at in wanted]

    def read(self, pairs: Sequence[Pair]) -> list[Inference | None]:
        return [self._inference(pair) for pair in pairs]

    def _inference(self, pair: Pair) -> Inference | None:
        def compute() -> Arrays:
            (read,) = load_reader(self._reader, self._settings).read([pair])
            return vars(read) | {"states": read.states.astype(np.float16)} if read else {}

        kept = self._kept((self._reader, LAYERS, pair), compute)
        return Inference(kept["logits"], kept["states"].astype(np.float32), kept["spans"]) if kept else None

    def _source(self, number: int, gold: Sequence[comparison.SourceSentence]) -> Source:
        sentences = [SourceSentence(each.text, columns=each.columns, speaker=each.speaker) for each in gold]
        vectors = self._vectors([with_headers(each.text, each.columns) for each in gold])
        title, language = (gold[0].title, gold[0].language) if gold else (None, None)
        return Source(number, title, sentences, vectors, language)

    def _vectors(self, texts: Sequence[str]) -> Floats:
        encoder = load_multilingual_encoder(self._settings)
        return self._kept((self._settings.encoder, texts), lambda: {"vectors": encoder.encode(texts)})[
            "vectors"
        ]

    def _kept(self, key: object, compute: Callable[[], Arrays]) -> Arrays:
        file = self._folder / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.safetensors"
        if not file.exists():
            partial = file.with_suffix(f".{os.getpid()}")
            partial.write_bytes(pack(compute()))
            partial.replace(file)
        return unpack(file.read_bytes())
