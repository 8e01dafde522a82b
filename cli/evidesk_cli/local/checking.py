"""Checks one draft in this process: the services' own jobs, on a database that is deleted afterwards."""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.status import Status
from sqlalchemy import select

from evidesk.client import Findings
from evidesk.errors import BadInputError, UnavailableError
from evidesk.jobs.queue import Kind
from evidesk.jobs.runner import Runner
from evidesk.learning.downloads import current_download
from evidesk.learning.model_pool import ModelPool
from evidesk.settings import Settings, load_settings
from evidesk.sources import Citation, NewSource
from evidesk.storage.database import Database
from evidesk.storage.migrate import migrate
from evidesk.storage.tables import Job
from evidesk.storage.tables.findings import SecondReaderConsent
from evidesk.storage.tables.stories import Draft
from evidesk.stories.findings import SECOND_READER_TRIES
from evidesk_cli.transfers import files_and_urls, sendable
from evidesk_gateway.people.accounts.service import add_user
from evidesk_gateway.sources.bundles import unpack
from evidesk_gateway.sources.documents.adding import add_sources
from evidesk_gateway.stories.drafts.service import add_draft, require_short
from evidesk_gateway.stories.findings.view import StoryFindings
from evidesk_gateway.stories.service import create_story
from evidesk_ingest.worker import handlers

# In the order in which they are run.
_STEPS = {
    Kind.DRAFT: "Reading the draft",
    Kind.FETCH: "Fetching the sources",
    Kind.EXTRACT: "Reading the sources",
    Kind.EMBED: "Encoding the sources",
    Kind.FINDINGS: "Comparing",
    Kind.SECOND_READING: "Asking the second reader",
}


def check_files(draft: Path, sources: list[str], *, second_reader: bool) -> Findings:
    new_draft = NewSource(_name(draft), _read(draft))
    require_short(new_draft)
    pile = list(_new_sources(sources))
    with tempfile.TemporaryDirectory(prefix="evidesk-check-") as folder:
        settings = load_settings().model_copy(update={"data_dir": Path(folder), "database_url": None})
        if second_reader and settings.second_reader is None:
            raise BadInputError("Set EVIDESK_SECOND_READER_URL and EVIDESK_SECOND_READER_MODEL first.")
        with closing(Database(settings)) as database:
            migrate(database)
            with database.write() as session:
                user = add_user(session, "you", admin=False)
                story_id = create_story(session, user, _name(draft)).id
                add_draft(session, story_id, new_draft)
                ids = [each.id for each in add_sources(session, story_id, user, pile)]
                if second_reader:
                    print(f"The draft and passages go to {settings.second_reader}.", file=sys.stderr)
                    consent = {"user_id": user.id, "destination": settings.second_reader, "source_ids": ids}
                    session.add(SecondReaderConsent(story_id=story_id, **consent))
            with Console(stderr=True).status("Starting") as status:
                _run_jobs(database, settings, status)
            with database.read() as session:
                stored = StoryFindings(session, story_id, settings)
                return Findings.model_validate(stored.view(range(len(stored.sentences))).model_dump())


def _run_jobs(database: Database, settings: Settings, status: Status) -> None:
    handling = handlers(settings, ModelPool(settings, database))

    def show_progress(_: object) -> None:
        with database.read() as session:
            download = current_download(session)
        share = f" ({download.progress:.0%})" if download and download.progress else ""
        status.update(f"Downloading {download.name}, once{share}" if download else step)

    step = "Starting"
    database.on_commit = show_progress
    while job := _next_job(database):
        if job.kind == Kind.SECOND_READING and _has_stalled(database, job, settings):
            return
        step = _STEPS[Kind(job.kind)]
        time.sleep(max(0.0, (job.due_at or 0) - time.time()))
        Runner(database, job.queue, handling, settings.lease_seconds).run(job.kind, job.target)


def _has_stalled(database: Database, job: Job, settings: Settings) -> bool:
    """One time-out or 429 is waited out. At the next, the local findings stand."""
    with database.read() as session:
        readings = [each.second for each in StoryFindings(session, job.target, settings).shown.values()]
    return sum(SECOND_READER_TRIES - each.tries_left for each in readings if each and each.tries_left) > 1


def _next_job(database: Database) -> Job | None:
    """A service would wait out an outage. A command says what is wrong, and ends."""
    with database.read() as session:
        if cause := session.scalar(select(Draft.error)):
            raise BadInputError(f"The draft could not be read. {cause}")
        jobs = session.scalars(select(Job).where(Job.kind.in_(_STEPS), ~Job.failed)).all()
    for job in jobs:
        if job.error and not job.tries and job.kind in (Kind.EMBED, Kind.FINDINGS):
            raise UnavailableError(job.error)
    return min(jobs, key=lambda job: list(_STEPS).index(Kind(job.kind)), default=None)


def _new_sources(given: list[str]) -> Iterator[NewSource]:
    """One that can't be read is named among the results, and the others go on."""
    for source in files_and_urls(given):
        if isinstance(source, str):
            yield NewSource(citation=Citation(url=source))
        elif not source.exists():
            raise BadInputError(f"There is no file or folder {source}.")
        else:
            try:
                yield from unpack(_name(source), _read(source))
            except BadInputError as error:
                yield NewSource(_name(source), error=str(error))


def _read(path: Path) -> bytes:
    try:
        content = sendable(path).read_bytes()
    except OSError as error:
        raise BadInputError(f"Can't read {path}: {error.strerror}.") from error
    except BadInputError as error:
        raise BadInputError(f"Can't read {path}. {error}") from error
    if not content:
        raise BadInputError(f"{path} is empty.")
    return content


def _name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()
