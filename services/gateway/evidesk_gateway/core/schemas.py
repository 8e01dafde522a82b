"""Building blocks of requests and answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Self, TypeVar
from urllib.parse import urlsplit

from fastapi import Depends, Path, Query, Request
from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

Item = TypeVar("Item")

LARGEST_ID = 2**31 - 1
Id = Annotated[int, Path(ge=0, le=LARGEST_ID)]


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("It contains a NUL character")
    return text


def web_address(url: str) -> str:
    """Only these may become links: `javascript:` and the like would run."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isprintable():
        raise ValueError("Give a full address that starts with http:// or https://")
    if parts.username is not None:
        raise ValueError("Leave the name and password out of the address: it is shown in exports")
    return url


Storable = AfterValidator(_without_nul)
MAX_CLAIM_CHARACTERS = 2_000
Claim = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CLAIM_CHARACTERS), Storable
]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1_000), Storable]
Prose = Annotated[str, StringConstraints(max_length=10_000), Storable]
Url = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000), AfterValidator(web_address)]


class Body(BaseModel):
    """A misspelt field is an error, not something silently dropped."""

    model_config = ConfigDict(extra="forbid", strict=True)


class View(BaseModel):
    @classmethod
    def of(cls, row: object, **more: Any) -> Self:
        """From a row's attributes, and `more` for the fields that the row lacks."""
        return cls(
            **{name: getattr(row, name) for name in cls.__pydantic_fields__ if name not in more}, **more
        )


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = None
    """The path and query of the following page."""


@dataclass(frozen=True)
class Window:
    path: str
    after: int
    limit: int

    def page(self, items: Sequence[Item], key: Callable[[Item], int]) -> Page[Item]:
        """`items` are those past `after`, in order of `key`, with one more than `limit` if more follow."""
        shown = list(items[: self.limit])
        more = len(items) > self.limit
        return Page(items=shown, next=self.following(key(shown[-1])) if more else None)

    def following(self, last: int) -> str:
        return f"{self.path}?after={last}&limit={self.limit}"


async def _window(
    request: Request,
    after: Annotated[int, Query(ge=-1, le=LARGEST_ID)] = -1,
    limit: Annotated[int, Query(ge=1, le=5_000)] = 5_000,
) -> Window:
    return Window(request.url.path, after, limit)


Paging = Annotated[Window, Depends(_window)]
