from importlib.metadata import version

from fastapi import FastAPI

from evidesk.jobs.broker import connect
from evidesk.settings import Settings
from evidesk.web import service_app
from evidesk_gateway.core.context import Context
from evidesk_gateway.core.feed import Feed
from evidesk_gateway.core.guards import Guards
from evidesk_gateway.core.predictor import Predictor
from evidesk_gateway.desk.routes import add_desk
from evidesk_gateway.operations import events
from evidesk_gateway.operations import routes as operations
from evidesk_gateway.operations.reference import PROBLEMS, add_reference
from evidesk_gateway.people.accounts import routes as accounts
from evidesk_gateway.people.logins import routes as logins
from evidesk_gateway.people.members import routes as members
from evidesk_gateway.reading.labels import routes as labels
from evidesk_gateway.reading.models import routes as models
from evidesk_gateway.reading.suggestions import routes as suggestions
from evidesk_gateway.record.citations import routes as citations
from evidesk_gateway.record.editions import routes as editions
from evidesk_gateway.record.evidence import routes as evidence
from evidesk_gateway.record.history import routes as history
from evidesk_gateway.record.reviews import routes as reviews
from evidesk_gateway.sources.cuttings import routes as cuttings
from evidesk_gateway.sources.documents import routes as documents
from evidesk_gateway.stories import routes as stories
from evidesk_gateway.stories.drafts import routes as drafts
from evidesk_gateway.stories.findings import routes as findings
from evidesk_gateway.topics import routes as topics
from evidesk_gateway.topics.search import routes as search

# Far fewer than the gateway has threads.
_REQUESTS_EACH = 8

# Requests are matched in this order, so the busiest come first.
_ROUTERS = (
    labels.router,
    suggestions.router,
    models.router,
    documents.router,
    topics.router,
    evidence.router,
    stories.router,
    drafts.router,
    findings.router,
    search.router,
    citations.router,
    cuttings.router,
    history.router,
    reviews.router,
    editions.router,
    events.router,
    members.router,
    logins.router,
    accounts.router,
    operations.router,
)


def create_app(settings: Settings) -> FastAPI:
    database = connect(settings)
    app = service_app(
        settings,
        database,
        most_each=_REQUESTS_EACH,
        title="Evidesk",
        version=version("evidesk"),
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.context = Context(settings, database, Predictor(settings), Feed(database))
    app.add_middleware(Guards)
    for router in _ROUTERS:
        app.include_router(router, prefix="/api/v1", responses=PROBLEMS)
    add_reference(app)
    add_desk(app)
    return app
