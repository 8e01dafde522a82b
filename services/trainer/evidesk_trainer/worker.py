from functools import partial

from evidesk.catalog import DEFAULT_MODEL, MODELS
from evidesk.encoder.device import require_device
from evidesk.jobs import erasure
from evidesk.jobs.broker import connect
from evidesk.jobs.queue import Kind, Queue
from evidesk.jobs.runner import Handler, Runner
from evidesk.jobs.worker import repeat, run_worker, warm_up
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import ModelPool
from evidesk.settings import Settings
from evidesk.storage.database import Database
from evidesk_trainer.training_job import Trainer, announce_failure
from evidesk_trainer.upkeep import resume_erasures, retrain_outdated, serve_base

_DOCUMENT_CACHE_BYTES = 512 * 1024 * 1024
_ALIAS_SECONDS = 3
_OUTDATED_SECONDS = 60


def work(settings: Settings, queue: Queue) -> None:
    if queue == Queue.TRAIN_SLOW:
        require_device(settings)
    database = connect(settings)
    handlers = (
        _registry(settings, database) if queue == Queue.REGISTRY else _training(settings, database, queue)
    )
    run_worker(settings, Runner(database, queue, handlers, settings.lease_seconds))


def _training(settings: Settings, database: Database, queue: Queue) -> dict[Kind, Handler]:
    models = ModelPool(settings, database)
    if queue == Queue.TRAIN:
        warm_up(partial(models.get, DEFAULT_MODEL))
    repeat(partial(retrain_outdated, database, models, queue), _OUTDATED_SECONDS)
    documents = DocumentStore(database, _DOCUMENT_CACHE_BYTES)
    repeat(documents.forget_deleted, _OUTDATED_SECONDS)
    return {Kind.TRAIN: Handler(Trainer(settings, models, documents), announce_failure)}


def _registry(settings: Settings, database: Database) -> dict[Kind, Handler]:
    # Imported here to keep MLflow out of the training workers' memory.
    from evidesk.registry.bases import aliased_version
    from evidesk.registry.connection import mlflow_client
    from evidesk.registry.restoring import register_missing_bases
    from evidesk_trainer.registration_job import Registrar
    from evidesk_trainer.unregistration_job import Unregistrar

    def follow_aliases() -> None:
        register_missing_bases(settings, database)
        with mlflow_client(settings) as client:
            for name in {info.base for info in MODELS.values() if info.base}:
                if version := aliased_version(client, name):
                    serve_base(database, name, str(version.version), str(version.source))

    repeat(follow_aliases, _ALIAS_SECONDS)
    repeat(partial(resume_erasures, database), _OUTDATED_SECONDS)
    return {Kind.REGISTER: Handler(Registrar(settings))} | Unregistrar(settings).handlers() | erasure.HANDLERS
