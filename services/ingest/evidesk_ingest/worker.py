import sys

from evidesk.encoder.device import require_device
from evidesk.jobs.broker import connect
from evidesk.jobs.queue import Kind, Queue
from evidesk.jobs.runner import Handler, Runner
from evidesk.jobs.worker import run_worker, warm_up
from evidesk.learning.model_pool import ModelPool
from evidesk.settings import Settings
from evidesk_ingest import embedding_job, encoding_job, extract, shortlist_job
from evidesk_ingest.drafts.job import mark_draft_failed, read_draft
from evidesk_ingest.extraction_job import Extraction, mark_failed
from evidesk_ingest.fetch_job import Fetcher
from evidesk_ingest.findings import job as findings
from evidesk_ingest.findings.second_reading import SecondReadingJob
from evidesk_ingest.stance_job import StanceJudge


def handlers(settings: Settings, models: ModelPool) -> dict[Kind, Handler]:
    return {
        Kind.FETCH: Handler(Fetcher(settings), mark_failed, waits_on_network=True),
        Kind.EXTRACT: Handler(Extraction(settings), mark_failed),
        Kind.DRAFT: Handler(read_draft, mark_draft_failed),
        Kind.EMBED: Handler(embedding_job.Embedder(settings), embedding_job.announce_failure),
        Kind.SHORTLIST: Handler(shortlist_job.Shortlister(settings, models), shortlist_job.announce_failure),
        Kind.ENCODE: Handler(encoding_job.Encoder(settings, models), encoding_job.announce_failure),
        Kind.FINDINGS: Handler(findings.FindingsJob(settings), findings.announce_failure),
        Kind.SECOND_READING: Handler(
            SecondReadingJob(settings), findings.announce_failure, waits_on_network=True
        ),
        Kind.STANCE: Handler(StanceJudge(settings), encoding_job.announce_failure),
    }


def _load_segmenter() -> None:
    """NLTK imports these if it can, for parts that aren't used here. They would take most of its memory."""
    unused = [name for name in ("sklearn", "scipy.stats") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
    try:
        extract.warm_up()
    finally:
        for name in unused:
            del sys.modules[name]


def work(settings: Settings, queue: Queue) -> None:
    if queue != Queue.INGEST_SLOW:
        require_device(settings)
    database = connect(settings)
    models = ModelPool(settings, database)
    if queue == Queue.INGEST:
        warm_up(encoding_job.Encoder(settings, models).warm_up)
        warm_up(_load_segmenter)
    run_worker(settings, Runner(database, queue, handlers(settings, models), settings.lease_seconds))
