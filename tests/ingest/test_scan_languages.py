import subprocess
import textwrap

import pytest
from PIL import Image, ImageDraw, ImageFont

from evidesk.errors import BadInputError
from evidesk.files.isolation import no_progress
from evidesk_ingest.readers import image as image_reader
from evidesk_ingest.readers.pdf import scan_languages, tesseract
from tests.support import needs
from tests.support.documents import saved

pytestmark = pytest.mark.slow

RUSSIAN = (
    "Число туристов на острове в прошлом году сократилось на двенадцать процентов. "
    "Министерство сообщило, что паромы ходили реже, а гостиницы закрылись раньше обычного."
)
GERMAN = (
    "Größere Fähren können den Hafen nicht mehr anlaufen. Die Zahl der Gäste ist deshalb im vergangenen "
    "Jahr um zwölf Prozent gesunken, und sie wird auch in diesem Jahr nicht wieder steigen."
)


def scan(text):
    needs.program("tesseract")
    image = Image.new("L", (1300, 300), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 32)
    ImageDraw.Draw(image).multiline_text((30, 30), textwrap.fill(text, 60), font=font, spacing=14)
    return image


@pytest.mark.parametrize(("text", "name"), [(RUSSIAN, "Russian.*ocr-rus"), (GERMAN, "German.*ocr-deu")])
def test_a_scan_in_a_language_that_is_not_installed_is_refused_by_name(monkeypatch, text, name):
    monkeypatch.setattr(scan_languages, "installed_languages", lambda: ["eng"])
    with pytest.raises(BadInputError, match=name):
        image_reader.read(saved(scan(text)), no_progress)


@pytest.mark.parametrize(("text", "language"), [(RUSSIAN, "rus"), (GERMAN, "deu")])
def test_a_page_after_an_english_one_is_read_in_its_own_language_without_trying_all(
    monkeypatch, text, language
):
    image, tried = scan(text), []
    if language not in tesseract.installed_languages():
        needs.missing(f"tesseract-ocr-{language}")
    monkeypatch.setattr(
        scan_languages, "installed_languages", lambda: ["afr", "ara", "deu", "eng", "fra", "rus"]
    )
    monkeypatch.setattr(
        scan_languages, "recognise", lambda *given: tried.append(given[2]) or tesseract.recognise(*given)
    )

    lines, _ = scan_languages.read_in_own_language(image, 200, "eng")

    assert ["".join(word.itertext()).strip() for line in lines for word in line] == text.split()
    assert tried == ["eng", f"{language}+eng"]


def test_what_is_no_language_is_not_listed(monkeypatch):
    listed = b"List of available languages (5):\neng\nosd\nsnum\nscript/Latin\njpn_vert\n"
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], 0, listed))

    assert tesseract.installed_languages.__wrapped__() == ["eng"]
