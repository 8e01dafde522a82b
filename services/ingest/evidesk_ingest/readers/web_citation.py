"""A web page's title, author, publisher, date and address."""

import re

import trafilatura

from evidesk.sources import Citation
from evidesk_ingest.readers.html_tree import Element

_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")

_HOST = re.compile(r"[a-z\d-]+(\.[a-z\d-]+)+")
_SITE_IN_TITLE = re.compile(r" [-–—|·] ([^–—|·-]{2,40})$")


def citation_of(tree: Element, page: str) -> Citation:
    # A date in a table, a quoted post or a reference is about something else.
    for element in tree.xpath("//table[.//th]|//blockquote|//cite"):
        element.drop_tree()
    title = tree.findtext(".//title") or ""
    # The extensive search takes any date that the text mentions, and a wrong date is worse than none.
    found = trafilatura.extract_metadata(tree, extensive=False)
    saved = _SAVED_FROM.search(page[:2000])
    url = found.url or (saved[1] if saved else "")
    url = url if url.startswith(("http://", "https://")) else ""
    publisher = found.sitename
    if (not publisher or _HOST.fullmatch(publisher)) and (site := _SITE_IN_TITLE.search(title.strip())):
        publisher = site[1] if site[1] != found.title else publisher
    return Citation(found.title, found.author, publisher, found.date, url or None)
