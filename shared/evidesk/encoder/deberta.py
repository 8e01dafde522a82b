"""DeBERTa-v3 on ONNX Runtime, with 8-bit weights. Like BERT's graph, it takes one sequence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from onnx import helper
from scipy.linalg import hadamard

from evidesk.arrays import Arrays, Floats
from evidesk.encoder.graph import INPUT, Builder, quantised

_BLOCK = 64
_ROTATION = (hadamard(_BLOCK) / _BLOCK**0.5).astype(np.float32)


class OnnxDeberta:
    """Several threads may call it at once."""

    def __init__(self, weights: Arrays, config: dict[str, Any], layers: Sequence[int]) -> None:
        self._config = config
        self._words = weights["embeddings.word_embeddings.weight"]
        graph = _Builder(weights, config)
        states = [graph.normalise(INPUT, "embeddings.LayerNorm")]
        for number in range(config["num_hidden_layers"]):
            states.append(graph.layer(states[-1], f"encoder.layer.{number}"))
        model = graph.serialise([states[layer] for layer in layers], list(self._positions(1)))
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def states(self, ids: Sequence[int]) -> Floats:
        """The hidden states after each of `layers`, as [tokens, layers, width]."""
        inputs = {INPUT: self._words[list(ids)].astype(np.float32), **self._positions(len(ids))}
        return np.stack(self._session.run(None, inputs), axis=1)

    def _positions(self, length: int) -> Arrays:
        """The inputs that depend only on the length. Far distances share rows, on a logarithmic scale."""
        buckets, farthest = self._config["position_buckets"], self._config["max_position_embeddings"] - 1
        near = buckets // 2
        distances = np.arange(2 * length) - (length - 1)
        far = np.log(np.maximum(abs(distances), near) / near) / np.log(farthest / near)
        rows = np.where(
            abs(distances) <= near, distances, (np.ceil(far * (near - 1)) + near) * np.sign(distances)
        )
        inputs = {
            "key_rows": np.clip(buckets - rows, 0, 2 * buckets - 1),
            "query_rows": np.clip(buckets + rows, 0, 2 * buckets - 1),
            "start": [length - 1],
            "end": [length - 1 + length * (2 * length - 1)],
            "shape": [0, length, 2 * length - 1],
            "length": [length],
        }
        return {name: np.asarray(value, np.int64) for name, value in inputs.items()}


class _Builder(Builder):
    def __init__(self, weights: Arrays, config: dict[str, Any]) -> None:
        super().__init__(weights, config)
        table = self._stacked("weight", "encoder.rel_embeddings")
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + self._epsilon)
        gain, bias = (self._stacked(kind, "encoder.LayerNorm") for kind in ("weight", "bias"))
        self._distances = table * gain + bias

    def _attend(self, hidden: str, name: str) -> str:
        size = self._width // self._heads
        parts = query, key, value = [
            f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value")
        ]
        by_head = self._node("Reshape", self._linear(hidden, *parts), np.array([-1, 3 * self._heads, size]))
        self._nodes.append(
            helper.make_node("Split", [self._node("Transpose", by_head, perm=[1, 0, 2])], parts)
        )
        scale = (3 * size) ** -0.5
        scores = self._node("FusedMatMul", query, key, transB=1, alpha=scale)
        scores = self._node("Add", scores, self._by_distance(query, key, "key_rows", scale))
        backwards = self._node(
            "Transpose", self._by_distance(key, query, "query_rows", scale), perm=[0, 2, 1]
        )
        attention = self._node("Softmax", self._node("Add", scores, backwards))
        by_token = self._node("Transpose", self._node("MatMul", attention, value), perm=[1, 0, 2])
        return self._node("Reshape", by_token, np.array([-1, self._width]))

    def _by_distance(self, tokens: str, projection: str, rows: str, scale: float) -> str:
        """Scores each token against its distance to each other one.

        Reading the scores of all distances in rows one shorter shifts each row by one. That needs only
        block copies, where picking each score would cost more than the products.
        """
        table = self._distances @ self._stacked("weight", projection).T + self._stacked("bias", projection)
        table = table.reshape(len(table), self._heads, -1).transpose(1, 0, 2)
        wide = self._node(
            "FusedMatMul", tokens, self._node("Gather", table, rows, axis=1), transB=1, alpha=scale
        )
        flat = self._node(
            "Slice", self._node("Reshape", wide, np.array([0, -1])), "start", "end", np.array([1])
        )
        return self._node(
            "Slice", self._node("Reshape", flat, "shape"), np.array([0]), "length", np.array([2])
        )

    def _linear(self, hidden: str, *names: str) -> str:
        """A few channels and tokens dwarf the rest, and 8 bits would round the others away.

        So inputs and weights are rotated alike, which spreads those channels, and each token is scaled.
        """
        weight = self._stacked("weight", *names)
        blocks = self._node("MatMul", self._node("Reshape", hidden, np.array([-1, _BLOCK])), _ROTATION)
        hidden = self._node("Reshape", blocks, np.array([-1, weight.shape[1]]))
        norm = self._node("ReduceMax", self._node("Abs", hidden), axes=[-1])
        norm = self._node("Max", norm, np.full(1, 1e-6, np.float32))
        matrix, scales = quantised((weight.reshape(-1, _BLOCK) @ _ROTATION).reshape(weight.shape))
        product = self._node("DynamicQuantizeMatMul", self._node("Div", hidden, norm), matrix, scales)
        return self._node("Add", self._node("Mul", product, norm), self._stacked("bias", *names))

    def _linear_by_token(self, hidden: str, name: str) -> str:
        return self._linear(hidden, name)
