"""From the last release's Compose file, code and data to these, by the steps in docs/deploy.md."""

import io
import json
import sys
import tarfile
import zipfile

import httpx
import pytest

from deploy.containers import checking
from deploy.containers.compose import compose_project
from deploy.containers.engine import IMAGE, ROOT, run
from tests.releases.answers import assert_holds
from tests.releases.checkout import RELEASE, check_out_release
from tests.releases.record import HERE, LOGIN
from tests.support.stack import eventually

RELEASED_IMAGE = f"{IMAGE}-{RELEASE}"
# The release's code on today's libraries, which saves building the large layers twice.
_DOCKERFILE = f"""FROM {IMAGE}
USER 0
COPY *.whl /opt/released/
RUN pip install --no-deps --force-reinstall /opt/released/*.whl
USER 10001:10001
"""
_PAGE = {"X-Requested-With": "test", "Connection": "close"}
_BACK_UP = "evidesk backup /tmp/b.zip >&2 && cat /tmp/b.zip"
_RESTORE = "cat > /tmp/b.zip && evidesk restore /tmp/b.zip"


@pytest.fixture
def released(engine, images, tmp_path):
    """The release's checkout, after building its image."""
    checkout, context = check_out_release(tmp_path / "released"), tmp_path / "image"
    run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={context}", cwd=checkout)
    (context / "Dockerfile").write_text(_DOCKERFILE)
    engine("build", "--network=none", f"--tag={RELEASED_IMAGE}", context)
    return checkout


def test_the_last_releases_work_and_logins_outlast_the_upgrade(engine, images, released, tmp_path_factory):
    with tarfile.open(HERE / f"{RELEASE}.tar.xz") as archive:
        backup = archive.extractfile("./backup.zip").read()
        paths = list(json.load(archive.extractfile("./answers.json")))
    stored = [path for path in paths if not path.endswith(("/model", "/suggestions"))]
    folder = tmp_path_factory.mktemp("upgrade")
    with (
        compose_project(engine, images | {"evidesk": RELEASED_IMAGE}, folder, released) as compose,
        httpx.Client(base_url=f"{compose.urls['gateway']}/api/v1", headers=_PAGE) as api,
    ):

        def versions():
            return set(checking.mlflow_versions(compose.urls["mlflow"], compose.settings["MLFLOW_PASSWORD"]))

        compose.up("mlflow", "gateway", "registry")
        compose("exec", "-T", "registry", "sh", "-c", _RESTORE, input=backup, text=False)
        api.post("/login", json=LOGIN).raise_for_status()
        eventually(lambda: any(revision for _, revision in versions()), checking.PATIENCE, every=2)
        before, registered = {path: checking.get(api, path) for path in stored}, versions()

        compose("stop", "gateway")
        saved = compose("exec", "-T", "registry", "sh", "-c", _BACK_UP, text=False)
        compose("down")
        compose.check_out(ROOT, images)
        compose.up()

        assert zipfile.ZipFile(io.BytesIO(saved)).testzip() is None
        for path in paths:
            if path.endswith("/suggestions"):
                checking.await_suggestions(api, path.removesuffix("/suggestions"))
        for path, answer in before.items():
            assert_holds(checking.get(api, path), answer, path)
        assert versions() >= registered
        compose.await_health()
