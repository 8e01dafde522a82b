import numpy as np
import pytest

from evidesk.corpora import GoldDocument, GoldTopic
from evidesk.settings import Settings
from evidesk_simulator.evaluation.cache import cached
from evidesk_simulator.evaluation.protocols import follow, training_sets

TOPIC = GoldTopic(
    "1", "claim", tuple(GoldDocument(title, ("yes", "no", "no"), frozenset({0})) for title in "abcd")
)


def test_what_each_protocol_learns_from():
    assert training_sets("no-labels", 3) == [[(), (), ()]]
    assert training_sets("replay", 3) == [[(), (0,), (0, 1)]]
    assert training_sets("static", 3) == [[(1, 2), (0, 2), (0, 1)]]
    assert training_sets("interactive", 3) == [[(1,), (0,), (0,)], [(1, 2), (0, 2), (0, 1)]]


def test_each_training_set_is_fitted_once_and_predictions_are_pooled():
    fitted = []

    def predict(training, shown):
        """Suggests as many sentences as it has read documents, but nothing in the last document."""
        fitted.append(training)
        assert not set(training) & set(shown)
        return [np.array([3, 2, 1]) * (number < 3) for number in shown], 4 - len(training)

    steps = follow("interactive", [TOPIC], lambda topic: predict)
    assert len(fitted) == len(set(fitted)) == 2 + 3 + 4
    assert [step["error_rate"] for step in steps] == pytest.approx(
        [1 / 4, 1 / 2 + 1 / 4, 2 / 3 + 1 / 4], abs=1e-5
    )


def test_the_cache_is_used_only_for_the_same_sentences_and_key(tmp_path):
    settings, calls = Settings(data_dir=tmp_path), []

    def read(topic, key):
        def compute():
            calls.append(key)
            return [
                {"a.b": np.full((2, 3), number).T} if number else {} for number in range(len(topic.documents))
            ]

        return [
            {name: array.tolist() for name, array in each.items()}
            for each in cached(settings, topic, "x", key, compute)
        ]

    assert read(TOPIC, "v1") == read(TOPIC, "v1")
    read(TOPIC, "v2")
    read(GoldTopic("1", "claim", TOPIC.documents[:2]), "v1")
    for path in tmp_path.rglob("*.safetensors"):
        path.write_bytes(b"cut short")
    assert read(TOPIC, "v1")[1] == {"a.b": [[1, 1]] * 3}
    assert calls == ["v1", "v2", "v1", "v1"]
