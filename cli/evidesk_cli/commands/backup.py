import sys
from pathlib import Path
from typing import Annotated

import typer

from evidesk.errors import BadInputError, EvideskError, UnavailableError
from evidesk.settings import load_settings
from evidesk_cli.options import DataDir


def backup(file: Annotated[Path, typer.Argument(help="The ZIP to write.")], data: DataDir = None) -> None:
    """Save accounts, topics, documents, labels and models in one file. Evidesk may be running."""
    from sqlalchemy import select

    from evidesk.registry.downloads import base_folder
    from evidesk.storage.backup import write_backup
    from evidesk.storage.database import Database
    from evidesk.storage.migrate import schema_revision
    from evidesk.storage.tables import ServedBase

    settings = load_settings(data)
    database = Database(settings)
    with database.read() as session:
        if schema_revision(session.connection()) is None:
            raise BadInputError("There is no Evidesk data here. Check --data or EVIDESK_DATABASE_URL.")
        sources = session.execute(select(ServedBase.name, ServedBase.source)).all()
    bases, missing = {}, []
    for name, source in sources:
        try:
            bases[name] = base_folder(settings, source)
        except EvideskError as error:
            missing.append(f"The pre-trained {name} is left out. {error}")
    # The checkers' work is still saved, but never over a backup that may have the model.
    target = file.with_stem(f"{file.stem}-incomplete") if missing else file
    print(f"Saved {_counts(write_backup(database, target, bases))} in {target}.")
    if missing:
        raise UnavailableError(" ".join(missing))


def restore(
    file: Annotated[Path, typer.Argument(help="A ZIP that `backup` wrote.")],
    data: DataDir = None,
    replace_accounts: Annotated[
        bool, typer.Option("--replace-accounts", help="Delete the accounts that the database has.")
    ] = False,
) -> None:
    """Load a backup into an unused database, SQLite or PostgreSQL."""
    from sqlalchemy.orm import Session

    from evidesk.registry.restoring import owe_registrations, register_missing_bases, unpack_bases
    from evidesk.storage.backup import open_backup, restore_rows
    from evidesk.storage.database import Database
    from evidesk.storage.rebuilding import schema_change
    from evidesk_cli.local.run import locked

    settings = load_settings(data)
    database = Database(settings)
    with locked(settings), open_backup(file) as archive, schema_change(database) as connection:
        rows = restore_rows(connection, archive, replace_accounts=replace_accounts)
        with Session(connection) as session:
            owe_registrations(session)
            unpack_bases(settings, session, archive)
    print(f"Restored {_counts(rows)}.")
    if settings.mlflow_url:
        try:
            register_missing_bases(settings, database)
        except UnavailableError as error:
            print(f"{error} Register the pre-trained models with `evidesk pretrain` later.", file=sys.stderr)


def _counts(rows: dict[str, int]) -> str:
    tables = {"users": "accounts", "topics": "topics", "documents": "documents", "labels": "labels"}
    return ", ".join(f"{rows[table]:,} {noun}" for table, noun in tables.items())
