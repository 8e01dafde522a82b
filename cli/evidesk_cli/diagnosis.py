"""What `evidesk doctor` looks at."""

import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sqlalchemy import exists, select

from evidesk.catalog import DEFAULT_MODEL
from evidesk.encoder.device import choose_device
from evidesk.errors import EvideskError
from evidesk.jobs.queue import ERASURES, Kind
from evidesk.models import load_model
from evidesk.settings import Settings
from evidesk.storage.database import OUTAGES, Database
from evidesk.storage.migrate import needs_migration
from evidesk.storage.tables import Job, ServedBase, Topic
from evidesk_gateway.operations.backlog import read_backlog
from evidesk_gateway.operations.health import answers, check_parts

_LOW_DISK_BYTES = 1 << 30
_LAGGING_SECONDS = 300

_REMEDIES = {
    "broker": "Start Redis, or check EVIDESK_BROKER_URL.",
    "ingest": "A queue has no worker. Start `evidesk up`, or `evidesk serve ingest`.",
    "trainer": "A queue has no worker. Start `evidesk up`, or `evidesk serve trainer`.",
    "predictor": "Start `evidesk up` or `evidesk serve predictor`, or check EVIDESK_PREDICTOR_URL.",
    "mlflow": "Start `evidesk up` or your MLflow server, or check EVIDESK_MLFLOW_URL.",
}

_TO_ERASE: dict[str, str] = {
    Kind.ERASE: "removed stories, topics or sources in the database",
    Kind.UNREGISTER: "deleted topics in MLflow",
    Kind.SCRUB: "traces in the database's files",
    Kind.SCRUB_MLFLOW: "traces in the local MLflow's file",
}


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAIL"]
    part: str
    text: str


def diagnose(settings: Settings) -> Iterator[Finding]:
    yield from _machine(settings)
    if settings.database_url is None and not (settings.data_dir / "evidesk.db").exists():
        yield Finding(
            "FAIL", "database", f"There is none in {settings.data_dir}. Run `evidesk up`, or check --data."
        )
        return
    database = Database(settings)
    try:
        if needs_migration(database):
            yield Finding("FAIL", "database", "Its schema is not this release's. Run `evidesk migrate`.")
            return
        yield Finding("ok", "database", "SQLite" if database.is_sqlite else "PostgreSQL")
        yield from _services(settings, database)
        yield from _work(database)
        yield from _erasures(database)
    except OUTAGES as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        yield Finding("FAIL", "database", f"It does not answer: {cause}")


def _machine(settings: Settings) -> Iterator[Finding]:
    folder = next(path for path in (settings.data_dir, *settings.data_dir.parents) if path.exists())
    free = shutil.disk_usage(folder).free
    yield Finding(
        "note" if free < _LOW_DISK_BYTES else "ok", "disk", f"{free / 2**30:.1f} GB free in {folder}"
    )
    try:
        device = choose_device(settings)
        yield Finding("ok", "device", f"{device.kind}: {device.reason}")
    except EvideskError as error:
        yield Finding("FAIL", "device", str(error))
    try:
        yield Finding("ok", "model", ", ".join(load_model(DEFAULT_MODEL, settings).fingerprint().values()))
    except EvideskError as error:
        yield Finding("FAIL", "model", f"{error} `evidesk download` fetches its files.")
    if tesseract := shutil.which("tesseract"):
        yield Finding("ok", "ocr", tesseract)
    else:
        yield Finding("note", "ocr", "Tesseract is not installed, so scans can't be read.")


def _services(settings: Settings, database: Database) -> Iterator[Finding]:
    if settings.public_url and answers(settings.public_url, "/readyz"):
        yield Finding("ok", "gateway", settings.public_url)
    elif settings.public_url:
        # From inside a cluster, the public address is often out of reach by design.
        yield Finding("note", "gateway", f"{settings.public_url} does not answer from here.")
    for part in check_parts(settings, database):
        if part.name == "broker" and settings.broker_url is None:
            yield Finding("note", "broker", "No Redis is in use. Install it for quicker suggestions.")
        else:
            yield (
                Finding("ok", part.name, "up")
                if part.up
                else Finding("FAIL", part.name, _REMEDIES[part.name])
            )


def _work(database: Database) -> Iterator[Finding]:
    backlog = read_backlog(database)
    for queue, waiting in backlog.waiting.items():
        if (seconds := backlog.oldest_seconds[queue]) > _LAGGING_SECONDS:
            yield Finding(
                "note", "queues", f"{queue} has {waiting} jobs, the oldest pending for {seconds:.0f} s."
            )
    behind = f"{backlog.models_behind} models behind, {backlog.registrations_owed} versions to register"
    yield Finding("ok", "queues", f"{sum(backlog.waiting.values())} jobs pending, {behind}")
    with database.read() as session:
        for job in session.scalars(select(Job).where(Job.failed).order_by(Job.asked_at.desc()).limit(5)):
            yield Finding("note", "failed", f"{job.kind} {job.target}: {job.error}")
        for base in session.scalars(select(ServedBase)):
            yield Finding("ok", base.name, f"version {base.version} is served")


def _erasures(database: Database) -> Iterator[Finding]:
    # As release 0.2.0 left them, until the trainer has taken them up.
    older = (Job.kind == Kind.REGISTER) & ~exists().where(Topic.id == Job.target)
    pending: dict[str, dict[int, Job]] = defaultdict(dict)
    with database.read() as session:
        for job in session.scalars(select(Job).where(Job.kind.in_(ERASURES) | older).order_by(Job.asked_at)):
            pending[Kind.UNREGISTER if job.kind == Kind.REGISTER else job.kind][job.target] = job
    if not pending:
        yield Finding("ok", "erasure", "Nothing is waiting to be erased.")
    for kind, jobs in pending.items():
        seconds = time.time() - min(job.asked_at for job in jobs.values())
        cause = next((f" Last try: {job.error}" for job in jobs.values() if job.error), "")
        count = f" ({len(jobs)})" if kind in (Kind.ERASE, Kind.UNREGISTER) else ""
        level: Literal["FAIL", "note"] = "FAIL" if cause and seconds > _LAGGING_SECONDS else "note"
        yield Finding(
            level, "erasure", f"Still to be erased, for {seconds:.0f} s: {_TO_ERASE[kind]}{count}.{cause}"
        )
