"""Finds a passage in its original, and has it drawn."""

import base64
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, NotFoundError, TooLargeError
from evidesk.files.isolation import run_isolated
from evidesk.sources import Box
from evidesk.storage.database import Database
from evidesk.storage.tables import Original, Sentence, Source

MAX_CUTTING_PAGES = 4
MAX_EMBEDDED = 200
_PDF = "application/pdf"
_SECONDS = 20
_SECONDS_PER_CUTTING = 0.5

Passage = tuple[int, int, int]
"""A source's id, and the indexes of the first and last sentences."""


@dataclass(frozen=True)
class Location:
    """Where a passage is in a PDF or an image. A source that release 0.1.0 read has pages, but no boxes."""

    source_id: int
    is_pdf: bool
    pages: list[int]
    boxes: list[Box]

    @property
    def has_cutting(self) -> bool:
        return bool(self.boxes) and len(self.pages) <= MAX_CUTTING_PAGES


def find_place(session: Session, source_id: int, first: int, last: int) -> Location | None:
    """Gives None unless the source is a PDF or an image."""
    media_type = session.scalar(select(Source.media_type).where(Source.id == source_id)) or ""
    if media_type != _PDF and not media_type.startswith("image/"):
        return None
    sentences = session.execute(
        select(Sentence.page, Sentence.last_page, Sentence.boxes)
        .where(Sentence.source_id == source_id, Sentence.index.between(first, last))
        .order_by(Sentence.index)
    ).all()
    boxes = [box for sentence in sentences for box in sentence.boxes or ()]
    pages = {page for sentence in sentences for page in (sentence.page, sentence.last_page) if page}
    return Location(source_id, media_type == _PDF, sorted(pages | {box[0] for box in boxes}) or [1], boxes)


def page_png(database: Database, place: Location, page: int) -> bytes:
    """Draws one of the passage's pages, with the passage outlined."""
    if page not in place.pages:
        raise NotFoundError(f"The passage isn't on page {page}.")
    return base64.b64decode(_draw(database, place, "draw_page", _SECONDS, page=page, boxes=place.boxes))


def cutting_png(database: Database, place: Location) -> bytes:
    """Draws the passage with a little of the page around it."""
    if not place.boxes:
        raise NotFoundError("An earlier release read this document. Read it again to get cuttings.")
    if not place.has_cutting:
        raise NotFoundError(f"A passage over more than {MAX_CUTTING_PAGES} pages has no cutting.")
    return base64.b64decode(_draw(database, place, "draw_cuttings", _SECONDS, passages=[place.boxes])[0])


def embedded_cuttings(database: Database, passages: Iterable[Passage]) -> dict[Passage, str]:
    """Gives a `data:` URL for each passage that has a cutting, up to `MAX_EMBEDDED` of them.

    The caller checks access. Drawing takes time, so call this with no transaction open.
    """
    by_source: dict[int, dict[Passage, Location]] = defaultdict(dict)
    with database.read() as session:
        for passage in passages:
            if sum(map(len, by_source.values())) == MAX_EMBEDDED:
                break
            if (place := find_place(session, *passage)) and place.has_cutting:
                by_source[place.source_id][passage] = place
    urls: dict[Passage, str] = {}
    for places in by_source.values():
        ordered = sorted(places)  # So that each page is rendered once.
        seconds = _SECONDS + _SECONDS_PER_CUTTING * len(ordered)
        boxes = [places[passage].boxes for passage in ordered]
        try:
            images = _draw(database, places[ordered[0]], "draw_cuttings", seconds, passages=boxes)
        except (BadInputError, NotFoundError):
            continue  # A report is still worth having without these pictures.
        urls |= {p: f"data:image/png;base64,{image}" for p, image in zip(ordered, images, strict=True)}
    return urls


def _draw(database: Database, place: Location, function: str, seconds: float, **arguments: Any) -> Any:
    with database.read() as session:
        content = session.scalar(select(Original.content).where(Original.source_id == place.source_id))
    if content is None:
        raise NotFoundError("This document's original is gone.")
    arguments["is_pdf"] = place.is_pdf
    try:
        return run_isolated(f"{__package__}.drawing:{function}", content, arguments, seconds=seconds)
    except TooLargeError as error:
        raise BadInputError("This page takes too much time or memory to draw. Open the original.") from error
