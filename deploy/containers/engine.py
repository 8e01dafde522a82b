"""Docker's or Podman's command."""

import json
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
IMAGE = "localhost/evidesk:test"


def run(*command, text=True, **options):
    done = subprocess.run(command, capture_output=True, text=text, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout.strip() if text else done.stdout


def unique_name():
    """Keeps a test's containers, networks and volumes apart from any real ones."""
    return f"evidesk-test-{secrets.token_hex(3)}"


def find_engine(names):
    for name in names:
        if shutil.which(name) and subprocess.run([name, "info"], capture_output=True).returncode == 0:
            return Engine(name)
    pytest.skip(f"{' or '.join(names)} is needed, and must be able to run containers")


class Engine:
    def __init__(self, name):
        self.name = name

    def __call__(self, *args, **options):
        return run(self.name, *args, **options)

    def succeeds(self, *args):
        return subprocess.run([self.name, *args], capture_output=True).returncode == 0

    def inspect(self, name):
        return json.loads(self("inspect", name))[0]

    def address(self, container):
        [network] = self.inspect(container)["NetworkSettings"]["Networks"].values()
        return network["IPAddress"]

    def logs(self, container):
        merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run([self.name, "logs", container], text=True, **merged).stdout
