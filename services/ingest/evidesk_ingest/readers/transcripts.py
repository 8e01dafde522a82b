"""Finds a transcript in any document's paragraphs, and moves its speakers and times out of the quotes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from evidesk.files.decoding import one_line
from evidesk.text.segmentation.layout import find_blocks
from evidesk_ingest.readers.blocks import Block, joined, part, without_lead
from evidesk_ingest.readers.speaker_labels import (
    NAME,
    Label,
    display_name_at,
    is_heading_label,
    is_name,
    is_role,
    label_at,
)

FINISHED = re.compile(r"""[.?!…。？！]["'”’)\]]*$""")
UNPUNCTUATED_WORDS = 30

_MIN_TURNS = 3
_ASKERS = ("Interviewer", "Moderator", "Reporter", "Presenter")
_AFTER_A_STOP = re.compile(r"""(?<!\b[A-Z])(?<!\bM[RrSs])(?<!\bD[Rr])(?<!\bM[Rr][Ss])[.?!…—–)\]-]["”’]? """)
_CONVERSATION = re.compile(r"[?？؟]|\b(?:I|[Ww]e|[Yy]ou)\b")
_NOT_SPEECH = re.compile(
    r"\([^()]*\)$|\[[^\[\]]*\]$|Transcribed by |Copyright |©|END\b|.{1,60} (?:started|stopped) transcription$"
)
_BOLD_LABEL = re.compile(r"(?m)^\*\*([^*\n]{1,80})\*\*")
_NEW_VOICE = re.compile(r">>+ ?|[-–] (?=[^\W\d])")
_SPELT_TIME = re.compile(r"(?:\d+ (?:hour|minute|second)s?,? ?)+")
# A cut beside one of these could reverse or change what was said.
_LEANS_FORWARD = re.compile(
    r"(?i)(?:\b(?:not|no|never|a|an|the|of|to|in|on|by|for|and|or|but|if|that|than|over|under|only|do|does|did|is"
    r"|are|was|were|has|have|had|will|would|can|could|should|must|i|we|they)|n['’]t|\d|[,:])$"
)
_LEANS_BACK = re.compile(r"(?i)(?:not|no|never|nothing|unless|if|than|of|percent|[mb]illion|thousand)\b")

Labelled = list[tuple[Block, Label | None]]


def from_text(text: str) -> list[Block] | None:
    """Gives cleaned plain text as turns of speech, or None if it is no transcript."""
    starts: set[int] = set()
    text = _BOLD_LABEL.sub(r"\1", text)
    offset = 0
    for line in re.split("[\n\f]", text):
        head = one_line(line[:200])
        label = label_at(head)
        if label or display_name_at(head, 0):
            starts.add(offset)
        offset += len(line) + 1
    if not starts:
        return None
    blocks = [
        block
        for start, end in pairwise(sorted({0, len(text)} | _turn_starts(text, starts)))
        for block in _paragraphs(text, start, end)
    ]
    if "\f" in text:
        blocks = _with_pages(blocks, text)
    return from_blocks(blocks)


def from_blocks(blocks: list[Block]) -> list[Block] | None:
    """Gives the blocks as turns of speech, or None if they are no transcript."""
    labelled = _timed([(block, _label(block)) for block in blocks])
    labelled = _with_display_names(list(_split_turns(labelled)))
    labelled = _named(labelled)
    return list(_joined_cues(list(_spoken(labelled)))) if any(label for _, label in labelled) else None


def may_cut(before: str, after: str) -> bool:
    """Whether speech with no full stops can be cut between two cues."""
    return not _LEANS_FORWARD.search(before[-12:]) and not _LEANS_BACK.match(after)


def _turn_starts(text: str, starts: set[int]) -> set[int]:
    """Keeps a lower-case label only if it recurs, since a wrapped line can start with "the cause:"."""
    heads = {start: one_line(text[start : start + 200].split("\n")[0]) for start in starts}
    counts = Counter(head.partition(":")[0] for head in heads.values())
    return {start for start, head in heads.items() if label_at(head) or counts[head.partition(":")[0]] > 1}


def _paragraphs(text: str, start: int, end: int) -> Iterator[Block]:
    """One turn's paragraphs. `places` says where each is in the text."""
    first, _, rest = text[start:end].partition("\n")
    line = one_line(first)
    label = label_at(line)
    if label and (label.end == len(line) or (label.time and re.fullmatch(NAME, line[label.end :]))):
        yield Block(line, places=((start, end),))
        start += len(first) + 1
        if label.time and not label.name and len(rest) < 300 and "\n\n" not in rest.strip():
            lines = [one_line(each) for each in rest.split("\n")]
            yield from (Block(each, places=((start, end),)) for each in lines if each)
            return
    # A tab after a label would make its line a table's row.
    for index, found in enumerate(find_blocks(text[start:end].replace("\t", " "))):
        place = (start + found.start, start + found.end)
        kind = "text" if label and not index else found.kind
        yield Block(one_line(text[slice(*place)]), kind, places=(place,))


