"""Python runs this in each of MLflow's processes, which have no setting for it.

Behind PgBouncer in transaction mode, a prepared statement may be missing from the next connection.
"""

from typing import Any

from sqlalchemy import Engine, event


@event.listens_for(Engine, "connect", insert=True)
def prepare_nothing(connection: Any, _record: Any) -> None:
    if hasattr(connection, "prepare_threshold"):  # The logins are in SQLite.
        connection.prepare_threshold = None
