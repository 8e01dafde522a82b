"""Which of several predictors is asked about a story, so that only one has to hold it in memory."""

import hashlib
import socket
import threading

import httpx
from cachetools import TTLCache

_REMEMBERED_SECONDS = 5


class Replicas:
    """Each address of the URL's host is a replica, as in Compose or a headless Kubernetes Service."""

    def __init__(self, url: str) -> None:
        self._url = httpx.URL(url)
        self._addresses: TTLCache[str, list[str]] = TTLCache(1, _REMEMBERED_SECONDS)
        self._lock = threading.Lock()

    def for_key(self, key: int) -> list[str]:
        """Gives the replicas' addresses in the order to try them. Empty if there is no choice to make.

        When a replica comes or goes, only its own keys move.
        """
        addresses = self._resolved()
        if len(addresses) < 2:
            return []
        return sorted(addresses, key=lambda address: hashlib.sha256(f"{key} {address}".encode()).digest())

    def _resolved(self) -> list[str]:
        with self._lock:
            if (known := self._addresses.get(self._url.host)) is not None:
                return known
        try:
            found = socket.getaddrinfo(self._url.host, None, type=socket.SOCK_STREAM)
        except OSError:
            found = []
        # A host with both IPv4 and IPv6 is one replica.
        addresses = [str(each[4][0]) for each in found if each[0] == found[0][0]]
        with self._lock:
            self._addresses[self._url.host] = addresses
        return addresses
