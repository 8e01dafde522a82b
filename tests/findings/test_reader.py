"""The 8-bit graph against torch, on a tiny DeBERTa with random weights."""

import numpy as np
import pytest

from evidesk.models.reader import MAX_TOKENS, Reader
from evidesk.settings import Settings
from tests.support.deberta import save_tiny_deberta

pytestmark = pytest.mark.slow

CPU = Settings(device="cpu", threads=1)


@pytest.fixture(scope="module")
def folder(untrained_bert, tmp_path_factory):
    return save_tiny_deberta(untrained_bert, tmp_path_factory.mktemp("reader") / "tiny")


def test_the_graph_gives_torchs_states_at_near_and_far_distances(folder):
    words = np.random.default_rng(0).choice(["a", "b", "c", "the", "of", "and"], 400)
    pairs = [("the claim", " ".join(words[:count])) for count in (5, 100, 400)]
    quick, exact = (Reader(folder, CPU, full_precision=each).read(pairs) for each in (False, True))
    spread = np.abs(exact[1].states - exact[2].states).mean()
    for ours, theirs in zip(quick, exact, strict=True):
        assert np.abs(ours.states - theirs.states).mean() < spread / 3


def test_a_pair_that_does_not_fit_is_not_read(folder):
    long = "the " * MAX_TOKENS
    read = Reader(folder, CPU).read(
        [(long, "a"), ("a", long), ("a", long * 100), ("", "a"), ("a \ud800", "a")]
    )
    assert [each is None for each in read] == [True, True, True, True, False]
