import numpy as np
import pytest

from evidesk.models.scout.passages import MOST_CHARACTERS, best_of_passage, find_passages

SHORT, THIRD, RUNAWAY = "Yes.", "x" * (MOST_CHARACTERS // 3 - 1), "x" * 100_000


@pytest.mark.parametrize(
    ("sentences", "blocks", "sizes"),
    [
        ([], [], []),
        ([SHORT] * 4, [0, 1, 1, 5], [1, 2, 1]),
        ([THIRD] * 5, [0, 0, 0, 0, 1], [3, 1, 1]),
        ([THIRD] * 5, [], [3, 2]),
        ([THIRD] * 5, [0, 1, 2, 3, 4], [3, 2]),
        ([RUNAWAY, RUNAWAY, SHORT], [], [1, 2]),
        ([""] * 200, [], [45] * 4 + [20]),
    ],
)
def test_passages_end_with_paragraphs_and_are_never_long(sentences, blocks, sizes):
    passages = find_passages(sentences, blocks)
    assert [len(passage) for passage in passages] == sizes
    assert [index for passage in passages for index in passage] == list(range(len(sentences)))


def test_each_sentence_gets_the_best_value_of_its_passage():
    best = best_of_passage(np.array([-3.0, -1, -2, 4, 0]), [range(2), range(2, 3), range(3, 5)])
    assert best.tolist() == [-1, -1, -2, 4, 4]
