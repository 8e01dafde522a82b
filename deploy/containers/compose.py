"""A checkout's docker-compose.yml, with the test's images and on a network that has no way out."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import ExitStack, contextmanager

import pytest
import yaml

from deploy.containers.engine import ROOT, run, unique_name
from tests.deploy.manifests import assignments, new_secrets
from tests.deploy.pods import Service
from tests.support.stack import eventually

_PUBLISHED = {"gateway": 8000, "mlflow": 5000}


@contextmanager
def compose_project(engine, images, folder, checkout=ROOT):
    with ExitStack() as cleanup:
        compose = Compose(engine, folder, cleanup)
        compose.check_out(checkout, images)
        compose.write_env(checkout)
        cleanup.callback(compose, "down", "--volumes", "--remove-orphans", "--timeout=0")
        cleanup.callback(compose.keep_logs)
        yield compose


class Compose:
    def __init__(self, engine, folder, cleanup):
        self.engine, self._folder, self._project = engine, folder, unique_name()
        self._env = {name: value for name, value in os.environ.items() if not name.startswith("EVIDESK_")}
        self._program = ["docker", "compose"] if engine.name == "docker" else [self._on_podman(cleanup)]
        # Such a network publishes no port, so these forward from loopback.
        self._endpoints = {name: [] for name in _PUBLISHED}
        self.urls = {
            name: f"http://{cleanup.enter_context(Service(endpoints.copy)).address}"
            for name, endpoints in self._endpoints.items()
        }

    def __call__(self, *args, **options):
        files = ["--file=docker-compose.yml", "--file=test.json"]
        command = [*self._program, f"--project-name={self._project}", *files, *args]
        return run(*command, cwd=self._folder, env=self._env, **options)

    def check_out(self, checkout, images):
        shutil.copy(checkout / "docker-compose.yml", self._folder)
        shutil.copytree(checkout / "deploy" / "k8s", self._folder / "deploy" / "k8s", dirs_exist_ok=True)
        (self._folder / "inputs").mkdir(exist_ok=True)
        self.services = yaml.safe_load((checkout / "docker-compose.yml").read_text())["services"]
        override = {
            "services": {
                name: {"image": images[service["image"].partition(":")[0]]}
                for name, service in self.services.items()
            },
            "networks": {"default": {"internal": True}},
        }
        (self._folder / "test.json").write_text(json.dumps(override))

    def write_env(self, checkout):
        self.settings = assignments((checkout / ".env.example").read_text() + new_secrets()) | {
            "GATEWAY_LISTEN": "127.0.0.1:",
            "MLFLOW_LISTEN": "127.0.0.1:",
            "EVIDESK_PUBLIC_URL": self.urls["gateway"],
            "EVIDESK_MLFLOW_UI_URL": self.urls["mlflow"],
        }
        (self._folder / ".env").write_text("".join(f"{name}={v}\n" for name, v in self.settings.items()))

    def up(self, *services):
        self("up", "--no-build", "--wait", *services)
        self._forward()

    def evidesk(self, *args):
        return self("exec", "-T", "gateway", "evidesk", *args)

    def await_health(self):
        """Until `evidesk doctor` finds no fault, and MLflow has every version."""
        doctor = ["exec", self.container("gateway"), "evidesk", "doctor"]

        def healthy():
            done = subprocess.run([self.engine.name, *doctor], capture_output=True, text=True)
            print(done.stdout)
            return done.returncode == 0 and " 0 versions to register" in done.stdout

        eventually(healthy, 300, every=3)

    def kill_and_start(self, service):
        container = self.container(service)
        self.engine("kill", container)
        self.engine("wait", container)
        self.engine("start", container)
        self._forward()
        eventually(lambda: container in self._containers("--filter=health=healthy"), 300, every=1)

    def container(self, service):
        return f"{self._project}-{service}-1"

    def keep_logs(self):
        for container in self._containers("--all"):
            (self._folder / f"{container}.log").write_text(self.engine.logs(container))

    def _containers(self, *flags):
        ours = f"--filter=label=com.docker.compose.project={self._project}"
        return self.engine("ps", ours, "--format={{.Names}}", *flags).split()

    def _forward(self):
        running = self._containers()
        for name, port in _PUBLISHED.items():
            if self.container(name) in running:
                self._endpoints[name][:] = [(self.engine.address(self.container(name)), port)]

    def _on_podman(self, cleanup):
        """Serves Docker's API on a socket of its own, and gives the Compose program that is to call it."""
        program = shutil.which("docker-compose") or pytest.skip("docker-compose is needed, beside Podman")
        socket = self._folder / "podman.sock"
        self._env["DOCKER_HOST"] = f"unix://{socket}"
        command = ["podman", "system", "service", "--time=0", self._env["DOCKER_HOST"]]
        with (self._folder / "podman.log").open("w") as log:
            service = subprocess.Popen(command, stderr=log)
        cleanup.callback(service.wait)
        cleanup.callback(service.terminate)
        eventually(socket.exists)
        done = threading.Event()
        cleanup.callback(done.set)
        threading.Thread(target=self._run_health_checks, args=(done,), daemon=True).start()
        return program

    def _run_health_checks(self, done):
        """Podman leaves them to systemd, which may not be there."""
        while not done.wait(2):
            for container in self._containers("--filter=health=starting"):
                self.engine.succeeds("healthcheck", "run", container)