def _with_pages(blocks: list[Block], text: str) -> list[Block]:
    paged, page, offset = [], 1, 0
    for block in blocks:
        start, end = block.places[0]
        start += text.startswith("\f", start)
        page, offset = page + text.count("\f", offset, start), max(offset, start)
        pages, length = [], 0
        for number, piece in enumerate(text[start:end].split("\f"), page):
            pages.append((length, number))
            length += len(one_line(piece)) + 1
        paged.append(replace(block, pages=tuple(pages)))
    return paged


def _label(block: Block) -> Label | None:
    return None if block.kind in ("row", "note") else label_at(block.text)


def _timed(labelled: Labelled) -> Labelled:
    """Keeps the times of a recording. A timeline's, a timetable's or a verse's are part of the text."""
    timed = [(index, label) for index, (_, label) in enumerate(labelled) if label and label.time]
    if not timed:
        return labelled
    labelled = _with_names_below(labelled, [index for index, _ in timed])
    labels = [label for _, label in labelled if label and label.time]
    said = [_words_after(labelled, index) for index, _ in timed]
    seconds = [label.seconds or 0 for label in labels]
    names = Counter(label.name for label in labels if label.name)
    first, (block, _) = labels[0], labelled[timed[0][0]]
    is_apart = (
        first.is_bracketed or first.end == len(block.text) or first.name or str(first.time).count(":") > 1
    )
    from_zero = bool(is_apart) and bool(re.match(r"0?0:", str(first.time))) and seconds[0] < 3600
    is_cut = sum(words[:1].islower() for words in said) > 0.3 * len(said) and seconds[0] < 5 * 3600
    take_turns = 1 < len(names) < names.total() and any(_CONVERSATION.search(words) for words in said)
    if (
        len(labels) > 1
        and sum(a > b for a, b in pairwise(seconds)) <= 0.1 * len(seconds)
        and sum(map(bool, said)) > 0.7 * len(said)
        and (from_zero or is_cut or take_turns)
    ):
        return labelled
    return [(block, None if label and label.time else label) for block, label in labelled]


def _with_names_below(labelled: Labelled, timed: list[int]) -> Labelled:
    """Teams and Word put a name with no colon after the time, on its line or the next."""
    found = {}
    for index in timed:
        block, label = labelled[index]
        if label and not label.name and index + 1 < len(labelled):
            at, start = (index, label.end) if label.end < len(block.text) else (index + 1, 0)
            name = labelled[at][0].text[start:]
            has_words = at + 1 < len(labelled) and not labelled[at + 1][1]
            if has_words and re.fullmatch(NAME, name) and is_name(name) and not FINISHED.search(name):
                found[at] = Label(len(labelled[at][0].text), name, label.time if start else None)
    if len(found) < 0.7 * len(timed):
        return labelled
    return [(block, found.get(index, label)) for index, (block, label) in enumerate(labelled)]


def _words_after(labelled: Labelled, index: int) -> str:
    for block, label in labelled[index : index + 3]:
        if label and label.time and block is not labelled[index][0]:
            break
        words = block.text[label.end if label else 0 :]
        if words and not _SPELT_TIME.fullmatch(words):
            return words
    return ""


def _split_turns(labelled: Labelled) -> Iterator[tuple[Block, Label | None]]:
    """Parts turns that share a paragraph."""
    inner = [
        [
            (stop.end(), found)
            for stop in _AFTER_A_STOP.finditer(block.text, label.end if label else 0)
            if (found := label_at(block.text, stop.end())) and (found.name or found.is_bracketed)
        ]
        if ":" in block.text and block.kind != "row"
        else []
        for block, label in labelled
    ]
    is_timed = any(label and label.time for _, label in labelled)
    counts = Counter(label.name for _, label in labelled if label)
    known = set(counts)
    counts.update(
        found.name for (_, label), each in zip(labelled, inner, strict=True) if label for _, found in each
    )
    for (block, label), candidates in zip(labelled, inner, strict=True):
        start = 0
        for at, found in candidates:
            name = found.name or ""
            is_turn = name in known or counts[name] > 1 or (label and name.isupper() and " " in name)
            if (is_timed if found.time else is_turn) and len(name) != 1 and at >= start + (label or [0])[0]:
                yield part(block, start, at - 1), label
                start, label = at, found._replace(end=found.end - at)
        yield part(block, start, len(block.text)) if start else block, label


def _with_display_names(labelled: Labelled) -> Labelled:
    found = [
        None if label and label.name else display_name_at(block.text, label.end if label else 0)
        for block, label in labelled
    ]
    counts = Counter(name.name for name in found if name)
    return [
        (block, name._replace(time=label and label.time) if name and counts[name.name] > 1 else label)
        for (block, label), name in zip(labelled, found, strict=True)
    ]


