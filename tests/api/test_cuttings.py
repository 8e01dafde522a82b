import base64
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import update

from evidesk.jobs.queue import Kind
from evidesk.storage.tables import Document, Sentence
from evidesk_gateway.sources.cuttings import service
from tests.support.documents import lines, pdf

PAGES = (
    lines("Farms may not burn stubble. Fines apply.")
    + lines("The rule was made by the council after a", y=600),
    lines("long debate in the spring."),
)


@pytest.fixture
def document(checker):
    added = checker.ok("POST", f"/topics/{checker.topic()}/documents", files={"file": ("a.pdf", pdf(*PAGES))})
    checker.system.work(Kind.EXTRACT)
    return added["items"][0]["id"]


def picture(checker, path, **params):
    response = checker.get(path, params=params)
    assert (response.status_code, response.headers["content-type"]) == (200, "image/png")
    return Image.open(io.BytesIO(response.content))


def outline(image):
    """The bounds of what is orange, in pixels."""
    red, _, blue = np.asarray(image.convert("RGB"), int).transpose(2, 0, 1)
    return Image.fromarray(red - blue > 150).getbbox()


def source_of(checker, document):
    with checker.system.database.read() as session:
        return session.get(Document, document).source_id


def test_the_page_and_the_cutting_outline_the_sentence(checker, document):
    page = picture(checker, f"/documents/{document}/page", first=1)
    assert [edge * 612 / page.width for edge in outline(page)] == pytest.approx((237, 89, 315, 105), abs=2)

    cutting = picture(checker, f"/documents/{document}/cutting", first=1)
    left, _, right, _ = outline(cutting)
    assert right - left == outline(page)[2] - outline(page)[0]
    assert cutting.height < page.height / 15

    passage = (source_of(checker, document), 1, 1)
    [url] = service.embedded_cuttings(checker.system.database, [passage]).values()
    assert Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).tobytes() == cutting.tobytes()


def test_a_sentence_over_two_pages_is_shown_on_both(checker, document):
    path = f"/documents/{document}"
    assert [page["number"] for page in checker.read(f"{path}/place", first=2)["pages"]] == [1, 2]
    assert outline(picture(checker, f"{path}/page", first=2, page=2))
    one, two = (picture(checker, f"{path}/cutting", first=index).height for index in (1, 2))
    assert two > 2 * one


def test_without_boxes_the_page_has_no_outline(checker, document):
    source, path = source_of(checker, document), f"/documents/{document}"
    with checker.system.database.write() as session:
        session.execute(update(Sentence).where(Sentence.source_id == source).values(boxes=None))

    assert checker.read(f"{path}/place")["pages"] == [{"number": 1, "top": None}]
    assert outline(picture(checker, f"{path}/page")) is None
    assert "Read it again" in checker.get(f"{path}/cutting").json()["detail"]
    assert service.embedded_cuttings(checker.system.database, [(source, 0, 0)]) == {}


def test_refusals(checker, document):
    stranger, text = checker.system.checker(), checker.add(checker.topic())
    for what in ("place", "page", "cutting"):
        assert stranger.get(f"/documents/{document}/{what}").status_code == 404
        assert checker.get(f"/documents/{text}/{what}").status_code == 404
        assert checker.get(f"/documents/{document}/{what}?first=3").status_code == 404
    assert checker.get(f"/documents/{document}/page?page=2").status_code == 404
    assert "must not be less" in checker.get(f"/documents/{document}/page?first=1&last=0").json()["detail"]


def test_a_slow_page_holds_up_no_label(checker, document, monkeypatch):
    drawing, labelled = threading.Event(), threading.Event()

    def slow(*arguments, **options):
        drawing.set()
        assert labelled.wait(20)
        return ""

    monkeypatch.setattr(service, "run_isolated", slow)
    with ThreadPoolExecutor() as pool:
        page = pool.submit(checker.get, f"/documents/{document}/page")
        assert drawing.wait(20)
        checker.label(document, 0)
        labelled.set()
    assert page.result().status_code == 200
