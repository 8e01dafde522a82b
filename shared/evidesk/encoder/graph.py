"""BERT's layers as an ONNX graph with 8-bit weights, built from the checkpoint's own arrays.

The graph takes one sequence. That wastes nothing on padding, and it keeps the activations' scales,
and so the result, independent of whatever else is being encoded.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from evidesk.arrays import Arrays

INPUT = "embeddings"

# Without VNNI, x86 adds two 8-bit products in 16 bits, which a larger weight could overflow.
_LARGEST_WEIGHT = 63
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul", "Gelu"}


def bert_graph(weights: Arrays, config: dict[str, Any]) -> bytes:
    """Maps summed embeddings [tokens, width] to the last hidden states."""
    graph = Builder(weights, config)
    hidden = graph.normalise(INPUT, "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{number}")
    return graph.serialise([hidden])


class Builder:
    def __init__(self, weights: Arrays, config: dict[str, Any]) -> None:
        self._weights = weights
        self._width: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config.get("layer_norm_eps", 1e-12)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def layer(self, hidden: str, name: str) -> str:
        attended = self._linear(self._attend(hidden, name), f"{name}.attention.output.dense")
        hidden = self.normalise(self._node("Add", attended, hidden), f"{name}.attention.output.LayerNorm")
        inner = self._node("Gelu", self._linear(hidden, f"{name}.intermediate.dense"))
        output = self._linear_by_token(inner, f"{name}.output.dense")
        return self.normalise(self._node("Add", output, hidden), f"{name}.output.LayerNorm")

    def normalise(self, hidden: str, name: str) -> str:
        gain, bias = self._stacked("weight", name), self._stacked("bias", name)
        return self._node("LayerNormalization", hidden, gain, bias, epsilon=self._epsilon)

    def serialise(self, outputs: Sequence[str], integer_inputs: Sequence[str] = ()) -> bytes:
        first, *last = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, ["tokens", self._width])
            for name in (INPUT, *outputs)
        )
        others = [helper.make_tensor_value_info(name, TensorProto.INT64, [name]) for name in integer_inputs]
        graph = helper.make_graph(self._nodes, "bert", [first, *others], last, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString())

    def _attend(self, hidden: str, name: str) -> str:
        size = self._width // self._heads
        joint = self._linear(hidden, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        by_head = self._node("Reshape", joint, np.array([-1, 3 * self._heads, size]))
        parts = query, key, value = [f"{name}.{part}" for part in ("query", "key", "value")]
        by_head = self._node("Transpose", by_head, perm=[1, 0, 2])
        self._nodes.append(helper.make_node("Split", [by_head], parts, axis=0))
        attention = self._node("Softmax", self._node("FusedMatMul", query, key, transB=1, alpha=size**-0.5))
        by_token = self._node("Transpose", self._node("MatMul", attention, value), perm=[1, 0, 2])
        return self._node("Reshape", by_token, np.array([-1, self._width]))

    def _linear(self, hidden: str, *names: str) -> str:
        matrix, scales = quantised(self._stacked("weight", *names))
        return self._node("DynamicQuantizeMatMul", hidden, matrix, scales, "", self._stacked("bias", *names))

    def _linear_by_token(self, hidden: str, name: str) -> str:
        """After GELU a few tokens dwarf the rest, so each token gets a scale of its own."""
        largest = self._node("Max", self._node("ReduceMax", hidden, axes=[-1]), np.ones(1, np.float32))
        matrix, scales = quantised(self._stacked("weight", name))
        product = self._node("DynamicQuantizeMatMul", self._node("Div", hidden, largest), matrix, scales)
        return self._node("Add", self._node("Mul", product, largest), self._stacked("bias", name))

    def _stacked(self, kind: str, *names: str) -> NDArray[np.float32]:
        return np.concatenate([self._weights[f"{name}.{kind}"] for name in names], dtype=np.float32)

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}.{len(self._nodes)}"
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant.{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name


def quantised(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _LARGEST_WEIGHT
    return np.round(matrix / scales[:, None]).astype(np.int8).T, scales
