"""What routes are given."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from evidesk.settings import Settings
from evidesk.storage.database import Database
from evidesk_gateway.core.feed import Feed
from evidesk_gateway.core.predictor import Predictor


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Database
    predictor: Predictor
    feed: Feed


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Gateway = Annotated[Context, Depends(_context)]
