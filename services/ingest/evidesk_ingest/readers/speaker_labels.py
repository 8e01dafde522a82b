"""What stands before the words in a transcript: a speaker's name, a time, or both."""

import re
from typing import NamedTuple

_PARTICLES = "(?:(?:de|da|del|van|von|der|bin|al|of|the) )*"
_PERSON = rf"[^\W\d_a-z][\w.'’-]*(?:,? {_PARTICLES}(?:[^\W_a-z]|al-)[\w.'’-]*){{0,4}}"
NAME = rf"{_PERSON}(?: \([^()]{{1,40}}\)){{0,2}}"
_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þc'’-]+"
_TITLE = (
    r"(?i:Mr|Mrs|Ms|Dr|Prof|Sen|Senator|Rep|Gov|Governor|Chair|Chairman|Chairwoman|Secretary|President"
    r"|Minister|Judge|Justice|General|Admiral|Ambassador)"
)
_ROLE = re.compile(
    rf"(?:{_TITLE}\.? \w|"
    r"(?i:the (?:vice )?(?:president|court|witness|chair\w*|prime minister)$|speaker[ _]?\d))"
)
_CLOCK = r"(?:\d{1,2}:\d\d?:\d\d?|\d{1,3}:\d\d)(?:[.,]\d{1,3})?"
_TIME = rf"(?P<bracket>[\[(])?(?P<time>{_CLOCK})(?: ?(?:-->|[-–]) ?{_CLOCK})?(?(bracket)[\])])"
# YouTube spells each time out for screen readers, and a copy takes that along.
_SPELT_TIME = r"(?: ?(?:\d+ (?:hour|minute)s?, )*\d+ (?:second|minute|hour)s?(?![\s.,]))"
_COLON = r"(?::(?: |$)|：)"
_TIME_FIRST = re.compile(
    rf"{_TIME}(?:{_SPELT_TIME}|:? |$)(?:[-–] (?={NAME}:))?(?:\[?(?P<name>{NAME})\]?{_COLON})?"
)
_NAME_FIRST = re.compile(
    rf"\[?(?P<name>{_PERSON}(?: \([^()\d]{{1,40}}\))?)\]?:?(?: [-–|•·])? {_TIME}(?::? |:?$)"
)
_ZOOM_CHAT = re.compile(rf"{_TIME} From (?P<name>[^:]{{1,60}}?)(?: [Tt]o [^:]{{1,80}}?)? ?{_COLON}")
_LABELS = (
    re.compile(rf"(?:Q\d+\.? |>> ?)?(?P<name>{NAME})(?: \[[^\[\]]{{1,30}}\])?{_COLON}"),
    re.compile(rf"\[(?P<name>{NAME})\]{_COLON}"),
    re.compile(r"(?P<name>[QA])(?:\. | (?=[A-Z“\"(]))"),
    # The US Congress and central banks put a full stop after the name.
    re.compile(
        rf"(?P<name>(?:{_TITLE}\.?|The|{_CAPITALS}(?: [A-Z]\.)?)(?: {_CAPITALS}){{1,3}}(?: of [A-Z]\w+)?"
        rf"|{_TITLE}\.? [A-Z][\w'’-]+|The Chair\w*)(?: \[[a-z ]{{1,20}}\])?\. (?![a-z])"
    ),
)
_DISPLAY_NAME = re.compile(r"(?P<name>[^\W\d][^:：.,?!]{1,30}): ")
# A label with one of these words heads a part of a document.
_HEADINGS = """
    abstract action address advice aim alert amendment analysis appendix article attention author authors
    background breaking caption caution chapter claim comment conclusion conclusions cons contact context
    copyright correction credit date definition description details disclaimer duration editor's editor’s
    email error evidence example examples exclusive exhibit fact facts fig figure finding findings flash
    from headline important info issue item key keywords location method methods myth name nb news note
    notes notice objective option phone photo problem pros ps purpose rating re reason recommendation
    recommendations related reminder response result results risk section sent solution source sources
    status step subject summary table time tip title to topic total transcript type update updated urgent
    verdict video warning watch monday tuesday wednesday thursday friday saturday sunday
"""
# These open a speaker's own sentence: "Look: it fell."
_OPENERS = """
    again also and but finally first however listen look no now number ok okay one quote remember second so
    third three today two well yes
"""
_HEADING_WORDS, _OPENING_WORDS = frozenset(_HEADINGS.split()), frozenset(_OPENERS.split())


class Label(NamedTuple):
    end: int
    name: str | None = None
    time: str | None = None
    is_bracketed: bool = False

    @property
    def seconds(self) -> float | None:
        return seconds_of(self.time) if self.time else None


def label_at(text: str, start: int = 0) -> Label | None:
    for pattern in (_ZOOM_CHAT, _TIME_FIRST, _NAME_FIRST, *_LABELS):
        if found := pattern.match(text, start, start + 160):
            name, time = found["name"], found.groupdict().get("time")
            is_bracketed = bool(time and found["bracket"])
            if not name or is_name(name):
                return Label(found.end(), name, time, is_bracketed)
            if pattern is _TIME_FIRST:
                return Label(found.start("name"), None, time, is_bracketed)
    return None


def starts_turn(line: str) -> bool:
    label = label_at(line)
    return bool(label and (label.name or label.is_bracketed) and not line.startswith("A "))


def display_name_at(text: str, start: int) -> Label | None:
    """In a video call a name may be anything: "iPhone (2)", "mara q"."""
    found = _DISPLAY_NAME.match(text, start)
    is_short = found and found["name"].count(" ") < 3
    return Label(found.end(), found["name"]) if found and is_short and is_name(found["name"]) else None


def is_name(label: str) -> bool:
    """False of "Note" and "Breaking News". A reporter's outlet, after a comma, may be "Fox News"."""
    words = re.split("[,(]", label.lower())[0].replace(".", "").split()
    if is_role(label):
        return True
    return bool(words) and words[0] not in _OPENING_WORDS and _HEADING_WORDS.isdisjoint(words)


def is_role(name: str) -> bool:
    """Whether the label can only be a speaker's: "THE PRESIDENT", "Ms. Rowe", "Speaker 2"."""
    return bool(_ROLE.match(name))


def is_heading_label(text: str) -> bool:
    found = _LABELS[0].match(text, 0, 160)
    return bool(found and not _HEADING_WORDS.isdisjoint(found["name"].lower().split()))


def seconds_of(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))
