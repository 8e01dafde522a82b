"""The trial overlay without a cluster: each pod is a process with folders of its own."""

import os
import subprocess
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial

import httpx
import psycopg
import redis

from evidesk_cli.local.stack import HOST, free_ports
from tests.deploy.manifests import OVERLAYS, assignments, new_secrets, of_kind, pod_templates, render
from tests.deploy.pods import Pod, Service
from tests.support.needs import program
from tests.support.servers import Postgres, Redis
from tests.support.stack import eventually


@contextmanager
def running_trial(folder, replicas):
    with ExitStack() as cleanup:
        trial = Trial(folder, cleanup)
        migration = trial.start("migrate")
        trial.start("mlflow")
        migration.await_success()
        for name in of_kind(trial.objects, "PodDisruptionBudget"):
            for _ in range(replicas):
                trial.start(name)
        for name in of_kind(trial.objects, "Deployment"):
            for pod in trial.pods[name]:
                pod.await_probes()
        yield trial


def fresh_suggestions(api, document):
    def fresh():
        answer = api.get(f"/documents/{document}/suggestions")
        return answer.is_success and not answer.json()["stale"] and answer.json()

    return eventually(fresh)


class Trial:
    def __init__(self, folder, cleanup):
        self._folder, self._cleanup = folder, cleanup
        self.objects = render(OVERLAYS / "trial")
        self.templates = pod_templates(self.objects)
        self.config = {name: item["data"] for name, item in of_kind(self.objects, "ConfigMap").items()}
        self.secrets = {"evidesk": assignments(new_secrets())}
        self.pods = defaultdict(list)
        self.addresses = {}
        servers = {"postgres": self._postgres(), "redis": self._redis()}
        for name, service in of_kind(self.objects, "Service").items():
            [port] = service["spec"]["ports"]
            if name in servers:
                address = f"{HOST}:{servers[name].port}"
            else:
                endpoints = partial(self._endpoints, service["spec"]["selector"], port["targetPort"])
                address = cleanup.enter_context(Service(endpoints)).address
            self.addresses[f"{name}:{port['port']}"] = address
        self._free_ports = free_ports(64)

    def start(self, name, *more_args, index=0):
        """`index` is the pod's place in an indexed Job."""
        spec = self.templates[name]["spec"]
        folder = self._folder / f"{name}-{len(self.pods[name])}"
        volumes = {volume["name"]: self._volume(volume, folder) for volume in spec["volumes"]}

        def run(container, *args):
            mounts = {mount["mountPath"]: volumes[mount["name"]] for mount in container["volumeMounts"]}
            pod = Pod(container, self._env(container, index), mounts, self._free_ports, *args)
            self._cleanup.callback(pod.kill)
            return pod

        if not self.pods[name]:  # For later replicas they would only take time.
            for container in spec.get("initContainers", []):
                run(container).await_success()
        [container] = spec["containers"]
        self.pods[name].append(run(container, *more_args))
        return self.pods[name][-1]

    def claim(self, name):
        folder = self._folder / f"claim-{name}"
        folder.mkdir(exist_ok=True)
        return folder

    def new_admin(self, name):
        return self.pods["gateway"][0].exec("evidesk", "user", "add", name, "--admin")

    def client(self, token):
        """Every request has a new connection, and so goes to the next gateway."""
        return httpx.Client(
            base_url=f"http://{self.addresses['gateway:8000']}/api/v1",
            headers={"Authorization": f"Bearer {token}", "Connection": "close"},
            timeout=60,
        )

    def _endpoints(self, selector, port):
        names = [name for name, pod in self.templates.items() if selector == pod["metadata"]["labels"]]
        return [(HOST, pod.port(port)) for name in names for pod in self.pods[name] if pod.running]

    def _volume(self, volume, pod_folder):
        if claim := volume.get("persistentVolumeClaim"):
            return self.claim(claim["claimName"])
        folder = pod_folder / volume["name"]
        folder.mkdir(parents=True)
        if "configMap" in volume:
            for name, text in self.config[volume["configMap"]["name"]].items():
                (folder / name).write_text(text)
        return folder

    def _env(self, container, index=0):
        env = {}
        for source in container.get("envFrom", []):
            env |= self.config[source["configMapRef"]["name"]]
        for variable in container["env"]:
            match variable.get("valueFrom"):
                case None:
                    value = variable["value"]
                case {"secretKeyRef": {"name": name, "key": key}}:
                    value = self.secrets[name][key]
                case {"configMapKeyRef": {"name": name, "key": key}}:
                    value = self.config[name][key]
                case {"resourceFieldRef": {"resource": "limits.cpu"}}:
                    value = container["resources"]["limits"]["cpu"]
                case {"fieldRef": {"fieldPath": path}} if "job-completion-index" in path:
                    value = index
                case other:
                    raise NotImplementedError(other)
            env[variable["name"]] = str(value)
        for service, address in self.addresses.items():
            env = {name: value.replace(service, address) for name, value in env.items()}
        return env

    def _postgres(self):
        """As the postgres image would leave it: the overlay's SQL has run, and passwords count."""
        server = self._cleanup.enter_context(Postgres())
        with psycopg.connect(server.url(), autocommit=True) as connection:
            connection.execute("CREATE ROLE postgres LOGIN SUPERUSER")
        (server.folder / "data" / "pg_hba.conf").write_text(
            "host all postgres all trust\nhost all all all scram-sha-256\n"
        )
        script = "ALTER ROLE evidesk RENAME TO first_owner;\n{}\nSELECT pg_reload_conf();"
        subprocess.run(
            [
                program("psql"),
                "-XqvON_ERROR_STOP=1",
                "--output=/dev/null",
                f"postgresql://postgres@{HOST}:{server.port}",
            ],
            input=script.format(self.config["postgres"]["databases.sql"]).encode(),
            env=os.environ | self._env(self.templates["postgres"]["spec"]["containers"][0]),
            check=True,
        )
        return server

    def _redis(self):
        server = self._cleanup.enter_context(Redis())
        with redis.Redis.from_url(server.url()) as client:
            client.config_set("requirepass", self.secrets["evidesk"]["REDIS_PASSWORD"])
        return server
