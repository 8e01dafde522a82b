"""The trial overlay's workloads as pods, with two gateways and two predictors."""

from contextlib import ExitStack

import pytest

from deploy.containers import checking
from deploy.containers.cluster import Cluster
from tests.deploy.manifests import of_kind

DOUBLED = ["gateway", "predictor"]


@pytest.fixture(scope="module")
def cluster(engine, images, tmp_path_factory):
    if engine.name != "podman":
        pytest.skip("podman is needed, since Docker runs no pods")
    with ExitStack() as cleanup:
        cluster = Cluster(engine, images, tmp_path_factory.mktemp("pods"), cleanup)
        for server in [cluster.start(name) for name in of_kind(cluster.objects, "StatefulSet")]:
            server.await_probes()
        cluster.start("migrate").await_success()
        for pod in [cluster.start(name) for name in [*of_kind(cluster.objects, "Deployment"), *DOUBLED]]:
            pod.await_probes()
        yield cluster


@pytest.fixture(scope="module")
def api(cluster):
    token = cluster.pods["gateway"][0].exec("evidesk", "user", "add", "first", "--admin")
    with checking.api_client(cluster.urls["gateway"], token) as client:
        yield client


def test_every_pod_is_confined_as_its_manifest_says(cluster):
    for name in of_kind(cluster.objects, "Deployment", "StatefulSet"):
        pod = cluster.pods[name][0]
        status, mounts = pod.exec("cat", "/proc/1/status"), pod.exec("cat", "/proc/mounts").splitlines()
        [root] = [line.split() for line in mounts if line.split()[1] == "/"]

        assert f"Uid:\t{pod.spec['securityContext']['runAsUser']}\t" in status, name
        assert "CapBnd:\t0000000000000000" in status and "NoNewPrivs:\t1" in status, name
        assert "ro" in root[3].split(","), name


def test_a_link_from_one_gateway_signs_in_through_both(cluster, api, browser):
    checking.sign_in(browser, cluster.pods["gateway"][1].exec("evidesk", "user", "link", "first"))


def test_a_wrong_figure_in_a_draft_is_found(api):
    assert checking.check_a_draft(api) == ["differs", "agrees"]


def test_labels_become_a_version_in_mlflow(cluster, api):
    checking.teach(api)

    assert len(checking.mlflow_versions(cluster.urls["mlflow"], cluster.secrets["MLFLOW_PASSWORD"])) == 1
    assert [part["name"] for part in checking.get(api, "/status")["parts"] if not part["up"]] == []


def test_work_goes_on_after_a_replica_stops_and_the_servers_are_replaced(cluster, api):
    for name in [*DOUBLED, "train", "mlflow", "postgres", "redis"]:
        pod = cluster.pods[name].pop(0)
        assert pod.stop() in (0, 143), pod.log
        if name not in DOUBLED:
            cluster.start(name).await_probes()

    checking.teach(api)

    assert len(checking.mlflow_versions(cluster.urls["mlflow"], cluster.secrets["MLFLOW_PASSWORD"])) == 2
