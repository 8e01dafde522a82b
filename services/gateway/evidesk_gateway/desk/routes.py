import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

_STATIC = Path(__file__).with_name("static")


def add_desk(app: FastAPI) -> None:
    # Some systems call this text/plain, and browsers run no module of that type.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/service-worker.js", include_in_schema=False)
    async def service_worker() -> FileResponse:
        """A worker controls only what lies at or below its own folder."""
        return FileResponse(_STATIC / "service-worker.js")
