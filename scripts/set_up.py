"""Makes `.venv` for `make run` and `make test`. It does nothing when that is up to date.

Any Python 3 has to get as far as the version check, so this uses only the standard library.
"""

import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path

VERSIONS = ("3.11", "3.12", "3.13", "3.14")
OLDEST_MACOS = 14
# networkx, which torch needs, refuses this one release.
USABLE = "import sys; sys.exit(sys.version_info[:3] == (3, 14, 1))"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PINS = ROOT / "requirements" / "constraints.txt"


def main() -> None:
    if sys.platform == "darwin":
        check_mac(platform.machine(), platform.mac_ver()[0])
    group = "dev" if "--dev" in sys.argv else "run"
    flavour = os.environ.get("CUDA", "")
    wanted = hashlib.sha256(
        bytes(ROOT) + PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    ).hexdigest()
    if not works([str(PYTHON), "-m", "pip", "--version"]):
        make_venv()
    if flavour == "1" and stamp("torch") == "cpu":
        pip("Removing the CPU build of torch", "uninstall", "--yes", "torch")
    elif wanted in (stamp(group), stamp("dev")) and stamp("torch"):
        return
    install_torch(cuda=flavour == "1")
    pip(
        "Installing Evidesk",
        "install",
        "-c",
        str(PINS),
        "-e",
        str(ROOT) + ("[dev]" if group == "dev" else ""),
    )
    (VENV / f"{group}.stamp").write_text(wanted)


def check_mac(machine: str, version: str) -> None:
    """Stops where pip would find no wheel of torch or ONNX Runtime."""
    if machine != "arm64":
        sys.exit(
            "Evidesk can't be installed on an Intel Mac: PyTorch and ONNX Runtime have no builds for it. "
            "Use Docker Compose (docs/deploy.md). On Apple silicon, this Python is an Intel build: "
            "name another with make PYTHON=PATH."
        )
    if int(version.split(".")[0]) < OLDEST_MACOS:
        sys.exit(
            f"Evidesk needs macOS {OLDEST_MACOS} or later, as PyTorch and ONNX Runtime do, and this is "
            f"{version}. Update macOS, or use Docker Compose (docs/deploy.md)."
        )


def make_venv() -> None:
    own = "{}.{}".format(*sys.version_info)
    others = (shutil.which(f"python{version}") for version in VERSIONS)
    candidates = [sys.executable if own in VERSIONS else None, *others]
    python = next((each for each in candidates if each and works([each, "-c", USABLE])), None)
    if python is None:
        sys.exit(
            f"Evidesk needs Python {VERSIONS[0]} to {VERSIONS[-1]}, but not 3.14.1, and this is "
            f"{platform.python_version()}. Try make PYTHON=PATH."
        )
    print(f"Making {VENV}", flush=True)
    if not works([python, "-m", "venv", "--clear", str(VENV)]):
        sys.exit("Python could not make a virtual environment. On Debian and Ubuntu, install python3-venv.")


def install_torch(cuda: bool) -> None:
    """On Linux the usual torch brings gigabytes of CUDA, which most laptops can't use."""
    if stamp("torch") == "cuda":
        return
    if not cuda and sys.platform == "linux":
        print("Installing the CPU build of torch", flush=True)
        command = [
            str(PYTHON),
            "-m",
            "pip",
            "install",
            "--no-deps",
            "--no-compile",
            "--retries=1",
            "-c",
            str(PINS),
            "torch",
        ]
        if subprocess.run([*command, "--index-url", CPU_TORCH_INDEX], stderr=subprocess.DEVNULL).returncode:
            print("PyTorch's CPU build could not be had, so the usual, larger one is used.", flush=True)
    (VENV / "torch.stamp").write_text("cuda" if cuda else "cpu")
    if cuda:
        pip("Installing torch with CUDA", "install", "-c", str(PINS), "torch")


def pip(doing: str, *arguments: str) -> None:
    """Progress goes to the terminal; the page of errors that pip may print goes to a file."""
    print(doing, flush=True)
    log = VENV / "pip-errors.log"
    # Compiling every module ahead takes minutes, and most are never imported.
    options = ["--no-compile"] if arguments[0] == "install" else []
    with log.open("w") as errors:
        status = subprocess.run([str(PYTHON), "-m", "pip", *arguments, *options], stderr=errors).returncode
    if status:
        (VENV / "torch.stamp").unlink(missing_ok=True)
        offline = any(sign in log.read_text() for sign in ("Retrying", "ConnectionError", "timed out"))
        cause = "a download failed, so check the network" if offline else "pip failed"
        sys.exit(f"{doing} stopped: {cause}. The details are in {log}.")


def stamp(name: str) -> str:
    path = VENV / f"{name}.stamp"
    return path.read_text() if path.exists() else ""


def works(command: "list[str]") -> bool:
    try:
        return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode == 0
    except OSError:
        return False


if __name__ == "__main__":
    # As an exception, so that a running pip is ended too.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit("Set-up was stopped. Run it again to go on."))
    main()
