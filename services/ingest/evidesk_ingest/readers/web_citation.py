"""A web page's title, author, publisher, date and address."""

import re

import trafilatura

from evidesk.sources import Citation
from evidesk_ingest.readers.markup import Element

_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")


def citation_of(tree: Element, page: str) -> Citation:
    # The extensive search takes any date that the text mentions, and a wrong date is worse than none.
    found = trafilatura.extract_metadata(tree, extensive=False)
    saved = _SAVED_FROM.search(page[:2000])
    url = found.url or (saved[1] if saved else "")
    url = url if url.startswith(("http://", "https://")) else ""
    return Citation(found.title, found.author, found.sitename, found.date, url or None)
