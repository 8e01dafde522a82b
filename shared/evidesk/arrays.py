"""Named arrays as safetensors bytes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save


def pack(arrays: dict[str, NDArray[Any]]) -> bytes:
    # safetensors writes an array's memory as it lies, so a view must be copied into order first.
    return save({name: np.asarray(array, order="C") for name, array in arrays.items()})


def unpack(data: bytes) -> dict[str, NDArray[Any]]:
    return load(data) if data else {}
