"""The services, their queues, and the command that starts one."""

import sys
from enum import StrEnum


class Service(StrEnum):
    GATEWAY = "gateway"
    PREDICTOR = "predictor"
    INGEST = "ingest"
    TRAINER = "trainer"


QUEUES = {
    Service.INGEST: ("ingest", "ingest-slow", "encode-slow"),
    Service.TRAINER: ("train", "train-slow", "registry"),
}
BACKGROUND_QUEUES = ("ingest-slow", "encode-slow", "train-slow", "registry")


def serve_command(service: Service, *options: str) -> list[str]:
    return [sys.executable, "-P", "-m", "evidesk_cli", "serve", service, *options]
