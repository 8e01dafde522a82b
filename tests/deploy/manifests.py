"""The little of Kustomize that the trial overlay uses. `make check-deploy` compares it with the real one."""

import copy
import re
import subprocess
from pathlib import Path

import yaml

DEPLOY = Path(__file__).parents[2] / "deploy"
OVERLAYS = DEPLOY / "k8s" / "overlays"


def render(folder):
    kustomization = yaml.safe_load((folder / "kustomization.yaml").read_text())
    objects = []
    for path in (folder / name for name in kustomization["resources"]):
        objects += render(path) if path.is_dir() else yaml.safe_load_all(path.read_text())
    for generator in kustomization["configMapGenerator"]:
        data = assignments("\n".join(generator.get("literals", [])))
        data |= {name: (folder / name).read_text() for name in generator.get("files", [])}
        objects.append({"kind": "ConfigMap", "metadata": {"name": generator["name"]}, "data": data})
    for patch in kustomization["patches"]:
        spec, target = yaml.safe_load((folder / patch["path"]).read_text())["spec"], patch["target"]
        for item in objects:
            if re.fullmatch(target["kind"], item["kind"]) and re.fullmatch(
                target.get("name", ".*"), name_of(item)
            ):
                item["spec"] = _merged(item["spec"], spec)
    return objects


def _merged(own, patch):
    if isinstance(own, dict):
        return own | {key: _merged(own.get(key), value) for key, value in patch.items()}
    if isinstance(own, list) and all("name" in item for item in own):
        return list(_merged(by_name(own), by_name(patch)).values())
    return copy.deepcopy(patch)


def by_name(items):
    return {item["name"]: item for item in items}


def name_of(item):
    return item["metadata"]["name"]


def of_kind(objects, *kinds):
    return {name_of(item): item for item in objects if item["kind"] in kinds}


def pod_templates(objects):
    workloads = of_kind(objects, "Deployment", "StatefulSet", "Job", "CronJob")
    return {
        name: item["spec"].get("jobTemplate", item)["spec"]["template"] for name, item in workloads.items()
    }


def assignments(text):
    return dict(line.split("=", 1) for line in text.splitlines() if line and not line.startswith("#"))


def new_secrets():
    return subprocess.run([DEPLOY / "new-secrets.sh"], capture_output=True, text=True, check=True).stdout
