"""The trial overlay's pods on `podman kube play`, with what Podman lacks of Kubernetes.

That is Services, probes, `preStop`, `fsGroup`, `$(VARIABLES)`, and the controllers that make pods.
"""

import base64
import copy
import json
import re
import socket
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import yaml

from deploy.containers.engine import Engine, unique_name
from evidesk_gateway.operations.health import answers
from tests.deploy.manifests import (
    OVERLAYS,
    assignments,
    by_name,
    name_of,
    new_secrets,
    of_kind,
    pod_templates,
    render,
)
from tests.deploy.pods import Service
from tests.support.stack import eventually

_PROBES = ("startupProbe", "readinessProbe", "livenessProbe")
_REFERENCES = ("secretKeyRef", "configMapKeyRef", "configMapRef", "configMap")


@dataclass
class Pod:
    engine: Engine
    name: str
    spec: dict
    address: str

    @property
    def container(self):
        return f"{self.name}-main"

    @property
    def log(self):
        return self.engine.logs(self.container)

    def exec(self, *command):
        return self.engine("exec", self.container, *command)

    def port(self, name):
        return by_name(self.spec["containers"][0]["ports"])[name]["containerPort"]

    def await_probes(self):
        [container] = self.spec["containers"]
        probes = [container[name] for name in _PROBES if name in container]
        assert probes, self.name
        try:
            eventually(lambda: all(map(self._passes, probes)), 400, every=1)
        except AssertionError as error:
            raise AssertionError(self.log) from error

    def await_success(self):
        assert self.engine("wait", self.container) == "0", self.log

    def stop(self):
        """As a kubelet does. Gives the exit status, which is 137 if the grace period ran out."""
        if hook := self.spec["containers"][0].get("lifecycle"):
            self.exec(*hook["preStop"]["exec"]["command"])
        self.engine("stop", f"--time={self.spec.get('terminationGracePeriodSeconds', 30)}", self.container)
        status = self.engine.inspect(self.container)["State"]["ExitCode"]
        self.engine("pod", "stop", self.name)
        return status

    def _passes(self, probe):
        match probe:
            case {"httpGet": {"path": path, "port": port}}:
                return answers(f"http://{self.address}:{self.port(port)}", path)
            case {"exec": {"command": command}}:
                return self.engine.succeeds("exec", self.container, *command)
            case {"tcpSocket": {"port": port}}:
                with suppress(OSError), socket.create_connection((self.address, self.port(port)), 2):
                    return True


class Cluster:
    def __init__(self, engine, images, folder, cleanup):
        self._engine, self._images, self._folder, self._cleanup = engine, images, folder, cleanup
        self._name = unique_name()
        self.objects = render(OVERLAYS / "trial")
        self.secrets = assignments(new_secrets())
        self.pods = defaultdict(list)
        self._volumes = set()
        engine("network", "create", "--internal", self._name)
        cleanup.callback(engine, "network", "rm", self._name)
        cleanup.callback(self._remove_volumes)
        self.urls = {name: self._port_forward(name) for name in ("gateway", "mlflow")}
        of_kind(self.objects, "ConfigMap")["evidesk"]["data"] |= {
            "EVIDESK_PUBLIC_URL": self.urls["gateway"],
            "EVIDESK_MLFLOW_UI_URL": self.urls["mlflow"],
        }

    def start(self, workload):
        """Returns once the init containers have run."""
        name, template = f"{unique_name()}-{workload}", pod_templates(self.objects)[workload]
        # This keeps an init container after it has run, so that its exit status can be read.
        metadata = {"name": name, "annotations": {"io.podman.annotations.init.container.type": "always"}}
        played = {"kind": "Pod", "metadata": metadata, "spec": self._playable(workload, name)}
        objects = [{"apiVersion": "v1"} | each for each in [*self._config_maps(name), played]]
        path = self._folder / f"{name}.yaml"
        path.write_text(yaml.safe_dump_all(objects))
        aliases = [
            f"alias={service}"
            for service, item in of_kind(self.objects, "Service").items()
            if item["spec"]["selector"] == template["metadata"]["labels"]
        ]
        self._cleanup.callback(self._remove_pod, name)
        self._create_secret(name)
        network = ":".join([self._name, *aliases])
        self._engine("kube", "play", f"--network={network}", path)
        for container in (f"{name}-{each['name']}" for each in template["spec"].get("initContainers", [])):
            assert self._engine("wait", container) == "0", self._engine.logs(container)
        address = self._engine.address(self._engine("pod", "inspect", "--format={{.InfraContainerID}}", name))
        self.pods[workload].append(Pod(self._engine, name, template["spec"], address))
        return self.pods[workload][-1]

    def _port_forward(self, name):
        """Each connection goes to the next replica."""
        [port] = of_kind(self.objects, "Service")[name]["spec"]["ports"]
        service = Service(lambda: [(pod.address, pod.port(port["targetPort"])) for pod in self.pods[name]])
        return f"http://{self._cleanup.enter_context(service).address}"

    def _config_maps(self, pod):
        """Podman has no namespaces, so each pod gets ConfigMaps and a Secret under names of its own."""
        for name, item in of_kind(self.objects, "ConfigMap").items():
            yield item | {"metadata": {"name": f"{pod}-{name}"}}

    def _create_secret(self, pod):
        """In this form, since Podman 4.3 can't set a variable from a Secret that it has played."""
        encoded = {key: base64.b64encode(value.encode()).decode() for key, value in self.secrets.items()}
        self._engine("secret", "create", f"{pod}-evidesk", "-", input=json.dumps(encoded))

    def _playable(self, workload, pod):
        spec = copy.deepcopy(pod_templates(self.objects)[workload]["spec"])
        spec["restartPolicy"] = "Never"  # Podman 4.3 would restart the init containers too, for ever.
        _prefix_references(spec, pod)
        for container in [*spec.get("initContainers", []), *spec["containers"]]:
            container["image"] = self._images[container["image"].partition(":")[0]]
            container["args"] = [self._expanded(arg, container) for arg in container["args"]]
            for field in (*_PROBES, "lifecycle", "ports"):
                container.pop(field, None)
        claims = of_kind(self.objects, "StatefulSet").get(workload, {}).get("spec", {})
        spec["volumes"] = spec.get("volumes", []) + [
            {"name": name_of(claim), "persistentVolumeClaim": {"claimName": f"{name_of(claim)}-{workload}"}}
            for claim in claims.get("volumeClaimTemplates", [])
        ]
        group = spec["securityContext"]["fsGroup"]
        for volume in spec["volumes"]:
            if claim := volume.get("persistentVolumeClaim"):
                claim["claimName"] = self._volume(f"{self._name}-{claim['claimName']}", group, "2775")
            elif volume.pop("emptyDir", None) is not None:
                made = self._volume(f"{pod}-{volume['name']}", group, "2777")
                volume["persistentVolumeClaim"] = {"claimName": made}
            else:
                self._volumes.add(volume["configMap"]["name"])
        return spec

    def _expanded(self, arg, container):
        def secret(found):
            return self.secrets[by_name(container["env"])[found[1]]["valueFrom"]["secretKeyRef"]["key"]]

        return re.sub(r"\$\((\w+)\)", secret, arg)

    def _volume(self, name, group, mode):
        """Podman would give a new volume to the container's user. A kubelet leaves it with root."""
        if name not in self._volumes:
            self._volumes.add(name)
            options = ["--rm", "--network=none", "--user=0", f"--volume={name}:/volume"]
            script = f"chown 0:{group} /volume && chmod {mode} /volume"
            self._engine("run", *options, self._images["evidesk"], "sh", "-c", script)
        return name

    def _remove_pod(self, name):
        (self._folder / f"{name}.log").write_text(self._engine.logs(f"{name}-main"))
        self._engine("pod", "rm", "--force", "--ignore", "--time=0", name)
        self._engine.succeeds("secret", "rm", f"{name}-evidesk")

    def _remove_volumes(self):
        self._engine.succeeds("volume", "rm", "--force", *self._volumes)


def _prefix_references(item, prefix):
    if isinstance(item, dict):
        for reference in item.keys() & _REFERENCES:
            item[reference]["name"] = f"{prefix}-{item[reference]['name']}"
        item = list(item.values())
    if isinstance(item, list):
        for each in item:
            _prefix_references(each, prefix)
