"""What the two HTTP services have in common: errors, request ids, metrics, overload and probes."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI, Response
from pydantic import BaseModel

from evidesk.errors import EvideskError, UnavailableError
from evidesk.settings import Settings
from evidesk.storage.database import Database
from evidesk.storage.migrate import needs_migration
from evidesk.web.admission import Admission
from evidesk.web.problems import handle_errors
from evidesk.web.requests import RequestMiddleware


def as_response(answer: BaseModel) -> Response:
    """For the busiest routes. FastAPI would pass a model to a second thread, to validate it again."""
    return Response(answer.model_dump_json(), media_type="application/json")


def service_app(
    settings: Settings,
    database: Database,
    *,
    most_each: int | None = None,
    require: Callable[[], None] = lambda: None,
    **options: Any,
) -> FastAPI:
    """`require` raises if the service lacks something else that it needs, and `/readyz` then fails."""
    app = FastAPI(docs_url=None, redoc_url=None, **options)
    handle_errors(app)
    app.add_middleware(Admission, most_at_once=settings.max_requests, most_each=most_each)
    app.add_middleware(RequestMiddleware)

    @app.get("/healthz", tags=["operations"])
    async def healthz() -> dict[str, str]:
        """The process is alive."""
        return {"status": "ok"}

    @app.get("/readyz", tags=["operations"])
    def readyz() -> dict[str, str]:
        """The database answers and is migrated. Reading and labelling need nothing else."""
        if needs_migration(database):
            raise UnavailableError("The database needs `evidesk migrate`.")
        try:
            require()
        except EvideskError as error:
            raise UnavailableError(str(error)) from error
        return {"status": "ready"}

    return app
