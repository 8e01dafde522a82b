"""Runs the quick tests with the lowest versions that `pyproject.toml` allows and that fit together."""

import re
import subprocess
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main(folder: Path) -> None:
    def run(*arguments: str) -> None:
        subprocess.run([folder / "bin" / "python", "-m", *arguments], cwd=ROOT, check=True)

    venv.create(folder, with_pip=True)
    pins = folder / "lowest.txt"
    run("pip", "install", "uv")
    run("uv", "pip", "compile", "-q", "--resolution=lowest-direct", "pyproject.toml", "-o", str(pins))
    # Only our own dependencies are held down, so that the test tools can have what they need.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    own = {re.split(r"[\[=>;]", each)[0].replace(".", "-") for each in project["dependencies"]}
    pins.write_text("\n".join(line for line in pins.read_text().splitlines() if line.split("==")[0] in own))
    run("pip", "install", "--no-compile", "-c", str(pins), "-e", ".[dev]")
    run("pytest", "--quick", "--numprocesses=2", "--dist=loadgroup")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
