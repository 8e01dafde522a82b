"""The answer to a label, which can carry the suggestions that have learnt it."""

import logging
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from evidesk.errors import EvideskError
from evidesk.learning.predictor_schemas import RankingRequest
from evidesk.storage.database import OUTAGES
from evidesk.storage.tables import Document, Member, User
from evidesk_gateway.core.context import Context
from evidesk_gateway.reading.labels.schemas import Revision
from evidesk_gateway.reading.suggestions.document import suggestions_of
from evidesk_gateway.reading.suggestions.schemas import Sifting, Suggestions
from evidesk_gateway.reading.suggestions.sifting import sifting

_OR_NULL = "Null unless asked for, or if the predictor was down or slow."

Include = Annotated[
    Literal["suggestions", "sift"] | None,
    Query(description="What to answer with besides the revision, to save a request."),
]
SiftLimit = Annotated[int, Query(ge=1, le=50, description="For `include=sift`.")]

log = logging.getLogger(__name__)


class Labelled(Revision):
    suggestions: Suggestions | None = Field(
        default=None, description=f"The document's suggested sentences and repeats. {_OR_NULL}"
    )
    sift: Sifting | None = Field(default=None, description=f"The sentences to judge next. {_OR_NULL}")


def answer(
    gateway: Context,
    user: User,
    member: Member,
    document: Document,
    revision: int,
    include: Include,
    limit: int,
) -> Labelled:
    """Call it after the commit. Whatever goes wrong here, the label is stored and must be acknowledged."""
    labelled = Labelled(revision=revision)
    try:
        if include == "suggestions":
            scores = gateway.predictor.scores_now(member, document.id)
            labelled.suggestions = suggestions_of(gateway, member, document, scores, marked=True)
        elif include == "sift":
            ranking = gateway.predictor.ranking_now(member, RankingRequest(sentences=limit, sifting=True))
            labelled.sift = sifting(gateway, user, member, ranking)
    except (EvideskError, *OUTAGES):
        pass
    except Exception:
        log.exception("A label was stored, but its suggestions failed.")
    return labelled
