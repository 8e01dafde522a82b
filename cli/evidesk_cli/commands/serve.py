import gc
import os
import secrets
from socket import AF_INET, AF_INET6, create_server, socket
from typing import Annotated

import typer
from filelock import FileLock

from evidesk.errors import BadInputError
from evidesk.logs import log_as_json
from evidesk.settings import Settings, load_settings
from evidesk_cli.local.supervisor import Child, Supervisor
from evidesk_cli.services import (
    QUEUES,
    Service,
    allow_more_open_files,
    lower_priority,
    reuse_memory,
    serve_command,
)

_PORTS = {Service.GATEWAY: 8000, Service.PREDICTOR: 8001}
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_GRACE_SECONDS = 25
# Longer than proxies keep an idle connection, so that they are the ones to close it. Google's keeps it 600 s.
_KEEP_ALIVE_SECONDS = 620


def serve(
    service: Service,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(help="For the gateway (8000) and the predictor (8001).")] = None,
    queue: Annotated[
        str | None,
        typer.Option(help="For ingest and the trainer: work on this queue, not a process for each."),
    ] = None,
    metrics_port: Annotated[
        int | None, typer.Option(help="Serve Prometheus metrics here. Further processes take the next ports.")
    ] = None,
    processes: Annotated[
        int, typer.Option(min=1, help="For the gateway: run this many, which share the port on Linux.")
    ] = 1,
    shared_port: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Run one service, as a container does."""
    settings = load_settings()
    if queue and queue not in QUEUES.get(service, ()):
        raise BadInputError(f"The queues of {service} are: {', '.join(QUEUES.get(service, ())) or 'none'}.")
    if service in _PORTS and not settings.predictor_token:
        if service == Service.PREDICTOR and host not in _LOOPBACK:
            raise BadInputError(
                f"To listen on {host or 'every address'}, the predictor needs a secret. "
                "Set the same EVIDESK_PREDICTOR_TOKEN for it and for the gateway."
            )
        settings = settings.model_copy(update={"predictor_token": _local_predictor_token(settings)})
    if service in QUEUES and not queue:
        return _supervise(service, host, metrics_port, {each: ["--queue", each] for each in QUEUES[service]})
    if processes > 1:
        if service != Service.GATEWAY:
            raise BadInputError("Only the gateway takes --processes. Start more replicas of the others.")
        options = ["--port", str(port or _PORTS[service]), "--shared-port"]
        return _supervise(
            service, host, metrics_port, {f"gateway {n + 1}": options for n in range(processes)}
        )

    # The matrices here are small, and idle BLAS threads spin on the cores that requests need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    allow_more_open_files()
    reuse_memory()
    log_as_json(queue or service, settings.log_level)
    if metrics_port:
        from prometheus_client import start_http_server

        start_http_server(metrics_port, host)
    if queue:
        _work(settings, service, queue)
    else:
        _listen(settings, service, host, port or _PORTS[service], shared_port)


def _local_predictor_token(settings: Settings) -> str:
    """The secret of a gateway and a predictor that share a data folder. Whichever starts first makes it."""
    from evidesk.storage.database import make_data_dir
    from evidesk_cli.local.stack import write_private

    make_data_dir(settings)
    path = settings.data_dir / "predictor.token"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_text():
            write_private(path, secrets.token_urlsafe(24))
        return path.read_text()


def _supervise(service: Service, host: str, metrics_port: int | None, options: dict[str, list[str]]) -> None:
    children = []
    for place, (name, own) in enumerate(options.items()):
        metrics = ["--metrics-port", str(metrics_port + place)] if metrics_port else []
        children.append(Child(name, serve_command(service, *own, "--host", host, *metrics)))
    with Supervisor(children, _GRACE_SECONDS) as supervisor:
        while supervisor.maintain():
            pass


def _work(settings: Settings, service: Service, queue: str) -> None:
    from evidesk.jobs.queue import Queue

    if service == Service.INGEST:
        from evidesk_ingest.worker import work
    else:
        from evidesk_trainer.worker import work
    lower_priority(queue)
    work(settings, Queue(queue))


def _listen(settings: Settings, service: Service, host: str, port: int, shared_port: bool) -> None:
    import uvicorn
    from prometheus_client import REGISTRY

    from evidesk_gateway.operations.backlog import BacklogCollector

    if service == Service.GATEWAY:
        from evidesk_gateway.app import create_app
    else:
        from evidesk_predictor.app import create_app
    app = create_app(settings)
    if service == Service.GATEWAY:
        REGISTRY.register(BacklogCollector(app.state.context.database))
    gc.freeze()  # A full collection would otherwise walk every imported module while requests wait.

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket] | None = None) -> None:
            if service == Service.GATEWAY:
                app.state.context.feed.end_streams()  # Or the server would wait for them.
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        host=host,
        port=port,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    family = AF_INET6 if ":" in host else AF_INET
    shared = [create_server((host, port), family=family, reuse_port=True)] if shared_port else None
    Server(config).run(shared)
