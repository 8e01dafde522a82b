"""A service keeps each model that it has loaded. A test process meets them all, and has to let go."""

import ctypes
import gc
import sys

import psutil

from evidesk import encoder
from evidesk.learning.model_pool import ModelPool
from evidesk.models import reader, scout

# More than the English models take, which most tests need and would have to load again.
_ALLOWED_GROWTH = 900_000_000


class ModelKeeper:
    def __init__(self):
        self._level = _resident()

    def unload_if_large(self):
        if _resident() > self._level + _ALLOWED_GROWTH:
            _unload_models()
            self._level = _resident()


def _resident():
    return psutil.Process().memory_info().rss


def _unload_models():
    for load in (encoder._encoder, encoder._multilingual, scout._networks, scout.load, reader.load_reader):
        load.cache_clear()
    for each in gc.get_objects():
        if type(each) is ModelPool:
            each._loaded.clear()
    gc.collect()
    if sys.platform == "linux":  # glibc keeps freed memory unless it is asked.
        ctypes.CDLL(None).malloc_trim(0)
