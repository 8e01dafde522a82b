"""The services' real code in one process, with jobs run when a test says so."""

from contextlib import contextmanager
from itertools import count

from fastapi.testclient import TestClient
from sqlalchemy import select, update

from evidesk.jobs import erasure
from evidesk.jobs.queue import Kind
from evidesk.jobs.runner import Handler, Runner
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import ModelPool
from evidesk.settings import Settings
from evidesk.storage.migrate import migrate
from evidesk.storage.tables import Job
from evidesk_gateway.app import create_app
from evidesk_gateway.core.tokens import issue_token
from evidesk_gateway.people.accounts.service import add_user
from evidesk_ingest.worker import handlers
from evidesk_predictor.app import create_app as create_predictor
from evidesk_trainer.training_job import Trainer

CLAIM = "Arrivals fell 12% in 2019"
REPORT = [
    "The harbour opened in 1911.",
    "Arrivals were down twelve per cent in 2019.",
    "That was the steepest fall on record.",
    "The museum shop sells postcards.",
    "The tourist board says that arrivals rose 3% in 2019.",
]

_numbers = count(1)


class Checker(TestClient):
    """An account's client, with shortcuts for the calls that set a test up."""

    def ok(self, method, path, **options):
        response = self.request(method, path, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def topic(self, claim=CLAIM, **fields):
        return self.ok("POST", "/topics", json={"claim": claim, **fields})["id"]

    def add(self, topic, sentences=REPORT, **fields):
        """Gives the id of a document that is ready to read."""
        added = self.ok("POST", f"/topics/{topic}/documents", json={"sentences": sentences, **fields})
        self.system.work(Kind.EXTRACT)
        return added["items"][0]["id"]

    def label(self, document, index, evidence=True, **fields):
        body = {"evidence": evidence, **fields}
        return self.ok("PUT", f"/documents/{document}/labels/{index}", json=body)["revision"]

    def finish(self, document):
        return self.ok("POST", f"/documents/{document}/finish")["revision"]

    def read(self, path, **params):
        return self.ok("GET", path, params=params or None)

    def invite(self, topic, role="editor"):
        other = self.system.checker()
        self.ok("POST", f"/topics/{topic}/members", json={"name": other.name, "role": role})
        return other


class System:
    def __init__(self, folder, **settings):
        settings = {"stances": False} | settings
        self.settings = Settings(data_dir=folder, predictor_url="http://127.0.0.1:9", **settings)
        self.app = create_app(self.settings)
        self.database = self.app.state.context.database
        self.database.on_commit = lambda session: None
        migrate(self.database)
        self.predictor = self.app.state.context.predictor
        self.predictor._http = TestClient(create_predictor(self.settings))
        self.models = ModelPool(self.settings, self.database)
        trainer = Trainer(self.settings, self.models, DocumentStore(self.database, 1 << 26))
        self.handlers = (
            handlers(self.settings, self.models) | {Kind.TRAIN: Handler(trainer)} | erasure.HANDLERS
        )

    def checker(self, *, admin=False):
        with self.database.write() as session:
            user = add_user(session, f"checker {next(_numbers)}", admin=admin)
            _, token = issue_token(session, user.id, "api")
        client = self.client(token)
        client.id, client.name, client.token = user.id, user.name, token
        return client

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {"X-Requested-With": "test"}
        client = Checker(self.app, base_url="http://testserver/api/v1", headers=headers)
        client.system = self
        return client

    @contextmanager
    def another_predictor(self, **settings):
        """One that has nothing in its caches."""
        first = self.predictor._http
        self.predictor._http = TestClient(create_predictor(self.settings.model_copy(update=settings)))
        try:
            yield
        finally:
            self.predictor._http = first

    def jobs(self, kind):
        with self.database.read() as session:
            return session.scalars(select(Job).filter_by(kind=kind).order_by(Job.target)).all()

    def work(self, *kinds):
        """Runs each pending job of these kinds once, without waiting until it is due.

        Encoding and erasing take several turns, and are run to their end. Findings are made only by name.
        """
        for kind in kinds or [each for each in self.handlers if each != Kind.FINDINGS]:
            self.work_once(kind)
            while kind == Kind.ERASE and any(not job.error for job in self.jobs(kind)):
                self.work_once(kind)
            while kind == Kind.ENCODE and (busy := self._encoding_kinds()):
                self.work_once(busy[0])

    def work_once(self, kind):
        with self.database.write() as session:
            session.execute(update(Job).where(Job.kind == kind, Job.due_at > 0).values(due_at=0))
        for job in self.jobs(kind):
            Runner(self.database, job.queue, self.handlers, 60).run(kind, job.target)

    def _encoding_kinds(self):
        kinds = (Kind.EMBED, Kind.SHORTLIST, Kind.ENCODE)
        return [kind for kind in kinds if any(not (job.error or job.lease) for job in self.jobs(kind))]

    def erase(self):
        self.work(Kind.ERASE, Kind.SCRUB)

    def forget_jobs(self):
        with self.database.write() as session:
            session.execute(Job.__table__.delete())
