"""Exports for an editor to read: the claim, the conclusion, the quotes by stance, and every source."""

import re
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from evidesk_gateway.documents.addresses import citable
from evidesk_gateway.evidence.citations import OCR_WARNING
from evidesk_gateway.evidence.schemas import Board, Passage, SourceView, Vote

_SECTIONS = ("Supports", "Contradicts", "Checkers disagree on the stance", "No stance given")
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&#]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")


def as_html(board: Board) -> bytes:
    return _render("report.html", board, Environment(autoescape=True, **_options()))


def as_markdown(board: Board) -> bytes:
    environment = Environment(finalize=_markdown_text, **_options())
    environment.filters["target"] = lambda url: _Target(quote(url, safe="%/:=&?~#+!$,;'@*"))
    return _render("report.md", board, environment)


class _Target(str):
    """A link's address, which is percent-encoded instead of escaped."""


def _markdown_text(value: object) -> str:
    """Every value goes through this: one line, with nothing left that Markdown would act on."""
    if isinstance(value, _Target):
        return value
    escaped = _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(str(value).split()))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def _options() -> dict[str, Any]:
    loader = PackageLoader("evidesk_gateway.evidence")
    return {"loader": loader, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}


def _render(template: str, board: Board, environment: Environment) -> bytes:
    sections = {
        title: [passage for passage in board.passages if _section(passage) == title] for title in _SECTIONS
    }
    return (
        environment.get_template(template)
        .render(
            board=board,
            sections={title: passages for title, passages in sections.items() if passages},
            sources={source.id: source for source in board.sources},
            citable=citable,
            details=_details,
            standing=_standing,
            verdict=_verdict,
            ocr_warning=OCR_WARNING,
        )
        .encode()
    )


def _section(passage: Passage) -> str:
    if passage.stance:
        return passage.stance.capitalize()
    return _SECTIONS[2] if any(vote.stance for vote in passage.votes) else _SECTIONS[3]


def _details(source: SourceView, page: int | None = None) -> str:
    return ", ".join(
        filter(None, [source.author, source.publisher, source.date, f"p. {page}" if page else None])
    )


def _standing(source: SourceView) -> str:
    return ". ".join(filter(None, (_progress(source), source.warning)))


def _progress(source: SourceView) -> str:
    if source.status == "failed":
        return f"Failed: {source.error}"
    if source.finished_by:
        return f"Read by {', '.join(source.finished_by)}"
    return {"set_aside": "Unread (set aside)", "reading": "Unread (begun)"}.get(source.state, "Unread")


def _verdict(vote: Vote) -> str:
    return vote.stance or ("evidence" if vote.evidence else "not evidence")
