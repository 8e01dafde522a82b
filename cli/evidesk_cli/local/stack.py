"""Which processes `evidesk up` runs, and how they find each other."""

import json
import secrets
import shutil
import socket
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from evidesk.errors import ConflictError
from evidesk.settings import MLFLOW_DATABASE, Settings
from evidesk_cli.local.mlflow_database import prepare_database
from evidesk_cli.local.on_demand import ON_DEMAND
from evidesk_cli.local.supervisor import Child
from evidesk_cli.services import QUEUES, Service, serve_command

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Stack:
    children: list[Child]
    addresses: dict[str, str]
    """Settings that say where the servers are."""


def plan_stack(settings: Settings, port: int) -> Stack:
    """The operator's own broker and MLflow are used where the settings name them."""
    predictor_port, redis_port, mlflow_port = free_ports(3, avoid=port)
    addresses = {
        "public_url": settings.public_url or f"http://{HOST}:{port}",
        "predictor_url": f"http://{HOST}:{predictor_port}",
        "predictor_token": secrets.token_urlsafe(24),
    }
    children = []
    if not settings.broker_url and (redis := shutil.which("redis-server") or shutil.which("valkey-server")):
        password = secrets.token_hex(24)
        addresses["broker_url"] = f"redis://:{password}@{HOST}:{redis_port}/0"
        children.append(_redis(redis, settings.data_dir, redis_port, password))
    if not settings.mlflow_url:
        secret = secrets.token_hex(16)
        addresses["mlflow_url"] = f"http://{HOST}:{mlflow_port}/{secret}"
        mlflow = mlflow_server(settings.data_dir / MLFLOW_DATABASE.parent, mlflow_port)
        mlflow.env = {"EVIDESK_MLFLOW_SECRET": secret}  # Other users can read a command line.
        children.append(mlflow)

    env = {f"EVIDESK_{name.upper()}": value for name, value in addresses.items()}
    env["EVIDESK_DATA_DIR"] = str(settings.data_dir)
    for service, service_port in ((Service.GATEWAY, port), (Service.PREDICTOR, predictor_port)):
        children.append(Child(service, serve_command(service, "--port", str(service_port)), env))
    for service, queues in QUEUES.items():
        children += [
            Child(queue, serve_command(service, "--queue", queue), env, wanted=queue not in ON_DEMAND)
            for queue in queues
        ]

    logs = settings.data_dir / "logs"
    logs.mkdir(exist_ok=True)
    for child in children:
        child.log = logs / f"{child.name}.log"
    return Stack(children, addresses)


def _redis(program: str, data_dir: Path, port: int, password: str) -> Child:
    # In a file, where other users can't see the password. Nothing is saved: the sweep refills the queues.
    config = data_dir / "redis.conf"
    folder = json.dumps(str(data_dir), ensure_ascii=False)
    write_private(config, f'bind {HOST}\nport {port}\nrequirepass {password}\nsave ""\ndir {folder}\n')
    return Child("redis", [program, str(config)])


def mlflow_server(folder: Path, port: int) -> Child:
    prepare_database(folder)
    return Child(
        "mlflow", [sys.executable, "-P", "-m", "evidesk_cli.local.mlflow_server", str(folder), str(port)]
    )


def require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        cause = "needs more rights" if isinstance(error, PermissionError) else "is taken"
        raise ConflictError(
            f"Port {port} {cause}. Choose another with --port, or `make run PORT=N`."
        ) from error


def free_ports(count: int, avoid: int = 0) -> list[int]:
    with ExitStack() as sockets:
        servers = [sockets.enter_context(socket.create_server((HOST, 0))) for _ in range(count + 1)]
        ports = [_reserve(server) for server in servers]
    return [port for port in ports if port != avoid][:count]


def _reserve(server: socket.socket) -> int:
    """A child takes seconds to start listening, and another program could be given its port meanwhile.

    A connection that the server's side closes first keeps the port in TIME_WAIT for about a minute. The
    system then offers it to no one, but a server that asks for it by number gets it.
    """
    port: int = server.getsockname()[1]
    with socket.create_connection((HOST, port)):
        server.accept()[0].close()
    return port


def write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text)
