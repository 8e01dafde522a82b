"""Celery's file transport, for a machine with no Redis."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Kombu's own two base classes disagree on this signature.
    def _put(self, queue: str, message: Any, **_: Any) -> None:  # type: ignore[override]
        """Kombu writes a message in place, where a worker can take it while it is still empty."""
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        draft.write_text(dumps(message))
        draft.rename(draft.with_name(f"{draft.name}.{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
