import threading

from cachetools import TTLCache, cached
from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import Field

from evidesk_gateway.core.callers import Admin, SignedIn
from evidesk_gateway.core.context import Context, Gateway
from evidesk_gateway.core.schemas import View
from evidesk_gateway.operations.backlog import Backlog, read_backlog
from evidesk_gateway.operations.health import Part, check_parts

router = APIRouter(tags=["operations"])


class Status(View):
    parts: list[Part]
    mlflow_url: str | None = Field(description="The MLflow UI. Admins only.")
    backlog: Backlog | None = Field(description="Admins only.")


@router.get("/status")
def get_status(gateway: Gateway, user: SignedIn) -> Status:
    """What is down, and what that means for a checker."""
    if not user.admin:
        return Status(parts=_parts(gateway), mlflow_url=None, backlog=None)
    mlflow_url = gateway.settings.mlflow_ui_url or gateway.settings.mlflow_url
    return Status(parts=_parts(gateway), mlflow_url=mlflow_url, backlog=read_backlog(gateway.database))


@router.get("/metrics", response_class=Response)
def get_metrics(_: Admin) -> Response:
    """This gateway's Prometheus metrics, for admins."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


# Every open page asks, and the checks take seconds when something is down.
@cached(TTLCache(maxsize=8, ttl=3), condition=threading.Condition())
def _parts(gateway: Context) -> list[Part]:
    return check_parts(gateway.settings, gateway.database)
