"""The last release's files, from Git."""

import io
import subprocess
import tarfile
from pathlib import Path

import pytest

RELEASE, _COMMIT = "0.2.0", "dd509a7"


def check_out_release(folder):
    archived = subprocess.run(["git", "archive", _COMMIT], cwd=Path(__file__).parents[2], capture_output=True)
    if archived.returncode:
        pytest.skip(f"a clone that has release {RELEASE} in its history is needed")
    with tarfile.open(fileobj=io.BytesIO(archived.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder
