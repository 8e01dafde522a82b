"""A container as a local process, and a Service as a port that forwards to some of them."""

import itertools
import re
import socket
import socketserver
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from evidesk_cli.local.stack import HOST
from evidesk_gateway.operations.health import answers
from tests.deploy.manifests import by_name
from tests.support.servers import kill_tree
from tests.support.stack import clean_env, eventually


class Pod:
    """Only addresses and mount points differ from the manifest's. `mounts` maps each to a local folder."""

    def __init__(self, container, env, mounts, free_ports, *more_args):
        self.container, self._mounts, self.scratch = container, mounts, mounts["/tmp"]
        self.ports = {port["containerPort"]: free_ports.pop() for port in container.get("ports", [])}
        args = [re.sub(r"\$\((\w+)\)", lambda found: env[found[1]], arg) for arg in container["args"]]
        self._env = clean_env(data_dir=self.scratch / "evidesk") | {"TMPDIR": str(self.scratch)}
        self._env |= {name: self._local(value) for name, value in env.items()}
        self._log = self.scratch.parent / "log"
        with self._log.open("w") as log:
            self.process = self._launch([*map(self._local, args), *more_args], stdout=log, stderr=log)

    def _local(self, text):
        text = text.replace("0.0.0.0", HOST)
        text = re.sub(r"(?<=port=)\d+", lambda found: str(self.ports[int(found[0])]), text)
        return re.sub(
            rf"(?:^|(?<==))(?:{'|'.join(self._mounts)})(?=/|$)",
            lambda found: str(self._mounts[found[0]]),
            text,
        )

    def _launch(self, args, **options):
        program = Path(sys.executable).with_name(args[0])
        return subprocess.Popen([program, *args[1:]], env=self._env, cwd=self.scratch, **options)

    def exec(self, *args):
        process = self._launch(args, stdout=subprocess.PIPE, text=True)
        printed, _ = process.communicate()
        assert process.returncode == 0, printed
        return printed.strip()

    @property
    def log(self):
        return self._log.read_text()

    @property
    def running(self):
        return self.process.poll() is None

    def port(self, name):
        return self.ports[by_name(self.container["ports"])[name]["containerPort"]]

    def await_probes(self):
        def passes(probe):
            assert self.running, self.log
            return answers(f"http://{HOST}:{self.port(probe['port'])}", probe["path"])

        probes = [value["httpGet"] for name, value in self.container.items() if name.endswith("Probe")]
        eventually(lambda: all(map(passes, probes)), 280, every=0.5)

    def await_success(self):
        assert self.process.wait() == 0, self.log

    def kill(self):
        if self.running:
            kill_tree(self.process.pid)
        self.process.wait()


class Service(socketserver.ThreadingTCPServer):
    """Hands each new connection to the next of `endpoints()`, which gives hosts and ports."""

    daemon_threads = True

    def __init__(self, endpoints):
        super().__init__((HOST, 0), socketserver.BaseRequestHandler)
        self._endpoints, self._turn = endpoints, itertools.count()
        self.address = f"{HOST}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, caller, _address):
        if endpoints := self._endpoints():
            endpoint = endpoints[next(self._turn) % len(endpoints)]
            with suppress(OSError), socket.create_connection(endpoint, timeout=5) as callee:
                callee.settimeout(None)
                threading.Thread(target=_copy, args=(caller, callee), daemon=True).start()
                _copy(callee, caller)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
