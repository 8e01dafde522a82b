"""Training `bilstm-pre` and `bert` on out-of-domain pairs."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError

from evidesk.catalog import MODELS
from evidesk.corpora.gold import GoldPair
from evidesk.corpora.metrics import confusion
from evidesk.errors import BadInputError, ConflictError
from evidesk.models import load_model
from evidesk.models.base import Document, Model
from evidesk.models.files import MANIFEST, Manifest, digest_of, open_base
from evidesk.models.hardware import use_device
from evidesk.models.training_loop import Progress, TrainingLoop, follow
from evidesk.settings import Settings

PRETRAINED = tuple(dict.fromkeys(info.base for info in MODELS.values() if info.base))
UNFINISHED = "unfinished"
BERT_BASE = "google-bert/bert-base-uncased"


def pretrain(
    name: str,
    pairs: Sequence[GoldPair],
    settings: Settings,
    folder: Path,
    *,
    seed: int = 0,
    start_from: str | None = None,
    progress: Progress = lambda done, steps: None,
) -> Manifest:
    """Learns from the split `train`, and is measured on `test` if there is one.

    Called again, it resumes, or returns what is there.
    `start_from` is a BERT on huggingface.co or in a folder, in place of BERT-base.
    """
    if name not in PRETRAINED:
        raise BadInputError(f"{name!r} is no model to pre-train. Choose from: {', '.join(PRETRAINED)}.")
    if start_from and name != "bert":
        raise BadInputError(f"Only bert starts from another model; {name} starts from word vectors.")
    if name == "bert":
        start_from = start_from or BERT_BASE
    training = [pair for pair in pairs if pair.split == "train"]
    if {pair.evidence for pair in training} != {True, False}:
        raise BadInputError("Pre-training needs both evidence and other sentences in the split `train`.")

    asked = {
        "seed": str(seed),
        "pairs": str(len(training)),
        "corpus": _digest([(pair.claim, pair.sentence, pair.evidence) for pair in training]),
    } | ({"start_from": start_from} if start_from else {})
    if not (folder / MANIFEST).exists():
        with _working_in(folder) as work:
            torch.manual_seed(seed)
            loop = _loop(training, settings, start_from)
            params = asked | loop.params | {"epochs": str(loop.epochs), "batch_size": str(loop.batch_size)}
            checkpoint = work / "checkpoint.safetensors"
            _record_run(work / "run.json", params, resuming=checkpoint.exists())
            follow(loop, checkpoint, seed, progress)
            loop.save(folder)
            files = sorted([*folder.glob("*.safetensors"), *folder.glob("*.json")])
            Manifest(model=name, digest=digest_of(*files), params=params, metrics={}).save(folder)

    manifest = open_base(name, folder)[1]
    _check_same_run(folder, manifest.params, asked)
    shutil.rmtree(folder / UNFINISHED, ignore_errors=True)
    if not manifest.metrics and (tests := [pair for pair in pairs if pair.split == "test"]):
        manifest = manifest.model_copy(update={"metrics": _test(load_model(name, settings, folder), tests)})
        manifest.save(folder)
    return manifest


def _test(model: Model, pairs: Sequence[GoldPair]) -> dict[str, float]:
    gold: list[bool] = []
    suggested: list[bool] = []
    for claim, group in groupby(sorted(pairs, key=attrgetter("claim")), attrgetter("claim")):
        judged = list(group)
        scorer = model.scorer(claim, {})
        [scores] = scorer.score([Document([pair.sentence for pair in judged])])
        gold += [pair.evidence for pair in judged]
        suggested += list(scores >= scorer.threshold)
    counts = confusion(gold, suggested)
    return {
        "test_macro_f1": counts.macro_f1,
        "test_precision": counts.precision,
        "test_recall": counts.recall,
    }


def _loop(pairs: Sequence[GoldPair], settings: Settings, bert_to_tune: str | None) -> TrainingLoop:
    device = use_device(settings)
    # Importing transformers takes seconds, which the BiLSTM is spared.
    if bert_to_tune:
        from evidesk.models.bert.training_loop import BertTrainingLoop

        return BertTrainingLoop(pairs, bert_to_tune, device)
    from evidesk.models.bilstm.training_loop import BiLstmTrainingLoop

    return BiLstmTrainingLoop(pairs, settings, device)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


@contextmanager
def _working_in(folder: Path) -> Iterator[Path]:
    """The whole folder gets registered, so it must hold nothing of anyone else's."""
    work = folder / UNFINISHED
    try:
        if folder.exists() and any(folder.iterdir()) and not work.is_dir():
            raise BadInputError(f"{folder} already holds other files. Name a new or empty folder.")
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / "lock", blocking=False):
            yield work
    except Timeout as error:
        raise ConflictError(f"Another process is pre-training in {folder}.") from error
    except (OSError, SafetensorError) as error:
        raise BadInputError(f"Pre-training in {folder} failed: {error}") from error


def _record_run(record: Path, params: dict[str, str], *, resuming: bool) -> None:
    if resuming:
        _check_same_run(record.parent.parent, json.loads(record.read_text()), params)
    else:
        record.write_text(json.dumps(params))


def _check_same_run(folder: Path, found: dict[str, str], wanted: dict[str, str]) -> None:
    if differences := [key for key in wanted if found.get(key) != wanted[key]]:
        raise ConflictError(
            f"{folder} holds a run that differs in: {', '.join(differences)}. "
            "Name another folder, or delete this one."
        )
