"""The web addresses of sources."""

import ipaddress
import re
from urllib.parse import unquote, urlsplit

from evidesk_gateway.core.schemas import web_address

_TRACKING = ("utm_", "fbclid=", "gclid=")
_PRIVATE_HOST = re.compile(
    r"(^|\.)(intranet|internal|corp|localhost)(\.|$)"
    r"|\.(local|localdomain|lan|home|intra|private|arpa|test|invalid|onion)$"
)
_DOMAIN = re.compile(r".+\.([^\W\d_]{2,}|xn--[\w-]+)")
# A parameter that lets its holder in, as in a signed or a sharing link.
_CREDENTIAL = re.compile(
    r"[?&;#]([\w.-]*(token|secret|password|signature|credential|sessionid|sessid|(api|access|auth|rl|resource)key)"
    r"|([\w.-]*[_-])?(key|sig|auth|pass|pwd|passwd|passcode|session|sid|jwt))=",
    re.IGNORECASE,
)


def citable(url: str | None) -> str | None:
    """The address if it is safe to show as a link. Tables and pages can hold any text there."""
    try:
        return web_address(url) if url else None
    except ValueError:
        return None


def public(url: str | None) -> str | None:
    """The address if its spelling says that it is on the open web, and holds no credential."""
    url = citable(url)
    if url is None or _CREDENTIAL.search(unquote(url)):
        return None
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return url if ipaddress.ip_address(host).is_global else None
    except ValueError:
        return url if _DOMAIN.fullmatch(host) and not _PRIVATE_HOST.search(host) else None


def canonical(url: str) -> str:
    """The same for two spellings of one page."""
    if citable(url) is None:
        return url
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if not pair.startswith(_TRACKING))
    return f"{parts.netloc.lower()}{parts.path.rstrip('/')}?{query}"
