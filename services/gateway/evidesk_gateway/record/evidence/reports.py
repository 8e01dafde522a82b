"""Exports for an editor to read: the claim, the verdict, the quotes by stance, and every source."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from evidesk.storage.database import Database
from evidesk.text.direction import isolated
from evidesk_gateway.record.editions.schemas import EditionView
from evidesk_gateway.record.evidence import phrases
from evidesk_gateway.record.evidence.schemas import Board
from evidesk_gateway.sources.cuttings.service import embedded_cuttings
from evidesk_gateway.sources.documents.addresses import citable

Cuttings = Mapping[tuple[int, int], str]
"""Pictures as `data:` URLs, by their passage's `document_id` and `start`."""

_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&#]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")


def as_html(board: Board, cuttings: Cuttings, editions: Sequence[EditionView] = ()) -> bytes:
    """With `editions`, it is the report of the last of them."""
    return render("report.html", board=board, cuttings=cuttings, editions=editions)


def as_markdown(board: Board, editions: Sequence[EditionView] = ()) -> bytes:
    return render("report.md", board=board, editions=editions)


def render(template: str, package: str = "evidesk_gateway.record.evidence", **context: Any) -> bytes:
    """Fills a template of `package`, which can import the macros of `parts.html` or `parts.md`."""
    return _environment(package, template.endswith(".html")).get_template(template).render(context).encode()


@cache  # Compiling the templates takes far longer than filling them.
def _environment(package: str, is_html: bool) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("evidesk_gateway.record.evidence")]),
        autoescape=is_html,
        finalize=_html_text if is_html else _markdown_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["target"] = lambda url: _Markdown(quote(url, safe="%/:=&?~#+!$,;'@*"))
    environment.filters["markdown"] = _Markdown
    environment.filters["strong"] = _strong
    environment.globals |= {"say": phrases, "citable": citable}
    return environment


def cuttings_for(database: Database, boards: Iterable[Board]) -> Cuttings:
    """Draws the quotes from PDFs and images. Call it with no transaction open."""
    places = {}
    for board in boards:
        pictured = {
            source.id: source.source_id
            for source in board.sources
            if (source.media_type or "").startswith(("application/pdf", "image/"))
        }
        for passage in (*board.passages, *board.context, *board.repeats):
            if source_id := pictured.get(passage.document_id):
                first, last = passage.sentences[0].index, passage.sentences[-1].index
                places[passage.document_id, passage.start] = (source_id, first, last)
    drawn = embedded_cuttings(database, places.values())
    return {key: drawn[place] for key, place in places.items() if place in drawn}


def file_stem(claim: str) -> str:
    return "-".join(re.findall(r"\w+", claim.lower()))[:60]


def _html_text(value: object) -> object:
    """Every value goes through this. A macro's markup is left alone, and so is an address, for links."""
    is_text = isinstance(value, str) and not hasattr(value, "__html__")
    return isolated(str(value)) if is_text and not citable(str(value)) else value


class _Markdown(str):
    """Needs no more escaping: a percent-encoded address, or what a macro has made."""


def _markdown_text(value: object) -> str:
    """Every value goes through this: one line, with nothing left that Markdown would act on."""
    return value if isinstance(value, _Markdown) else isolated(_escaped(str(value)))


def _escaped(text: str) -> str:
    escaped = _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def _strong(parts: tuple[str, str, str]) -> _Markdown:
    """Gives a text with its middle in bold. Tags, since asterisks do nothing beside some punctuation."""
    before, middle, after = map(_escaped, parts)
    gaps = [" " if left[-1:].isspace() or right[:1].isspace() else "" for left, right in pairwise(parts)]
    text = f"{before}{gaps[0]}<b>{middle}</b>{gaps[1]}{after}".strip() if middle else before
    return _Markdown(isolated(text))
