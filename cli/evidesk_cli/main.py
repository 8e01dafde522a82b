import sys

import typer

from evidesk.errors import EvideskError

app = typer.Typer(
    help="Find the sentences that support or contradict a claim.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    try:
        app()
    except EvideskError as error:
        sys.exit(f"evidesk: {error}")
