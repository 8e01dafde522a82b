import json
import os
import re

import pytest
import yaml

from deploy.check.custom_kinds import PLURALS, schema_complaints
from deploy.check.references import broken_references
from deploy.check.tools import Refused, job_controllers, kustomize
from tests.deploy.manifests import OVERLAYS, by_name, new_secrets, of_kind, pod_templates, render
from tests.releases.checkout import check_out_release
from tests.support.stack import eventually

_NAMESPACE = OVERLAYS.parent / "base" / "namespace.yaml"
_KINDS = ",".join([*PLURALS, "deploy,sts,job,cronjob,svc,netpol,pdb,hpa,cm,secret,pvc"])


def install(kubectl, overlay, overlays=OVERLAYS):
    """Follows docs/deploy.md in an emptied namespace, and gives what the server then holds."""
    kubectl("apply", "-f", _NAMESPACE)
    # A claim stays until a controller releases it, and there is none.
    kubectl("delete", _KINDS.removesuffix(",pvc"), "--all", "--wait=false")
    example = (OVERLAYS / "managed" / "secrets.example").read_text()
    secrets = {"evidesk": new_secrets() if overlay == "trial" else example, "simulate": "EVIDESK_TOKEN="}
    if overlay != "trial":
        secrets["evidesk-tls"] = "tls.crt=\ntls.key="
    for name, lines in secrets.items():
        kubectl("create", "secret", "generic", name, "--from-env-file=/dev/stdin", stdin=lines)
    kubectl("apply", "--server-side", "-k", overlays / overlay)
    return json.loads(kubectl("get", _KINDS, "-o", "json"))["items"]


@pytest.mark.parametrize("overlay", sorted(folder.name for folder in OVERLAYS.iterdir()))
def test_an_overlay_applies_and_refers_only_to_what_exists(kubectl, overlay):
    objects = install(kubectl, overlay)

    assert list(broken_references(objects)) == []
    assert schema_complaints(yaml.safe_load_all(kustomize(overlay))) == []
    assert not of_kind(list(yaml.safe_load_all(kustomize(overlay))), "Secret")
    for name, template in of_kind(objects, "CronJob").items():
        assert template["spec"]["suspend"]
        kubectl("create", "job", f"{name}-1", f"--from=cronjob/{name}")


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("runAsNonRoot: true", "runAsNonRoot: false", "would violate PodSecurity"),
        ("livenessProbe:", "livelinessProbe:", "livelinessProbe"),
        ("maxReplicas: 6", "maxReplicas: 0", "maxReplicas"),
    ],
)
def test_the_server_refuses_a_faulty_manifest(kubectl, right, wrong, complaint):
    install(kubectl, "managed")
    faulty = kustomize("managed").replace(right, wrong)
    with pytest.raises(Refused, match=complaint):
        kubectl("apply", "--server-side", "--dry-run=server", "-f", "-", stdin=faulty)


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("minReplicaCount:", "minReplicas:", "unknown field spec.minReplicas"),
        ("maxReplicaCount: 6", "maxReplicaCount: many", "maxReplicaCount"),
        ("request: 0s", "request: never", "timeouts/request"),
        ("sectionName:", "section:", "unknown field spec.parentRefs.0.section"),
    ],
)
def test_the_schemas_refuse_a_faulty_scaler_or_route(right, wrong, complaint):
    faulty = yaml.safe_load_all(kustomize("managed").replace(right, wrong))
    assert complaint in "\n".join(schema_complaints(faulty))


def test_the_last_releases_objects_take_the_upgrade(kubectl, tmp_path):
    install(kubectl, "trial", check_out_release(tmp_path) / "deploy" / "k8s" / "overlays")
    upgrade = ["apply", "--server-side", "-k", OVERLAYS / "trial"]
    kubectl("delete", "job", "migrate")
    with pytest.raises(Refused, match='Service "predictor" is invalid'):
        kubectl(*upgrade)

    kubectl("delete", "service", "predictor")

    assert "service/predictor serverside-applied" in kubectl(*upgrade)


def test_on_gke_routes_have_no_timeouts_and_googles_addresses_get_in(kubectl, tmp_path):
    managed, gke = (os.path.relpath(OVERLAYS / name, tmp_path) for name in ("managed", "../components/gke"))
    overlay = {"namespace": "evidesk", "resources": [managed], "components": [gke]}
    (tmp_path / "kustomization.yaml").write_text(json.dumps(overlay))
    objects = install(kubectl, tmp_path)

    assert list(broken_references(objects)) == []
    assert "timeouts" not in json.dumps([route["spec"] for route in of_kind(objects, "HTTPRoute").values()])
    [rule] = of_kind(objects, "NetworkPolicy")["load-balancer"]["spec"]["ingress"]
    assert {"ipBlock": {"cidr": "35.191.0.0/16"}} in rule["from"]


