"""The services in this process, on a real port and with their jobs running, for the page's tests."""

import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
from sqlalchemy import select

from evidesk.jobs.queue import Kind
from evidesk.jobs.runner import Runner
from evidesk.storage.tables import Job
from evidesk_gateway.operations.health import Part
from tests.support.live import listening
from tests.support.stack import Stack
from tests.support.system import System

ENCODING = {Kind.EMBED, Kind.SHORTLIST, Kind.ENCODE}


class LiveSystem:
    """Stands in for a `Stack`, at a small part of its cost."""

    client, new_user = Stack.client, Stack.new_user

    def __init__(self, folder):
        self.system = System(folder)
        self.admin_token = self.system.checker(admin=True).token
        self._woken = threading.Event()
        self._is_over = False
        self.system.database.on_commit = lambda session: self._woken.set()
        self.reset()

    def reset(self):
        self.system.forget_jobs()
        self.held_kinds = {Kind.FINDINGS}
        """Jobs of these kinds are left waiting."""
        self.notices = {}
        """What the status says of each part that is down."""

    def __enter__(self):
        self._parts = ExitStack()
        self.port = self._parts.enter_context(listening(self.system.app))
        self.url = f"http://127.0.0.1:{self.port}"
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()
        return self

    def __exit__(self, *_):
        self._is_over = True
        self._woken.set()
        self._worker.join()
        self._parts.close()

    def parts(self, *_):
        """In place of the gateway's check, which would miss the broker, the workers and MLflow."""
        return [Part(name, False, notice) for name, notice in self.notices.items()] or [
            Part("all", True, None)
        ]

    @contextmanager
    def hanging_predictor(self):
        def hang(request):
            raise httpx.ReadTimeout("No answer.", request=request)

        predictor = self.system.predictor
        working = predictor._http
        predictor._http = httpx.Client(base_url="http://predictor", transport=httpx.MockTransport(hang))
        try:
            yield
        finally:
            predictor._http = working

    def _work(self):
        database, handlers = self.system.database, self.system.handlers
        while not self._is_over:
            self._woken.wait(0.5)
            self._woken.clear()
            kinds = set(handlers) - self.held_kinds
            with database.read() as session:
                due = session.scalars(select(Job).where(Job.kind.in_(kinds), Job.due_at <= time.time())).all()
            for job in due:
                if not job.failed:
                    Runner(database, job.queue, handlers, 60).run(job.kind, job.target)
