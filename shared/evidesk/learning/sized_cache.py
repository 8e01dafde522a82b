import threading
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Generic, TypeVar

from cachetools import LRUCache
from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute, Session

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_BYTES_PER_ENTRY = 1_000
_IDS_A_QUERY = 5_000


class SizedCache(Generic[Key, Value]):
    """A thread-safe cache that drops the least recently used values to stay under a size in bytes."""

    def __init__(self, most_bytes: int) -> None:
        self._entries: LRUCache[Key, tuple[Value, int]] = LRUCache(most_bytes, lambda entry: entry[1])
        self._lock = threading.Lock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            entry = self._entries.get(key)
        return entry[0] if entry else None

    def put(self, key: Key, value: Value, size: int) -> None:
        size += _BYTES_PER_ENTRY
        if size <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = (value, size)

    def forget_deleted(
        self, session: Session, column: InstrumentedAttribute[int], ids_of: Callable[[Key], Iterable[int]]
    ) -> None:
        """Drops the entries that have an id which is no longer in `column`."""
        with self._lock:
            keys = list(self._entries)
        deleted = _absent(session, column, {id_ for key in keys for id_ in ids_of(key)})
        with self._lock:
            for key in keys:
                if not deleted.isdisjoint(ids_of(key)):
                    self._entries.pop(key, None)


def _absent(session: Session, column: InstrumentedAttribute[int], ids: Collection[int]) -> set[int]:
    absent, listed = set(ids), list(ids)
    for first in range(0, len(listed), _IDS_A_QUERY):
        absent -= set(session.scalars(select(column).where(column.in_(listed[first : first + _IDS_A_QUERY]))))
    return absent
