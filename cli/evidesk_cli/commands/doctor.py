import typer

from evidesk.settings import load_settings
from evidesk_cli.options import DataDir


def doctor(data: DataDir = None) -> None:
    """Check every part of an installation, and say how to mend what is wrong."""
    from evidesk_cli.diagnosis import diagnose

    failed = False
    for finding in diagnose(load_settings(data)):
        print(f"{finding.level:<5} {finding.part:<10} {finding.text}", flush=True)
        failed |= finding.level == "FAIL"
    raise typer.Exit(1 if failed else 0)
