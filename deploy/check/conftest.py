"""`make check-deploy`: the manifests and the Compose file, against the real programs that read them."""

import shutil
import subprocess

import pytest

from deploy.check.tools import PACKAGES, TOOLS, api_server


def pytest_configure():
    installed = TOOLS / "installed"
    if installed.exists() and installed.read_text().split() == PACKAGES:
        return
    if not shutil.which("micromamba"):
        raise pytest.UsageError(
            "micromamba is needed, to install the Kubernetes and Compose tools from conda-forge."
        )
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", TOOLS, "--override-channels"]
    if subprocess.run([*command, "--channel", "conda-forge", *PACKAGES]).returncode:
        raise pytest.UsageError(f"micromamba could not install {', '.join(PACKAGES)}.")
    installed.write_text(" ".join(PACKAGES))


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("kubernetes")) as running:
        yield running
