"""The local MLflow server, in one process: `python -m evidesk_cli.local.mlflow_server FOLDER PORT`.

`mlflow server` loads all of MLflow only to start a second process with these variables, and then stays.

It answers only under `/EVIDESK_MLFLOW_SECRET/`. A secret in the path makes one address serve both as a link
and as a tracking URI. A cookie would also be sent to anyone else's server on 127.0.0.1.
"""

import hmac
import os
import sys
from pathlib import Path

import uvicorn
from sqlalchemy import Engine, event
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

import evidesk  # noqa: F401 (turns MLflow's telemetry off)
from evidesk_cli.local.mlflow_database import database_url
from evidesk_cli.services import lower_priority

_REFUSAL = (
    "This MLflow needs its secret. Use the address that `evidesk up` printed, or an admin's link in Evidesk."
)


def behind_secret(app: ASGIApp, secret: str) -> ASGIApp:
    prefix = f"/{secret}"

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        target = app
        if scope["type"] != "lifespan":
            given, slash, rest = scope["raw_path"][1:].partition(b"/")
            if not hmac.compare_digest(given, secret.encode()):
                target = PlainTextResponse(_REFUSAL, 401)
            elif not slash:
                target = RedirectResponse(f"{prefix}/")  # MLflow's page uses relative addresses.
            else:
                scope = {**scope, "path": scope["path"].removeprefix(prefix), "raw_path": slash + rest}
        await target(scope, receive, send)

    return guarded


def serve(folder: Path, port: int, secret: str) -> None:
    store, artifact_root = database_url(folder), "mlflow-artifacts:/"
    os.environ.update(
        _MLFLOW_SERVER_FILE_STORE=store,
        _MLFLOW_SERVER_REGISTRY_STORE=store,
        _MLFLOW_SERVER_ARTIFACT_ROOT=artifact_root,
        _MLFLOW_SERVER_ARTIFACT_DESTINATION=(folder / "artifacts").as_uri(),
        _MLFLOW_SERVER_SERVE_ARTIFACTS="true",
        _MLFLOW_SGI_NAME="uvicorn",
        MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false",
    )
    # Removes most of a deleted claim at once, even where the file's rewrite has to wait.
    event.listen(Engine, "connect", lambda connection, _: connection.execute("PRAGMA secure_delete=ON"))
    from mlflow.server.fastapi_app import app
    from mlflow.server.handlers import initialize_backend_stores

    # Before any request: two that import the stores at once leave the server answering 500.
    initialize_backend_stores(store, store, artifact_root)
    lower_priority("mlflow")
    headers = [("Referrer-Policy", "no-referrer")]
    uvicorn.run(behind_secret(app, secret), host="127.0.0.1", port=port, access_log=False, headers=headers)


if __name__ == "__main__":
    serve(Path(sys.argv[1]), int(sys.argv[2]), os.environ["EVIDESK_MLFLOW_SECRET"])
