"""Google Docs puts its comments at the end of a download, where they would pass for the author's words."""

import re
from typing import Any

COMMENTS_LEFT_OUT = "Comments were left out."

_COMMENT = re.compile(r"(?m)^\[([a-z]{1,2})\](?=\S)")
_MARK = re.compile(r"\[([a-z]{1,2})\]")


def without_comments(text: str) -> str:
    """For plain text, where "[a]" marks the place and "[a]Is this right?" follows the last paragraph."""
    first = next((found for found in reversed(list(_COMMENT.finditer(text))) if found[1] == "a"), None)
    if not first:
        return text
    body, letters = text[: first.start()], set(_COMMENT.findall(text, first.start()))
    # In a quotation, "[a]ll" only changes a capital.
    is_quotation = text[first.end()].islower() and not re.search(r"\S\[a\](?![a-z])", body)
    if is_quotation or not letters <= set(_MARK.findall(body)):
        return text
    return _MARK.sub(lambda mark: "" if mark[1] in letters else mark[0], body)


def drop_comments(tree: Any) -> bool:
    comments = tree.xpath("//div[p/a[starts-with(@href, '#cmnt_ref')]]")
    for comment in comments:
        comment.clear(keep_tail=True)
    return bool(comments)
