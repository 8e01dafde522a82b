import socket
import subprocess
import sys

import httpx
import mlflow
import psutil
import pytest
import redis

from evidesk_cli.local.stack import free_ports
from evidesk_gateway.operations.health import answers
from tests.support.stack import EVIDESK, Stack, clean_env, eventually
from tests.support.system import CLAIM, REPORT

pytestmark = pytest.mark.slow

SUPERVISE_A_SLEEPER = """
from evidesk_cli.local.supervisor import Child, Supervisor
with Supervisor([Child("sleeper", ["sh", "-c", "sleep 600 & wait"])], 1) as supervisor:
    while supervisor.maintain():
        pass
"""


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))


@pytest.mark.long
def test_without_redis_it_learns_restarts_children_stops_cleanly_and_restores(tmp_path):
    (tmp_path / "my data %20 ü").mkdir()
    with (
        Stack(tmp_path / "my data %20 ü", redis=False, lease_seconds=2) as stack,
        stack.client(stack.admin_token) as api,
    ):
        assert "file transport" in stack.printed
        stack.child("train").kill()
        topic = api.post("/topics", json={"claim": CLAIM}).json()["id"]
        document = api.post(f"/topics/{topic}/documents", json={"sentences": REPORT}).json()["items"][0]["id"]
        eventually(lambda: api.post(f"/documents/{document}/finish").is_success)
        versions = f"/topics/{topic}/model/versions"
        [version] = eventually(
            lambda: [each for each in api.get(versions).json()["items"] if each["mlflow_uri"]]
        )

        assert "train ended" in stack.printed
        assert list(stack.data.glob("mlflow/artifacts/**/MLmodel"))
        family = psutil.Process(stack.process.pid).children(recursive=True)
        listening = [
            each for process in family for each in process.net_connections() if each.status == "LISTEN"
        ]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        assert stack.run("backup", tmp_path / "backup.zip").returncode == 0
    assert stack.process.returncode == 0
    eventually(lambda: all_ended(family), 10)

    moved = Stack(tmp_path, redis=False)
    moved.admin_token = stack.admin_token
    assert "1 topics" in moved.run("restore", tmp_path / "backup.zip").stdout
    with moved, moved.client(stack.admin_token) as api:
        assert api.get(f"/documents/{document}").json()["state"] == "finished"
        assert "user token admin" in moved.printed
        registry = mlflow.MlflowClient(moved.addresses["mlflow_url"], moved.addresses["mlflow_url"])
        [again] = eventually(registry.search_model_versions)
        assert f"models:/{again.name}/{again.version}" == version["mlflow_uri"]


def test_a_killed_supervisor_leaves_no_process():
    with subprocess.Popen([sys.executable, "-c", SUPERVISE_A_SLEEPER]) as supervisor:
        process = psutil.Process(supervisor.pid)
        eventually(lambda: "sleep" in [child.name() for child in process.children(recursive=True)])
        family = process.children(recursive=True)
        supervisor.kill()

    assert eventually(lambda: all_ended(family), 30)


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [*EVIDESK, "up", "--data", tmp_path, "--port", port]
        result = subprocess.run(command, env=clean_env(), capture_output=True, text=True)

    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        f"evidesk: Port {port} is taken. Choose another with --port, or `make run PORT=N`."
    ]


def test_each_local_server_is_on_loopback_and_asks_for_a_secret(stack):
    family = psutil.Process(stack.process.pid).children(recursive=True)
    listening = {
        each.laddr for process in family for each in process.net_connections() if each.status == "LISTEN"
    }
    urls = {name: httpx.URL(url) for name, url in stack.addresses.items() if name.endswith("_url")}
    assert listening == {("127.0.0.1", url.port) for url in urls.values()}

    def status(name, path):
        return httpx.get(f"http://127.0.0.1:{urls[name].port}{path}", trust_env=False).status_code

    secret, models = urls["mlflow_url"].path, "/api/2.0/mlflow/registered-models/search"
    for path in ("/", models, f"/ajax-{models[1:]}", f"{secret[:-1]}{models}", f"{secret}0{models}"):
        assert status("mlflow_url", path) == 401
    assert [status("mlflow_url", secret + path) for path in (models, "/", "")] == [200, 200, 307]
    assert not any(secret[1:] in word for process in family for word in process.cmdline())
    assert not any(secret[1:] in log.read_text() for log in stack.data.glob("logs/*"))
    assert status("predictor_url", "/members/1/documents/1/scores") == 401
    assert status("public_url", "/api/v1/metrics") == 401
    if "broker_url" in urls:
        with (
            pytest.raises(redis.AuthenticationError),
            redis.Redis("127.0.0.1", urls["broker_url"].port) as broker,
        ):
            broker.ping()

    for admin, link in ((True, stack.addresses["mlflow_url"]), (False, None)):
        with stack.client(stack.new_user(f"MLflow link {admin}", admin=admin)["token"]) as api:
            assert api.get("/status").json()["mlflow_url"] == link


def test_a_predictor_with_no_token_refuses_to_leave_loopback(tmp_path):
    command = [*EVIDESK, "serve", "predictor", "--host", "0.0.0.0"]
    result = subprocess.run(
        command, env=clean_env(data_dir=tmp_path), capture_output=True, text=True, timeout=60
    )

    assert result.returncode == 1
    assert "Set the same EVIDESK_PREDICTOR_TOKEN" in result.stderr


def test_a_predictor_on_loopback_makes_its_own_token(tmp_path):
    [port], env = free_ports(1), clean_env(data_dir=tmp_path)
    url, file = f"http://127.0.0.1:{port}", tmp_path / "predictor.token"
    subprocess.run([*EVIDESK, "migrate"], env=env, check=True)
    with subprocess.Popen([*EVIDESK, "serve", "predictor", "--port", str(port)], env=env) as predictor:
        try:
            eventually(lambda: answers(url, "/healthz"))
            scores = f"{url}/members/1/documents/1/scores"
            for token, status in (("None", 401), (file.read_text(), 404)):
                headers = {"Authorization": f"Bearer {token}"}
                assert httpx.get(scores, headers=headers, trust_env=False).status_code == status
        finally:
            predictor.terminate()
    assert file.stat().st_mode & 0o777 == 0o600