def test_a_migration_whose_pod_never_starts_makes_way_for_the_next(kubectl, cluster):
    """No pod starts here, as none does with a wrong image."""
    kubectl("apply", "-f", _NAMESPACE)
    kubectl("delete", "job", "--all")
    job = of_kind(list(yaml.safe_load_all(kustomize("managed"))), "Job")["migrate"]
    assert job["spec"]["activeDeadlineSeconds"]
    right = json.dumps(job | {"spec": job["spec"] | {"activeDeadlineSeconds": 1}})
    kubectl("apply", "--server-side", "-f", "-", stdin=right.replace("example.org/", "example.org/wrong-"))
    with pytest.raises(Refused, match="immutable"):
        kubectl("apply", "--server-side", "-f", "-", stdin=right)

    with job_controllers(cluster):
        eventually(lambda: not kubectl("get", "job", "migrate", "--ignore-not-found"), 180, every=1)
    kubectl("apply", "--server-side", "-f", "-", stdin=right)


@pytest.fixture(scope="module")
def managed(kubectl):
    return json.dumps(install(kubectl, "managed"), sort_keys=True)


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ('"key": "MLFLOW_PASSWORD"', '"key": "PASSWORD"', "no key PASSWORD in Secret"),
        ('"key": "PRETRAINING_GLOVE"', '"key": "GLOVE"', "no key GLOVE in ConfigMap"),
        ('"configMapRef": {"name": "', '"configMapRef": {"name": "lost-', "no ConfigMap lost-"),
        ('"claimName": "work"', '"claimName": "lost"', "no PersistentVolumeClaim lost"),
        ('[{"name": "evidesk-tls"', '[{"name": "lost"', "no Secret lost"),
        ("EVIDESK_PREDICTOR_URL", "EVIDESK_PREDICTOR", "no setting EVIDESK_PREDICTOR"),
        ("$(SHARD)", "$(PART)", "no variable PART"),
        ("--metrics-port", "--metric-port", "bad arguments"),
        ('"evidesk", "migrate"', '"evidesk", "upgrade"', "no command upgrade"),
        ("http://predictor:8001", "http://predictor:8002", "no Service at predictor:8002"),
        ('"/readyz", "port": "http"', '"/readyz", "port": "web"', "no port web"),
        ('"targetPort": "http"', '"targetPort": "web"', "no pod with the port web"),
        ('"ingest", "pretrain"]', '"ingest", "lost"]', "NetworkPolicy internet: no pod lost"),
        ('"matchLabels": {"app": "train"}', '"matchLabels": {"app": "lost"}', "Budget train: no pod lost"),
        ('"Deployment", "name": "gateway"', '"Deployment", "name": "lost"', "no Deployment lost"),
        ('Ref": {"name": "train"', 'Ref": {"name": "lost"', "no Deployment lost"),
        ('Ref": {"name": "database"', 'Ref": {"name": "lost"', "no TriggerAuthentication lost"),
        ('"key": "KEDA_DATABASE_URL"', '"key": "URL"', "no key URL"),
        ('"name": "gateway", "port"', '"name": "lost", "port"', "no Service lost"),
        ('"sectionName": "https"', '"sectionName": "lost"', "no listener lost"),
        ('"hostnames": ["mlflow.', '"hostnames": ["lost.', "no setting names lost."),
    ],
)
def test_a_broken_reference_is_found(managed, right, wrong, complaint):
    assert complaint in "\n".join(broken_references(json.loads(managed.replace(right, wrong))))


def test_the_gpu_goes_to_prediction_encoding_and_pretraining_with_the_cuda_image():
    templates = pod_templates(list(yaml.safe_load_all(kustomize("gpu"))))
    for name, template in templates.items():
        [container] = template["spec"]["containers"]
        has_gpu = "nvidia.com/gpu" in container["resources"]["limits"]
        demands_it = {"name": "EVIDESK_DEVICE", "value": "cuda"} in container["env"]
        wanted = name in ("predictor", "encode-slow", "pretrain-bilstm", "pretrain-bert")
        assert has_gpu == demands_it == container["image"].endswith("-cuda") == wanted


def test_the_loop_test_reads_the_trial_overlay_as_kustomize_does():
    def comparable(node):
        if isinstance(node, list) and all(isinstance(item, dict) and "name" in item for item in node):
            node = by_name(node)
        if isinstance(node, dict):
            return {key: comparable(value) for key, value in node.items() if key != "image"}
        return node

    without_hashes = re.sub(r"(name: (?:evidesk|jobs|mlflow|postgres))-\w{10}\b", r"\1", kustomize("trial"))
    real = pod_templates(list(yaml.safe_load_all(without_hashes)))
    assert comparable(pod_templates(render(OVERLAYS / "trial"))) == comparable(real)
