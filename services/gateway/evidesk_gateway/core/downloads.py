import re
from urllib.parse import quote


def content_disposition(kind: str, filename: str) -> dict[str, str]:
    """Any name survives, and none can break out of the header."""
    plain = re.sub(r"[^\w. -]", "_", filename, flags=re.ASCII)
    return {
        "Content-Disposition": f"{kind}; filename=\"{plain}\"; filename*=UTF-8''{quote(filename, safe='')}"
    }
