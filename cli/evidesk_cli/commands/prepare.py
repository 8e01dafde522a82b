"""The two steps that `evidesk up` does for itself, and that a deployment does ahead of its services."""

from typing import Annotated

import typer

from evidesk.settings import load_settings
from evidesk_cli.options import DataDir


def migrate(
    data: DataDir = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a migration is due.")
    ] = False,
) -> None:
    """Bring the database to this release's schema."""
    from evidesk.errors import ConflictError
    from evidesk.storage import migrate as schema
    from evidesk.storage.database import Database

    database = Database(load_settings(data))
    if not check:
        schema.migrate(database)
    elif schema.needs_migration(database):
        raise ConflictError("The database needs `evidesk migrate`.")
    print("The database is up to date.")


def download(
    everything: Annotated[
        bool, typer.Option("--all", help="Also those for other languages: 1 GB more.")
    ] = False,
) -> None:
    """Fetch the files of the default model and of findings ahead of time."""
    from evidesk import encoder
    from evidesk.models import reader

    settings = load_settings()
    encoder.download(settings, all_languages=everything)
    encoder.checkpoint(reader.ENGLISH)
