"""The web addresses of sources."""

from urllib.parse import urlsplit

from evidesk_gateway.schemas import web_address

_TRACKING = ("utm_", "fbclid=", "gclid=")


def citable(url: str | None) -> str | None:
    """The address if it is safe to show as a link. Tables and pages can hold any text there."""
    try:
        return web_address(url) if url else None
    except ValueError:
        return None


def canonical(url: str) -> str:
    """The same for two spellings of one page."""
    if citable(url) is None:
        return url
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if not pair.startswith(_TRACKING))
    return f"{parts.netloc.lower()}{parts.path.rstrip('/')}?{query}"
