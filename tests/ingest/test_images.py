import pytest
from PIL import Image, ImageDraw, ImageFont

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files import pictures
from evidesk.files.isolation import no_progress
from evidesk_ingest.readers import image as image_reader
from evidesk_ingest.readers.doubts import Doubt
from tests.support import needs
from tests.support.documents import read, saved, texts

POST = "The pier will not reopen before May."
FONT = ImageFont.load_default(18)


def screenshot(ground="white", ink="black", mode="RGB"):
    image = Image.new(mode, (400, 80), ground)
    ImageDraw.Draw(image).text((20, 30), POST, ink, FONT)
    return image


def test_a_dark_screenshot_is_read_with_a_warning_and_a_box():
    needs.program("tesseract")
    extracted = read(saved(screenshot("#15202b", "white")))
    [sentence] = extracted.sentences
    assert (texts(extracted), sentence.warning, extracted.ocr) == ([POST], Doubt.OCR, True)
    [(_, left, top, right, bottom)] = sentence.boxes
    expected = (20, 34, 20 + FONT.getlength(POST), 52)
    assert (left * 400, top * 80, right * 400, bottom * 80) == pytest.approx(expected, abs=4)


def test_messages_stay_apart_and_a_black_box_is_a_redaction():
    needs.program("tesseract")
    image = Image.new("RGB", (400, 170), "white")
    pen = ImageDraw.Draw(image)
    pen.text((20, 20), "did you pay", "black", FONT)
    pen.rectangle((120, 20, 190, 42), "black")
    pen.text((197, 20), "last week", "black", FONT)
    pen.rounded_rectangle((170, 66, 390, 112), 14, "#0b84ff")
    pen.text((190, 78), "no we never paid him", "white", FONT)
    pen.text((20, 132), "thanks for telling me", "black", FONT)
    assert texts(read(saved(image))) == [
        "did you pay [redacted] last week",
        "no we never paid him",
        "thanks for telling me",
    ]


def test_a_picture_opens_as_viewers_show_it():
    turned = Image.Exif()
    turned[0x0112] = 6
    assert pictures.picture(saved(screenshot().rotate(90, expand=True), "JPEG", exif=turned)).size == (
        400,
        80,
    )
    assert pictures.picture(saved(screenshot((0, 0, 0, 0), mode="RGBA"))).getpixel((0, 0)) == (255, 255, 255)
    assert pictures.picture(saved(Image.new("I;16", (2, 2), 0x8000))).getpixel((0, 0)) == (128, 128, 128)
    pages = saved(screenshot(), "TIFF", save_all=True, append_images=[screenshot("black")])
    assert (pictures.page_count(pages), pictures.picture(pages, 2).getpixel((0, 0))) == (2, (0, 0, 0))


def test_failures(monkeypatch, tmp_path):
    with pytest.raises(BadInputError, match="truncated or damaged"):
        pictures.picture(saved(screenshot())[:-600])
    with pytest.raises(TooLargeError, match="80 million pixels"):
        pictures.picture(saved(Image.new("1", (9000, 9000))))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadInputError, match="Tesseract"):
        image_reader.read(saved(screenshot()), no_progress)
