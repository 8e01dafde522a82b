"""Stretches of text, with as much of their look as changes what they say."""

from typing import NamedTuple

from evidesk.files.colours import MAYBE_WHITE, UNKNOWN, WHITE, blends_in
from evidesk.files.symbol_fonts import as_unicode


class Look(NamedTuple):
    struck: bool = False
    hidden: bool = False
    raised: bool = False
    font: str = ""
    lowered: bool = False
    ink: str = ""
    behind: str = UNKNOWN

    @property
    def is_hidden(self) -> bool:
        return self.hidden or blends_in(self.ink, self.behind)

    @property
    def is_faint(self) -> bool:
        """It is white, and may or may not have something darker behind it."""
        return self.behind == MAYBE_WHITE and blends_in(self.ink, WHITE)

    @property
    def is_left_out(self) -> bool:
        return self.struck or self.is_hidden

    @property
    def is_plain(self) -> bool:
        return not (self.is_left_out or self.raised or self.lowered or self.is_faint)

    def run(self, text: str) -> "Run":
        """Makes a run of the characters that `text` shows in this look's font."""
        return Run(as_unicode(text, self.font), self)


class Run(NamedTuple):
    text: str
    look: Look = Look()
