"""For the commands that work through a gateway's public API."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from evidesk.client import Client

Url = Annotated[
    str | None,
    typer.Option("--url", metavar="URL", help="The gateway.", show_default="EVIDESK_URL, or port 8000 here"),
]


def connect(url: str | None) -> "Client":
    """A wrong address or token is reported at once. After that, an outage is waited out."""
    from evidesk.client import Client, UnreachableError

    try:
        with Client(url, timeout=15, retry_for=2) as impatient:
            impatient.me()
    except UnreachableError as error:
        raise UnreachableError(f"{error} Is Evidesk running there? --url or EVIDESK_URL names it.") from error
    return Client(url)
