from typing import Annotated

from fastapi import APIRouter, Query

from evidesk.errors import BadInputError
from evidesk.storage.tables import Sentence
from evidesk_gateway.core.access import document_access, require_sentence
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.record.citations.schemas import Cited
from evidesk_gateway.record.evidence.citations import cite, link

router = APIRouter(tags=["evidence"])

Offset = Annotated[int | None, Query(ge=0, description="For a part of it, as in a label's `quote`.")]


@router.get("/documents/{document_id}/citation")
def get_citation(
    document_id: Id,
    gateway: Gateway,
    user: SignedIn,
    index: Annotated[int, Query(ge=0)] = 0,
    start: Offset = None,
    end: Offset = None,
) -> Cited:
    """Cites one sentence, whether or not it has a label."""
    with gateway.database.read() as session:
        _, document = document_access(session, user, document_id)
        require_sentence(document, index)
        sentence = session.get_one(Sentence, (document.source_id, index))
        start, end = sentence.start if start is None else start, sentence.end if end is None else end
        if not sentence.start <= start < end <= sentence.end:
            raise BadInputError("A quote must lie within its sentence.")
        quote = sentence.text[start - sentence.start : end - sentence.start]
        part = None if quote == sentence.text else (start, end)
        return Cited(
            citation=cite(document.source, [sentence], quote, part),
            link=link(document.source, [sentence], part),
        )
