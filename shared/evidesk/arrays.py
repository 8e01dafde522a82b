"""Named arrays, and their safetensors bytes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]
Arrays = dict[str, NDArray[Any]]
"""Plain numeric arrays by name, which safetensors can store."""


def pack(arrays: Arrays) -> bytes:
    # safetensors writes an array's memory as it lies, so a view must be copied into order first.
    return save({name: np.asarray(array, order="C") for name, array in arrays.items()})


def unpack(data: bytes) -> Arrays:
    return load(data) if data else {}
