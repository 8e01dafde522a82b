"""Runs Tesseract, in the languages that it has installed."""

import io
import os
import re
import shutil
import subprocess
from functools import cache
from typing import Any

from lxml import etree
from PIL import Image

from evidesk.errors import BadInputError


def has_tesseract() -> bool:
    return shutil.which("tesseract") is not None


@cache
def installed_languages() -> list[str]:
    listed = _run(["--list-langs"]).decode().splitlines()[1:]
    return [name for name in listed if not re.fullmatch("osd|equ|snum|script/.*|.*_vert", name)]


def detect_script(image: Image.Image, dpi: int) -> tuple[str, float]:
    """Gives the script's name and how sure that is, whichever side is up. Too little text gives 0."""
    options = ["--psm", "0", "--dpi", str(max(70, dpi)), "-c", "min_characters_to_try=10"]
    try:
        printed = _run(["-", "-", *options], _bytes(image)).decode()
    except BadInputError:
        return "", 0
    fields = dict(line.split(": ", 1) for line in printed.splitlines() if ": " in line)
    return fields.get("Script", ""), float(fields.get("Script confidence", 0))


def recognise(image: Image.Image, dpi: int, languages: str) -> list[Any]:
    """Gives the lines of hOCR, each of which holds its words."""
    options = ["--dpi", str(max(70, dpi)), "-l", languages, "-c", "tessedit_create_hocr=1"]
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    tree = etree.fromstring(_run(["-", "-", *options], _bytes(image)), parser)
    return list(tree.xpath("//*[*[@class='ocrx_word']]"))


def confidence(lines: list[Any]) -> float:
    """From 0 to 100. Lines that aren't upright count as unread."""
    upright = [word for line in lines if "textangle" not in line.get("title") for word in line]
    return sum(numbers(word, "x_wconf")[0] for word in upright) / max(1, sum(map(len, lines)))


def numbers(element: Any, name: str) -> list[float]:
    found = re.search(rf"\b{name} ([^;]+)", element.get("title"))
    return [float(number) for number in found[1].split()] if found else []


def _bytes(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PPM")
    return buffer.getvalue()


def _run(arguments: list[str], content: bytes = b"") -> bytes:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # Its threads spin when the cores are busy.
    done = subprocess.run(
        ["tesseract", *arguments], env=environment, input=content, capture_output=True, check=False
    )
    if done.returncode:
        raise BadInputError("OCR failed on this scan. An operator should check that Tesseract works.")
    return done.stdout
