"""An e-mail's text, with its sender, date and subject. Its attachments are documents of their own."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from itertools import groupby

from evidesk.files.decoding import clean, decode_declared, one_line
from evidesk.files.filetypes import FileType
from evidesk.files.isolation import Progress
from evidesk.files.mail import attachments, bodies, messages, payload
from evidesk.sources import Citation
from evidesk.text.segmentation import segment
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.markup import html_passages

_QUOTED = "Quoted from an earlier message, so these may not be the sender's words."
_ATTACHED = (
    "Its attachments are not part of this text. If they aren't among the sources, add the mail as a file."
)
_QUOTE_MARKS = re.compile(r"(?: {0,3}>(?!=?\d) ?|> ?)*")
_QUOTES = (
    "ancestor-or-self::blockquote[@type='cite' or contains(@class, 'quote')]"
    "|ancestor-or-self::blockquote[contains(preceding-sibling::*[normalize-space()][1], ' wrote:')]"
    "|ancestor-or-self::*[contains(@class, 'yahoo_quoted')]"
)
# What mail programs put above an earlier message that they don't indent.
_RULE = re.compile(r"-{2,} ?[^\W\d][\w ]{5,30} ?-{2,}")
_FORWARD = re.compile(r"(?i)messag|mensa[jg]e|nachricht|bericht")
_HEADER = re.compile(r"\*?(From|Von|De|Da|Van|Från|Fra|Od) ?:\*? +(.+?)(?= (?:Sent|Date|To):|$)")
_NEXT_HEADER = re.compile(
    r"\b(Sent|Date|To|Subject|Gesendet|Datum|Envoyé|Enviad[oa]( el)?|Fecha|Data|Inviato|Verzonden) ?:"
)
_WROTE = re.compile(
    r"On .{6,60}\d:\d\d(?::\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?(?: [+-]\d{4})?,? (.{1,120}?) wrote:$"
)
_ADDRESS = re.compile(r" ?[<\[](mailto:)?\s*\S+@\S+\s*[>\]]")

Paragraph = tuple[int, Block]
"""With how many times over it is quoted."""


def read(content: bytes, progress: Progress) -> Content:
    is_outlook, is_mailbox = (
        content.startswith(b"\xd0\xcf"),
        content.lstrip(b"\xef\xbb\xbf").startswith(b"From "),
    )
    kind = FileType.MSG if is_outlook else FileType.MBOX if is_mailbox else FileType.EML
    readings = [_message(message) for message in messages(content, kind)]
    if len(readings) == 1:
        return readings[0]
    # A mailbox that was fetched from a URL, and so was not split on upload.
    return Content(
        [
            block if block.warnings else replace(block, speaker=each.citation.author, sent=each.citation.date)
            for each in readings
            for block in each.blocks
        ],
        warning=_ATTACHED if any(each.warning for each in readings) else None,
    )


def _message(message: EmailMessage) -> Content:
    subject = one_line(str(message.get("Subject", "")))
    sent = getattr(message.get("Date"), "datetime", None)
    citation = Citation(subject or None, _sender(message), date=sent and sent.date().isoformat())
    blocks = [
        Block(subject, "heading"),
        *_attributed([each for part in bodies(message) for each in _body(part)]),
    ]
    attached = [Block(f"Attachment: {name}", "note") for name, _ in attachments(message)]
    return Content(blocks + attached, citation, warning=_ATTACHED if attached else None)


def _sender(message: EmailMessage) -> str | None:
    """The name with the address, since anyone can give any name."""
    header = message.get("From", "")
    addresses = getattr(header, "addresses", ())
    senders = [
        f"{each.display_name} <{each.addr_spec}>" if each.display_name else each.addr_spec
        for each in addresses
    ]
    is_sound = senders and all(each.domain for each in addresses)
    return "; ".join(senders) if is_sound else str(header).replace('"', "").strip() or None


def _body(part: EmailMessage) -> Iterator[Paragraph]:
    text = clean(decode_declared(payload(part), part.get_content_charset()))
    if not text.strip():
        return
    if part.get_content_subtype() == "html":
        for passage in html_passages(text):
            depth = len(passage.parent.xpath(_QUOTES))
            yield from ((depth, block) for block in passage.blocks)
        return
    lines = [(marks[0].count(">"), line[marks.end() :]) for line, marks in _marked_lines(text)]
    for depth, group in groupby(lines, key=lambda line: line[0]):
        plain = "\n".join(line for _, line in group)
        if str(part.get_param("format")).lower() == "flowed":
            space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            plain = re.sub(r"(?<!--) \n(?!\n)", space, plain)
        for _, together in groupby(segment(plain), key=lambda sentence: sentence.block):
            sentences = list(together)
            words = one_line(plain[sentences[0].start : sentences[-1].end])
            yield depth, Block(words, "item" if sentences[0].kind == "item" else "text")


def _marked_lines(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    lines = text.split("\n")
    for index, line in enumerate(lines):
        # Mailboxes escape a line that starts with "From ". A quoted one has quoted neighbours.
        if (
            line.startswith(">From ")
            and sum(each[:1] == ">" for each in lines[max(0, index - 1) : index + 2]) == 1
        ):
            line = line[1:]
        if marks := _QUOTE_MARKS.match("" if re.match(r">=?\d", line) else line):  # ">50%" is a figure.
            yield line, marks


def _attributed(paragraphs: list[Paragraph]) -> Iterator[Block]:
    """Warns on what earlier messages said, and names their writers where the mail does."""
    writers: dict[int, str | None] = {}
    for index, (depth, block) in enumerate(paragraphs):
        nearby = " ".join(each.text for _, each in paragraphs[index : index + 3])
        if (header := _HEADER.match(block.text)) and _NEXT_HEADER.search(nearby):
            writers[depth] = _ADDRESS.sub("", header[2]) or header[2]
        elif _RULE.match(block.text) and _FORWARD.search(block.text):
            writers[depth] = None
        if depth or depth in writers:
            warnings = tuple((word.start(), _QUOTED) for word in re.finditer(r"\w+", block.text))
            yield replace(block, warnings=block.warnings + warnings, speaker=writers.get(depth))
        else:
            yield block
        if wrote := _WROTE.match(block.text):
            writers[depth + 1] = _ADDRESS.sub("", wrote[1]) or wrote[1]
            # Some programs don't indent the earlier message.
            if all(later <= depth for later, _ in paragraphs[index + 1 : index + 2]):
                writers[depth] = writers[depth + 1]
