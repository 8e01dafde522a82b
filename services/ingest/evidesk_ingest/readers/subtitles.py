"""A transcript as running speech: a paragraph for each speaker's turn, which keeps its times."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from evidesk.files.decoding import clean, decode, one_line
from evidesk.files.isolation import Progress
from evidesk_ingest.readers.blocks import Block, Content, joined
from evidesk_ingest.readers.cues import Cue, cues
from evidesk_ingest.readers.speaker_labels import NAME, is_name
from evidesk_ingest.readers.transcripts import FINISHED, UNPUNCTUATED_WORDS, may_cut

_STYLING = re.compile(
    r"<rt>[^<>]*|</?(?:[biucv]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE
)
_VOICE = re.compile(r"<v(?:\.\S+)?\s([^<>]+)>")
_LABEL = re.compile(rf"(?:\[({NAME})\]:|[\[(]((?i:speaker)[ _]?\w{{1,3}})[\])]|({NAME}):)(?: +|$)")
# Zoom and its like start every cue with a display name, which may be anything: "iPhone (2)", "mara q".
_ANY_LABEL = re.compile(r"([^:：\[]{1,60})(?:: +|：)|\[([^\[\]]{1,60})\]:? +")
_TURN = re.compile(r"(?:>>+|[-–] |-(?=[^\W\d])|\[SPEAKER_TURN\])\s*")
_PAUSE_SECONDS = 2.0


@dataclass(frozen=True)
class _Line:
    text: str
    seconds: float
    pause: float | None
    """Seconds since the cue before, for a cue's first line."""
    speaker: str | None = None
    """Only where this line names one."""
    has_dash: bool = False


def read(content: bytes, progress: Progress) -> Content:
    lines = _labelled(list(_spoken_lines(cues(clean(decode(content))))))
    # Automatic captions have no full stops, and would make one endless sentence.
    speech = " ".join(line.text for line in lines)
    punctuated = len(re.findall(r"[.?!]\W*(?: |$)|[。？！]", speech)) > len(speech) / 300
    # Where nearly every cue names its speaker, one that doesn't may be anybody's.
    names_each_cue = sum(bool(line.speaker) for line in lines) > 0.7 * sum(
        line.pause is not None for line in lines
    )
    turns: list[tuple[str | None, list[_Line]]] = []
    for line in lines:
        before, said = turns[-1] if turns else (None, [])
        is_new_cue = line.pause is not None and said and FINISHED.search(said[-1].text)
        speaker = line.speaker or (None if line.has_dash or (names_each_cue and is_new_cue) else before)
        is_turn = speaker != before or (line.has_dash and not line.speaker)
        if not turns or is_turn or (said and _is_break(said, line, punctuated)):
            turns.append((speaker, []))
        if line.text:
            turns[-1][1].append(line)
    return Content([_block(speaker, said) for speaker, said in turns if said])


def _is_break(said: list[_Line], line: _Line, punctuated: bool) -> bool:
    if line.pause is None:
        return False
    if punctuated:
        return line.pause > _PAUSE_SECONDS and bool(FINISHED.search(said[-1].text))
    if not may_cut(said[-1].text, line.text):
        return False
    afresh = re.match(r"[A-Z][a-z]", line.text)
    is_long = sum(len(each.text.split()) for each in said[-40:]) > UNPUNCTUATED_WORDS
    return bool(afresh) or is_long or line.pause >= _PAUSE_SECONDS / 2


def _block(speaker: str | None, said: list[_Line]) -> Block:
    return joined([Block(line.text, times=((0, line.seconds),), speaker=speaker) for line in said])


def _labelled(lines: list[_Line]) -> list[_Line]:
    """Takes labels such as "MARA QUILL:" out of the speech. A colon in speech has to stay."""
    if any(line.speaker for line in lines):
        return lines
    if named := _named_in_every_cue(lines):
        return named
    labels = [_LABEL.match(line.text) for line in lines]
    labels = [label if label and is_name(label[1] or label[2] or label[3]) else None for label in labels]
    counts = Counter(label[0].strip() for label in labels if label)
    are_usual = bool(labels and labels[0]) and counts.total() > 1
    found = []
    for index, (line, label) in enumerate(zip(lines, labels, strict=True)):
        if label:
            name = label[1] or label[2] or label[3]
            starts_afresh = not index or line.has_dash or FINISHED.search(lines[index - 1].text)
            is_marked = not label[3] or line.has_dash or (name.isupper() and len(name) > 1)
            is_full_name = " " in name and (counts[label[0].strip()] > 1 or starts_afresh)
            if is_marked or is_full_name or (are_usual and (starts_afresh or counts[label[0].strip()] > 1)):
                line = replace(line, text=line.text[label.end() :], speaker=name)
        found.append(line)
    return found


def _named_in_every_cue(lines: list[_Line]) -> list[_Line]:
    """Gives the lines without their labels, or nothing unless nearly every cue has one and some recur."""
    labels = [None if line.pause is None else _ANY_LABEL.match(line.text) for line in lines]
    counts = Counter(label[0] for label in labels if label)
    cue_count = sum(line.pause is not None for line in lines)
    if counts.total() < max(3, 0.9 * cue_count) or len(counts) == counts.total():
        return []
    return [
        replace(line, text=line.text[label.end() :], speaker=label[1] or label[2]) if label else line
        for line, label in zip(lines, labels, strict=True)
    ]


def _spoken_lines(timed: Iterable[Cue]) -> Iterator[_Line]:
    previous: list[tuple[str | None, str]] = []
    ended, last = 0.0, ""
    for cue in timed:
        lines = list(_voiced(cue))
        # Rolling captions show the end of one cue again at the start of the next.
        repeated = max((n for n in range(1, 4) if lines[:n] == previous[-n:]), default=0)
        is_rolling = cue.start - ended < 0.05 and (len(lines) > repeated or cue.end - cue.start < 0.1)
        for index, (speaker, text) in enumerate(lines[repeated if is_rolling else 0 :]):
            # In the middle of a sentence, a dash before a figure is a minus sign.
            is_minus = re.match(r"[-–] \d", text) and last and last[-1].isalnum() and not _TURN.match(last)
            dash, last = None if is_minus else _TURN.match(text), text
            pause = None if index else cue.start - ended
            yield _Line(text[dash.end() :] if dash else text, float(cue.start), pause, speaker, bool(dash))
        previous, ended = lines or previous, cue.end


def _voiced(cue: Cue) -> Iterator[tuple[str | None, str]]:
    """A cue's lines, each with its speaker. One line may hold several."""
    speaker = cue.speaker and one_line(cue.speaker)
    for line in cue.lines:
        for index, piece in enumerate(_VOICE.split(line)):
            text = one_line(html.unescape(_STYLING.sub("", piece)))
            if index % 2:
                speaker = text
            else:
                turns = re.split(
                    r"\s(?=>>|\[SPEAKER_TURN\])|(?<=[.?!])\s(?=- ?[A-Z]|[A-Z][A-Z ]{2,30}: )", text
                )
                yield from ((speaker, turn) for turn in turns if turn)
