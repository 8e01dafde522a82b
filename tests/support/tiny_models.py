"""Stand-ins for the paper's models that are made in a second or two, with no download."""

import csv
import re
from itertools import product
from pathlib import Path

import numpy as np
import typer
from typer.testing import CliRunner

from evidesk.corpora.gold import GoldPair
from evidesk.settings import Settings
from evidesk_cli.commands.pretrain import pretrain as pretrain_command

CLAIM = "Cities should plant more trees"
_SUBJECTS = ("trees", "parks", "gardens", "hedges")
EVIDENCE = tuple(
    f"A {source} found that {subject} {effect}."
    for source, subject, effect in product(
        ("study", "survey", "trial"), _SUBJECTS, ("cut the heat", "lower noise by half", "clean the air")
    )
)
OTHER = tuple(
    f"The {person} walked past the {subject} {when}."
    for person, subject, when in product(
        ("mayor", "baker", "painter", "child"), _SUBJECTS, ("today", "on the way home", "at noon", "again")
    )
)
WORDS = sorted(set(re.findall(r"\w+|\S", " ".join([CLAIM, *EVIDENCE, *OTHER, "unused"]).lower())))


def tiny_pairs():
    """Every fifth is in the split `test`."""
    return [
        GoldPair(CLAIM, sentence, sentence in EVIDENCE, "train" if number % 5 else "test")
        for number, sentence in enumerate(EVIDENCE + OTHER)
    ]


def tiny_glove(folder: Path) -> Path:
    """A file for `Settings.glove`."""
    vectors = np.random.default_rng(0).normal(0, 0.5, (len(WORDS), 16))
    lines = [" ".join([word, *(f"{x:.3f}" for x in row)]) for word, row in zip(WORDS, vectors, strict=True)]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "tiny-glove.txt"
    path.write_text("\n".join(lines) + "\n")
    return path


def tiny_bert(folder: Path) -> Path:
    """An untrained BERT, for `pretrain(start_from=...)` or `Settings.encoder`."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=128,
        # The usual 0.02 would give every sentence nearly the same score.
        initializer_range=0.2,
    )
    path = folder / "tiny-bert"
    BertModel(config).save_pretrained(path)
    BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(path)
    return path


def tiny_base(name: str, folder: Path, seed: int = 0) -> Path:
    """The folder that `evidesk pretrain` writes for `bilstm-pre` or `bert`. Each seed gives other scores."""
    from evidesk.models.pretraining import pretrain

    settings = Settings(data_dir=folder / "data", glove=str(tiny_glove(folder)), device="cpu", threads=1)
    start_from = str(tiny_bert(folder)) if name == "bert" else None
    base = folder / f"{name}-{seed}"
    pretrain(name, tiny_pairs(), settings, base, seed=seed, start_from=start_from)
    return base


def run_pretrain_command(folder, data):
    corpus = folder / "corpus"
    corpus.mkdir()
    for split in ("train", "test"):
        with (corpus / f"{split}.csv").open("w", newline="") as file:
            rows = [(p.claim, p.sentence, int(p.evidence)) for p in tiny_pairs() if p.split == split]
            csv.writer(file).writerows([("topic", "candidate", "label"), *rows])
    app = typer.Typer()
    app.command()(pretrain_command)
    arguments = ["bilstm-pre", str(corpus), "--data", str(data)]
    return CliRunner().invoke(app, arguments, env={"EVIDESK_GLOVE": str(tiny_glove(folder))})
