"""Bytes to text, as people really save it: any common encoding, any line ends, stray control characters."""

import re
import unicodedata
from collections.abc import Sequence

import chardet
from chardet.output_names import PREFERRED_SUPERSET
from chardet.registry import lookup_encoding

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# What today's programs save. Given all that it knows, chardet takes a Windows "£5" for DOS Hungarian.
COMMON_ENCODINGS = (
    *_UNICODE,
    *("ascii", "cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp1258", "mac-roman", "iso8859-2", "koi8-r", "koi8-u"),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "gb18030", "iso2022_jp_2"),
)
# chardet follows a page's own declaration only if it names a candidate.
_PAGE_ENCODINGS = (
    *COMMON_ENCODINGS,
    *(f"iso8859-{part}" for part in (1, 4, 5, 6, 7, 8, 9, 13, 15, 16)),
    *("cp866", "euc_kr", "shift_jis_2004", "tis-620"),
)

# "£5", "¥5" and "m³", which chardet's statistics of letters don't know.
_SIGN = re.compile(
    rb"(?<![\w\x80-\xff])(?:[\xa3\xa5]\d|(?:\xa3(?:m|bn)?(?!\.)|[ck]?m[\xb2\xb3])(?![\w\x80-\xff]))"
)
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
_LATIN_PAGES = ("cp1250", "cp1252", "cp1254", "cp1257")
_FEW_ACCENTS = 20

_LINE_END = re.compile("\r\r?\n|[\r\v\x85\u2028]")
# Terminal colour codes go whole. Joiners and direction marks stay: some scripts and emoji need them.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def decode(content: bytes, candidates: Sequence[str] = COMMON_ENCODINGS) -> str:
    """The text, without a byte order mark. Bytes that spell nothing become U+FFFD."""
    return _mixed(content) or content.decode(encoding_of(content, candidates), "replace")


def guessed_letters(content: bytes) -> set[str]:
    """The accented letters that `decode` can only guess, in a file with too few to show its encoding."""
    if content.isascii() or (name := encoding_of(content)) in _UNICODE:
        return set()
    letters = [letter for letter in re.findall(r"[^\x00-\x7f]", decode(content)) if letter.isalpha()]
    return {
        letter
        for letter in (letters if len(letters) < _FEW_ACCENTS else ())
        if any(letter.encode(name, "replace").decode(page, "replace") != letter for page in _LATIN_PAGES)
    }


def decode_page(content: bytes) -> str:
    """As `decode`, with the encoding that a web page names in itself."""
    return decode(content, _PAGE_ENCODINGS)


def decode_declared(content: bytes, charset: str | None) -> str:
    """As `decode_page`, in the charset that a header declares. Only bytes that are Unicode outrank it."""
    name = lookup_encoding(charset or "")
    return decode(content, (PREFERRED_SUPERSET.get(name, name), *_UNICODE) if name else _PAGE_ENCODINGS)


def encoding_of(content: bytes, candidates: Sequence[str] = COMMON_ENCODINGS) -> str:
    """The name of the codec that reads `content`. The first candidate stands if none fits."""
    if "cp1252" in candidates and not content.isascii() and (sign := _SIGN.search(content)):
        candidates = [
            name
            for name in candidates
            if name in _UNICODE or sign[0].decode(name, "replace") == sign[0].decode("cp1252")
        ]
    name = chardet.detect(
        content,
        max_bytes=len(content) + 1,  # A file's first accent may be on its last line.
        include_encodings=candidates,
        no_match_encoding=candidates[0],
        compat_names=False,
    )["encoding"]
    # As in browsers, ISO 8859-1 means Windows-1252. ASCII may be only the start of a stream.
    return PREFERRED_SUPERSET.get(name, name) if name and name != "ascii" else candidates[0]


def _mixed(content: bytes) -> str | None:
    """Reads UTF-8 with some Windows text in it, as when one program adds to another's file."""
    text = content.decode("utf-8-sig", "surrogateescape")
    if not (strays := _STRAY_BYTES.findall(text)) or b"\0" in content[:1000]:
        return None
    # Other encodings spell a few characters of UTF-8 by chance, but among long runs of bytes that spell none.
    valid = re.sub("[\x00-\x7f\udc80-\udcff]+", "", text)
    western, count = len(valid.encode("cp1252", "ignore")), sum(map(len, strays))
    if len(valid) < 8 * count and (not western or count > 1.1 * len(strays) or len(valid) > 2 * western):
        return None
    return _STRAY_BYTES.sub(_windows_character, text)


def _windows_character(stray: re.Match[str]) -> str:
    """Several bytes together are more likely a character of UTF-8 that was cut short."""
    raw = stray[0].encode("ascii", "surrogateescape")
    return raw.decode("cp1252" if len(raw) == 1 else "utf-8", "replace")


def clean(text: str) -> str:
    """Composed text with `\\n` line ends, and no control characters but those, tabs and form feeds."""
    text = _LINE_END.sub("\n", text)
    text = _INVISIBLE.sub("", text.replace("\u2029", "\n\n"))
    return unicodedata.normalize("NFC", storable(text))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def storable(text: str) -> str:
    """The same length of text, less what PostgreSQL and UTF-8 can't hold."""
    return _UNSTORABLE.sub("\ufffd", text)
