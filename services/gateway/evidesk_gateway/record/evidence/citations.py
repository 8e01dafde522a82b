"""How a quote points back to its source."""

import re
from collections.abc import Sequence
from urllib.parse import urldefrag, urlsplit

from evidesk.sources import Anchor
from evidesk.storage.tables import Sentence, Source
from evidesk.text.direction import balanced
from evidesk.text.fragments import fragment, narrowed
from evidesk.text.rows import with_headers
from evidesk_gateway.sources.documents.addresses import citable
from evidesk_gateway.sources.documents.service import shown_title

OCR_WARNING = "Read by OCR: check the quote against the original."
_MAX_FRAGMENT = 6_000
# Sites that take the time in the query. Others get a media fragment.
_TIME_PARAMETERS = {
    r"youtube\.com|youtu\.be|twitch\.tv": "t={}s",
    r"dailymotion\.com|dai\.ly": "start={}",
}

Part = tuple[int, int] | None
"""Where a quote starts and ends in the document's text, if it is less than its sentences."""


def link(source: Source, sentences: Sequence[Sentence], part: Part = None) -> str | None:
    """The source's URL, made to open on these consecutive sentences where that is sure to work."""
    return _pointed(source.url, sentences, part)


def cite(source: Source, sentences: Sequence[Sentence], quote: str, part: Part = None) -> str:
    columns = sentences[0].columns
    speakers = ", ".join(dict.fromkeys(each.speaker for each in sentences if each.speaker))
    details = [source.author, shown_title(source), source.publisher, source.date, place(sentences)]
    archived = source.archive_url != source.url and _pointed(source.archive_url, sentences, part)
    lines = [
        f"“{quote}”",
        columns and f"Table row: {with_headers(sentences[0].text, columns)}",
        speakers and f"Speaker: {speakers}",
        ", ".join(detail for detail in details if detail),
        link(source, sentences, part),
        archived and f"Archived: {archived}",
        *warnings_of(source, sentences),
    ]
    return balanced("\n".join(str(line) for line in lines if line))


def place(sentences: Sequence[Sentence]) -> str | None:
    """The pages, the time in a recording, or when a message was sent."""
    first = sentences[0]
    if pages := [page for each in sentences for page in (each.page, each.last_page) if page]:
        return f"p. {pages[0]}" if min(pages) == max(pages) else f"pp. {min(pages)}–{max(pages)}"
    if first.seconds is not None:
        minutes, seconds = divmod(int(first.seconds), 60)
        hours, minutes = divmod(minutes, 60)
        return f"at {hours}:{minutes:02}:{seconds:02}" if hours else f"at {minutes}:{seconds:02}"
    return f"sent {first.sent}" if first.sent else None


def warnings_of(source: Source, sentences: Sequence[Sentence]) -> list[str]:
    found = [warning for each in sentences for warning in re.split(r"(?<=\.) ", each.warning or "")]
    if source.ocr:
        found.append(OCR_WARNING)
    return list(dict.fromkeys(filter(None, found)))


def _pointed(url: str | None, sentences: Sequence[Sentence], part: Part) -> str | None:
    url = citable(url)
    if url is None:
        return None
    first = sentences[0]
    if first.page:
        return f"{urldefrag(url).url}#page={first.page}"
    if first.seconds is not None:
        return _at_time(url, int(first.seconds))
    # A fragment that came with the URL marks some other text. What stands before it may choose the page.
    url = url.partition(":~:")[0].rstrip("#")
    anchors = [_anchor(sentence, part) for sentence in sentences if _overlaps(sentence, part)]
    directives = fragment([anchor for anchor in anchors if anchor]) if all(anchors) else None
    if directives is None or len(directives) > _MAX_FRAGMENT:
        return url
    return f"{url}{directives}" if re.search("#[/!]", url) else f"{urldefrag(url).url}#{directives}"


def _overlaps(sentence: Sentence, part: Part) -> bool:
    return part is None or (part[0] < sentence.end and sentence.start < part[1])


def _anchor(sentence: Sentence, part: Part) -> Anchor | None:
    if not sentence.anchor:
        return None
    anchor = Anchor(*sentence.anchor)
    if part is None or (part[0] <= sentence.start and sentence.end <= part[1]):
        return anchor
    start, end = max(part[0], sentence.start), min(part[1], sentence.end)
    return narrowed(anchor, sentence.text, start - sentence.start, end - sentence.start)


def _at_time(url: str, seconds: int) -> str:
    address = urlsplit(url)
    for hosts, template in _TIME_PARAMETERS.items():
        if re.fullmatch(rf"(.+\.)?({hosts})", address.hostname or ""):
            query = [pair for pair in address.query.split("&") if pair and not re.match("(t|start)=", pair)]
            return address._replace(query="&".join([*query, template.format(seconds)]), fragment="").geturl()
    return address._replace(fragment=f"t={seconds}").geturl()
