"""Loads MLflow's stores before its server takes a request, and makes it give way to checkers' requests.

The server imports them on first use, and each import configures every SQLAlchemy mapper. If another
request is halfway through importing its login tables just then, it answers 500 until it is restarted.
`mlflow server` has no start-up hook, so this module stands in as uvicorn's `--http` protocol.
"""

import mlflow.store.model_registry.sqlalchemy_store
import mlflow.store.tracking.sqlalchemy_store  # noqa: F401
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from evidesk_cli.services import give_way

give_way("mlflow")
Protocol = AutoHTTPProtocol
