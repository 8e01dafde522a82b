"""Where the torch models run, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from evidesk.errors import BadInputError
from evidesk.settings import Settings


def use_device(settings: Settings) -> torch.device:
    """Also limits torch's threads, which is a setting of the whole process."""
    if settings.threads:
        torch.set_num_threads(settings.threads)
    if settings.device == "cuda" and not torch.cuda.is_available():
        raise BadInputError(
            "EVIDESK_DEVICE is cuda, but PyTorch finds no GPU. "
            "Install PyTorch's CUDA build and the driver, or set EVIDESK_DEVICE=auto."
        )
    return torch.device("cuda" if settings.device != "cpu" and torch.cuda.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has the instructions. Emulated, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def without_denormals() -> Iterator[None]:
    """Vanishing gradients end as denormal numbers, on which many processors are very slow."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
