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
# On a shared machine, requests come first, then the work that a checker is waiting for.
NICENESS = {"train": 4, "ingest-slow": 10, "encode-slow": 15, "train-slow": 15, "registry": 15}


def serve_command(service: Service, *options: str) -> list[str]:
    return [sys.executable, "-P", "-m", "evidesk_cli", "serve", service, *options]
