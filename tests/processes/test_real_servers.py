"""What a newsroom's servers do that a laptop's don't: pooling, failing over, filling up, TLS and proxies."""

import datetime
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from sqlalchemy import event

from evidesk.settings import Settings
from evidesk_cli.local.stack import free_ports
from evidesk_gateway.operations.health import _broker_answers, answers
from tests.support.servers import PgBouncer, Redis
from tests.support.stack import EVIDESK, clean_env, eventually
from tests.support.system import System

pytestmark = pytest.mark.slow


def test_labelling_works_behind_pgbouncer_in_transaction_mode(postgres, tmp_path):
    with PgBouncer(postgres) as pooler:
        system = System(tmp_path, database_url=pooler.url(postgres.create_database()))
        checkers = [system.checker() for _ in range(3)]
        documents = [checker.add(checker.topic()) for checker in checkers]

        def label_often(checker, document):
            return [checker.label(document, 0, evidence=bool(turn % 2)) for turn in range(12)][-1]

        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(label_often, checkers, documents)) == [12] * 3


def test_a_read_only_primary_is_an_outage_that_ends_by_itself(postgres, tmp_path):
    url = postgres.create_database()
    system = System(tmp_path, database_url=url)
    checker = system.checker()
    document = checker.add(checker.topic())

    def set_read_only(value):
        with psycopg.connect(postgres.url(), autocommit=True) as admin:
            admin.execute(
                f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only = {value}"
            )

    set_read_only("on")
    system.database.close()
    refused = checker.put(f"/documents/{document}/labels/0", json={"evidence": True})
    assert (refused.status_code, "read-only" in refused.json()["detail"]) == (503, True)
    assert checker.read(f"/documents/{document}/labels")["items"] == []

    set_read_only("off")
    assert checker.label(document, 0) == 1


def test_a_full_disk_is_named_and_logged(tmp_path, caplog):
    system = System(tmp_path)
    checker = system.checker()
    topic = checker.topic()
    event.listen(
        system.database.engine,
        "checkout",
        lambda connection, *_: connection.execute("PRAGMA max_page_count=1"),
    )

    refused = checker.post(f"/topics/{topic}/documents", json={"text": "Many words. " * 50_000})

    assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (503, True)
    assert "disk is full" in caplog.text


def self_signed(folder, name):
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    path = folder / "redis.pem"
    path.write_bytes(
        certificate.public_bytes(pem) + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    return path


def test_rediss_checks_the_certificate_and_its_name(tmp_path):
    pem, [port], server = self_signed(tmp_path, "localhost"), free_ports(1), Redis()
    server.options = [
        "--tls-port",
        str(port),
        "--tls-cert-file",
        pem,
        "--tls-key-file",
        pem,
        "--tls-auth-clients",
        "no",
    ]

    def connects(host, query=""):
        return _broker_answers(Settings(broker_url=f"rediss://{host}:{port}/0{query}").broker_url)

    with server:
        assert connects("localhost", f"?ssl_ca_certs={pem}")
        assert not connects("localhost")
        assert not connects("127.0.0.1", f"?ssl_ca_certs={pem}")
        assert not connects("127.0.0.1", f"?ssl_ca_certs={pem}&ssl_cert_reqs=required")


def test_a_proxy_is_not_asked_for_this_machines_servers():
    program = (
        "import evidesk; from requests.utils import get_environ_proxies as proxies;"
        "print(*(bool(proxies(f'http://{host}')) for host in ('127.0.0.1', 'own.example', 'other.example')))"
    )
    env = clean_env() | {"http_proxy": "http://127.0.0.1:9", "no_proxy": "own.example"}

    assert subprocess.check_output([sys.executable, "-c", program], env=env, text=True).split() == [
        "False",
        "False",
        "True",
    ]


def test_several_gateway_processes_share_a_port_and_stop_despite_open_streams(tmp_path):
    token, [port] = System(tmp_path).checker().token, free_ports(1)
    url = f"http://127.0.0.1:{port}"
    command = [
        "sh",
        "-c",
        'ulimit -S -n 256; exec "$@"',
        "-",
        *EVIDESK,
        "serve",
        "gateway",
        "--port",
        str(port),
        "--processes",
        "2",
    ]

    def listeners():
        return [each for each in psutil.Process(server.pid).children() if each.net_connections("tcp4")]

    with subprocess.Popen(command, env=clean_env(data_dir=tmp_path)) as server:
        try:
            eventually(lambda: len(listeners()) == 2 and answers(url, "/readyz"))
            assert all(each.rlimit(psutil.RLIMIT_NOFILE)[0] > 256 for each in listeners())
            with httpx.stream(
                "GET", f"{url}/api/v1/events", headers={"Authorization": f"Bearer {token}"}, timeout=60
            ) as stream:
                lines = stream.iter_lines()
                next(lines)
                server.terminate()
                # A stream that is cut off by the grace period's end raises an error instead.
                assert "event: ready" in list(lines)
        finally:
            server.terminate()


MLFLOW_CALLS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from mlflow import MlflowClient

client = MlflowClient(sys.argv[1])
with ThreadPoolExecutor(3) as pool:
    list(pool.map(lambda _: client.set_terminated(client.create_run("0").info.run_id), range(30)))
"""


def test_mlflow_works_behind_pgbouncer_as_the_manifests_start_it(postgres, tmp_path):
    site = Path(__file__).parents[2] / "deploy/k8s/base"
    with PgBouncer(postgres) as pooler:
        command = [sys.executable, "-B", "-c", MLFLOW_CALLS, pooler.url(postgres.create_database())]
        env = clean_env() | {"PYTHONPATH": str(site), "MLFLOW_DISABLE_TELEMETRY": "true"}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr[-2000:]