def _named(labelled: Labelled) -> Labelled:
    """Keeps the names if people take turns. A glossary's terms and a form's fields are part of the text."""
    counts = Counter(label.name for _, label in labelled if label and label.name)
    if not counts["Q"] or counts["B"]:  # Without questions, "A." starts a list.
        del counts["A"]
    has_single_words = any(_is_one_word(name) for name, count in counts.items() if count > 1)
    names = {
        name for name, count in counts.items() if count > 1 or has_single_words or not _is_one_word(name)
    }
    turns = [index for index, (_, label) in enumerate(labelled) if label and label.name in names]
    said = [_words_after(labelled, index) for index in turns]
    talk = sum(bool(_CONVERSATION.search(words)) for words in said)
    is_timed = any(label and label.time for _, label in labelled)
    # A contract's clauses start as turns do, with "GENERAL TERMS. You", but never twice alike.
    asks = any("?" in words for words in said)
    has_roles = any(
        is_role(name) and (counts[name] > 1 or name.startswith(("THE ", "MR", "MS"))) for name in names
    )
    people = [name for name in names if " " in name or name in _ASKERS]
    take_turns = len(turns) >= _MIN_TURNS and 1 < len(names) < len(turns)
    is_dense = bool(turns) and len(turns) >= 0.1 * (turns[-1] - turns[0])
    is_speech = talk > 0.15 * len(turns) or (
        len(people) > 1 and sum(bool(FINISHED.search(words)) for words in said) > 0.7 * len(turns)
    )
    is_excerpt = len(people) == len(turns) > 1 and asks and len(turns) > 0.6 * len(labelled)
    if not (
        is_timed
        or (has_roles and (talk or take_turns))
        or (take_turns and is_dense and is_speech)
        or is_excerpt
    ):
        names = set()
    return [
        (block, label if label and (label.time or label.name in names) else None) for block, label in labelled
    ]


def _is_one_word(name: str) -> bool:
    return " " not in name and not name.isupper() and name not in _ASKERS


def _spoken(labelled: Labelled) -> Iterator[Block]:
    """Gives each block its speaker and time, and drops its label."""
    turns = [index for index, (_, label) in enumerate(labelled) if label]
    # What follows the last turn is the page's own, unless turns run to several paragraphs.
    runs_on = len(turns) == 1 or sum(b - a > 2 - bool(_words(*labelled[a])) for a, b in pairwise(turns)) > (
        0.1 * len(turns)
    )
    speaker: str | None = None
    seconds: float | None = None
    waiting: Block | None = None  # A label that stands above its words.
    for index, (block, label) in enumerate(labelled):
        if label:
            speaker = label.name or speaker
            seconds = label.seconds if label.time or not waiting else seconds
            if not _words(block, label):
                waiting = block
                continue
            block = replace(without_lead(block, label.end), kind="text")
        elif waiting and _SPELT_TIME.fullmatch(block.text):
            continue
        elif waiting and block.kind != "row":
            lead = waiting.text if waiting.places is block.places else ""
            block = replace(block, kind="text", lead=lead)
        elif (index > turns[-1] and not runs_on) or _is_aside(block, labelled[index - 1][0]):
            speaker, seconds = None, None
        if seconds is not None and (voice := _NEW_VOICE.match(block.text)):
            block, speaker = without_lead(block, voice.end()), label.name if label else None
        is_said = block.kind in ("text", "item") and not _NOT_SPEECH.match(block.text)
        if is_said and (label or waiting or not is_heading_label(block.text)):
            block = replace(block, speaker=speaker, times=() if seconds is None else ((0, seconds),))
        waiting = None
        yield block


def _words(block: Block, label: Label | None) -> str:
    return block.text[label.end if label else 0 :]


def _is_aside(block: Block, before: Block) -> bool:
    """A heading, or a side box, which comes after the text that it stands beside."""
    if (block.kind == "heading" or block.text.isupper()) and not _NOT_SPEECH.match(block.text):
        return True
    if not block.boxes or not before.boxes:
        return False
    (page, _, top, _, _), (last_page, _, last_top, _, _) = block.boxes[0][2], before.boxes[-1][2]
    return (page, top) < (last_page, last_top)


def _joined_cues(blocks: list[Block]) -> Iterator[Block]:
    """Joins what one person says across cues, so that "we did" isn't parted from "not borrow"."""
    timed = [block.text for block in blocks if block.times]
    punctuated = (
        sum(len(re.findall(r"[.?!](?: |$)|[。？！]", text)) for text in timed) > sum(map(len, timed)) / 300
    )
    said: list[Block] = []
    words = 0
    for block in blocks:
        if said and not _goes_on(said[-1], block, punctuated or words <= UNPUNCTUATED_WORDS):
            yield joined(said)
            said, words = [], 0
        said.append(block)
        words += block.text.count(" ") + 1
    if said:
        yield joined(said)


def _goes_on(before: Block, block: Block, has_room: bool) -> bool:
    is_new_voice = block.lead.endswith((">", "> ", "- ", "– "))
    if before.speaker != block.speaker or is_new_voice or FINISHED.search(before.text[-6:]):
        return False
    if before.times and block.times:
        return has_room or not may_cut(before.text, block.text)
    return bool(block.speaker) and block.kind == before.kind == "text" and block.text[0].islower()
