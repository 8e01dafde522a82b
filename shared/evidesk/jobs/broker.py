"""The Celery app, and the sending of events once their transaction has committed."""

import heapq
import itertools
import logging
import threading
import time
from typing import Any

from celery import Celery
from sqlalchemy.orm import Session

from evidesk.jobs.queue import Event, events_of
from evidesk.settings import Settings
from evidesk.storage.database import Database

TASK_NAME = "evidesk.run_job"
_PAUSE_AFTER_FAILURE = 1.0

log = logging.getLogger(__name__)


def celery_app(settings: Settings) -> Celery:
    app = Celery("evidesk", set_as_current=False)
    app.conf.update(
        broker_url=settings.broker_url or "filesystem://",
        broker_transport=None if settings.broker_url else "evidesk.jobs.file_transport:Transport",
        broker_transport_options=_REDIS_OPTIONS if settings.broker_url else _file_options(settings),
        broker_connection_max_retries=None,
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app


_REDIS_OPTIONS = {
    "socket_timeout": 10,
    "socket_connect_timeout": 2,
    "socket_keepalive": True,
    "global_keyprefix": "evidesk:",
    "max_retries": 1,
    # The sweep makes up for lost events. An acknowledgement that fails to reach Redis would
    # keep its prefetch slot, and the worker would never take another event.
    "ack_emulation": False,
}


def _file_options(settings: Settings) -> dict[str, Any]:
    messages, control = settings.data_dir / "broker" / "messages", settings.data_dir / "broker" / "control"
    for folder in (messages, control):
        folder.mkdir(parents=True, exist_ok=True)
    return {
        "data_folder_in": str(messages),
        "data_folder_out": str(messages),
        "control_folder": str(control),
        "polling_interval": 0.1,
    }


class Sender:
    """Sends from a thread of its own, so that no request waits for the broker.

    It holds an event until it is due, since Celery's countdown would hold it in one worker.
    An event that it loses is sent again by the sweep.
    """

    def __init__(self, app: Celery) -> None:
        self._app = app
        self._held: list[tuple[float, int, bool, Event]] = []
        self._order = itertools.count()
        # For each job that is postponed, the one held event that still counts.
        self._postponed: dict[tuple[str, int], Event] = {}
        self._changed = threading.Condition()
        self._broker_down_until = 0.0
        threading.Thread(target=self._send_forever, name="sender", daemon=True).start()

    def take_events(self, session: Session) -> None:
        with self._changed:
            for event in events_of(session):
                self._postponed.pop((event.kind, event.target), None)
                if postponed := event.due_at > time.time():
                    self._postponed[event.kind, event.target] = event
                heapq.heappush(self._held, (event.due_at, next(self._order), postponed, event))
                if self._held[0][-1] is event:
                    self._changed.notify()

    def _send_forever(self) -> None:
        while True:
            event = self._next_due()
            if time.time() < self._broker_down_until:
                continue
            try:
                self._app.send_task(TASK_NAME, (event.kind, event.target), queue=event.queue)
            except Exception as error:
                self._broker_down_until = time.time() + _PAUSE_AFTER_FAILURE
                log.warning("The broker took no event (%s); the sweep will send it again.", error)

    def _next_due(self) -> Event:
        with self._changed:
            while True:
                while not self._held or self._held[0][0] > time.time():
                    self._changed.wait(self._held[0][0] - time.time() if self._held else None)
                *_, postponed, event = heapq.heappop(self._held)
                if not postponed:
                    return event
                if self._postponed.get((event.kind, event.target)) is event:
                    return self._postponed.pop((event.kind, event.target))


def connect(settings: Settings) -> Database:
    """The database as a service uses it: each commit sends the events that it asked for."""
    database = Database(settings)
    database.on_commit = Sender(celery_app(settings)).take_events
    return database
