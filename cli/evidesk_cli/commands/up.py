from typing import Annotated

import typer

from evidesk_cli.options import DataDir


def up(
    data: DataDir = None,
    port: Annotated[
        int, typer.Option(min=1, max=65535, help="The gateway's port. The others are free ones.")
    ] = 8000,
) -> None:
    """Run everything on this machine."""
    from evidesk_cli.local.run import run_locally

    run_locally(data, port)
