import mimetypes
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy import select

from evidesk.errors import NotFoundError
from evidesk.sources import NewSource
from evidesk.storage.tables import Document, Original
from evidesk_gateway.core.access import document_access, membership, require_role
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.downloads import content_disposition
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.locks import locked_topic
from evidesk_gateway.core.roles import on_document, on_topic
from evidesk_gateway.core.schemas import Id, Page, Paging
from evidesk_gateway.sources.documents import adding, removal, rereading, service
from evidesk_gateway.sources.documents.confidential import mark
from evidesk_gateway.sources.documents.intake import BODY, Intake, intake_after
from evidesk_gateway.sources.documents.schemas import (
    Added,
    CompactDocument,
    DocumentView,
    LeftBehind,
    SourceChange,
    Summary,
)
from evidesk_gateway.sources.documents.text import compact_view, spelled_out
from evidesk_gateway.sources.documents.uploads import (
    FORM_BODY,
    read_saved_copy,
)

router = APIRouter(tags=["documents"])


async def _saved_copy(
    request: Request, document_id: Id, user: SignedIn, _: Annotated[None, on_document("editor")]
) -> list[NewSource]:
    return await read_saved_copy(request, user.id)


@router.post("/topics/{topic_id}/documents", status_code=202, openapi_extra=BODY)
def add_documents(
    topic_id: Id,
    intake: Annotated[Intake, intake_after(on_topic("editor"))],
    gateway: Gateway,
    user: SignedIn,
    idempotency: Idempotent,
) -> Page[Added]:
    """A ZIP, or a table with a text or URL column, gives one item for each document in it."""
    with gateway.database.write() as session:
        topic = membership(session, user, topic_id, "editor").topic
        return intake.add_once(
            session, idempotency, lambda new: adding.add_documents(session, topic, user, new)
        )


@router.get("/topics/{topic_id}/documents")
def list_documents(topic_id: Id, gateway: Gateway, user: SignedIn, window: Paging) -> Page[Summary]:
    query = (
        select(Document)
        .where(Document.topic_id == topic_id, Document.id > window.after)
        .order_by(Document.id)
    )
    with gateway.database.read() as session:
        member = membership(session, user, topic_id)
        documents = session.scalars(query.limit(window.limit + 1)).all()
        return window.page(service.summaries(session, member, documents), lambda document: document.id)


@router.get("/documents/{document_id}")
def get_document(document_id: Id, gateway: Gateway, user: SignedIn) -> DocumentView:
    """Text and sentences are empty until the document is `ready`, and never change after that."""
    return spelled_out(get_compact_document(document_id, gateway, user))


@router.get("/documents/{document_id}/summary")
def get_document_summary(document_id: Id, gateway: Gateway, user: SignedIn) -> Summary:
    """The document without its text and sentences."""
    with gateway.database.read() as session:
        member, document = document_access(session, user, document_id)
        return service.summaries(session, member, [document])[0]


@router.get("/documents/{document_id}/compact")
def get_compact_document(document_id: Id, gateway: Gateway, user: SignedIn) -> CompactDocument:
    """The same document in a smaller answer, which matters for large tables."""
    with gateway.database.read() as session:
        return compact_view(session, *document_access(session, user, document_id))


@router.patch("/documents/{document_id}")
def change_details(document_id: Id, body: SourceChange, gateway: Gateway, user: SignedIn) -> Summary:
    """Any editor can make a source confidential, and only an owner can undo that."""
    with gateway.database.write() as session:
        member, document = document_access(session, user, document_id, "editor")
        details = body.model_dump(exclude_unset=True)
        if {"confidential", "public_description"} & details.keys():
            member = locked_topic(session, user, document.topic_id, "editor")
            source = document_access(session, user, document_id)[1].source
            confidential = details.pop("confidential", source.confidential)
            if source.confidential and not confidential:
                require_role(member.role, "owner")
            description = details.pop("public_description", source.public_description)
            mark(session, source, user, confidential=confidential, description=description)
        service.change_details(session, document.source, user, details)
        return service.summaries(session, member, [document])[0]


@router.delete("/documents/{document_id}", status_code=204)
def remove_document(document_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """Erases the source from the whole story, with its labels. If others worked on it, only an owner may."""
    with gateway.database.write() as session:
        _, document = document_access(session, user, document_id, "editor")
        removal.remove_source(session, document.source, user)


@router.post("/documents/{document_id}/retry", status_code=202)
def retry_document(document_id: Id, gateway: Gateway, user: SignedIn) -> Summary:
    with gateway.database.write() as session:
        member, document = document_access(session, user, document_id, "editor")
        service.retry(session, document.source)
        return service.summaries(session, member, [document])[0]


@router.post("/documents/{document_id}/read-again", status_code=202)
def read_again(document_id: Id, gateway: Gateway, user: SignedIn) -> Summary:
    """Reads the original into a new document. Once that is ready, labels move to identical sentences."""
    with gateway.database.write() as session:
        member, document = document_access(session, user, document_id, "editor")
        return service.summaries(session, member, [rereading.read_again(session, document)])[0]


@router.get("/documents/{document_id}/not-carried-over")
def list_labels_not_carried_over(document_id: Id, gateway: Gateway, user: SignedIn) -> Page[LeftBehind]:
    """For a document that `…/read-again` made: the labels that stayed on the old one."""
    with gateway.database.read() as session:
        return Page(items=rereading.left_behind(session, document_access(session, user, document_id)[1]))


@router.put(
    "/documents/{document_id}/original",
    status_code=202,
    openapi_extra={"requestBody": {"required": True, "content": FORM_BODY}},
)
def replace_original(
    document_id: Id, files: Annotated[list[NewSource], Depends(_saved_copy)], gateway: Gateway, user: SignedIn
) -> Summary:
    """Gives a failed document a saved copy to read. It keeps its URL."""
    with gateway.database.write() as session:
        member, document = document_access(session, user, document_id, "editor")
        service.replace_original(session, document.source, user, files[0])
        if attachments := files[1:]:
            adding.add_documents(session, member.topic, user, attachments)
        return service.summaries(session, member, [document])[0]


@router.get("/documents/{document_id}/original", response_class=Response)
def download_original(document_id: Id, gateway: Gateway, user: SignedIn) -> Response:
    """The bytes as received. A PDF opens in the browser, so `#page=N` works; anything else downloads."""
    with gateway.database.read() as session:
        _, document = document_access(session, user, document_id)
        source, original = document.source, session.get(Original, document.source_id)
    if original is None:
        raise NotFoundError("No original has been received for this document.")
    suffix = ".json" if source.form == "sentences" else mimetypes.guess_extension(source.media_type or "")
    name = source.filename or f"document-{document.id}{suffix or ''}"
    if source.media_type == "application/pdf":
        return Response(
            original.content, media_type="application/pdf", headers=content_disposition("inline", name)
        )
    headers = content_disposition("attachment", name) | {
        "Content-Security-Policy": "sandbox; default-src 'none'"
    }
    return Response(original.content, media_type="application/octet-stream", headers=headers)
