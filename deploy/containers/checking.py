"""What a newsroom does on its first day, for each deployment to go through."""

import textwrap

import httpx
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from tests.support.documents import docx, lines, pdf, saved
from tests.support.stack import eventually

PATIENCE = 300
YEARBOOK = """The island's trade was slow in 2019.
Ferry arrivals fell 21 percent in 2019.
The harbour was opened in 1911.
Most visitors come in the summer."""
DRAFT = "Ferry arrivals fell 12 percent in 2019. The harbour was opened in 1911."
RUSSIAN = (
    "Число туристов на острове в прошлом году сократилось на двенадцать процентов. "
    "Министерство сообщило, что паромы ходили реже, а гостиницы закрылись раньше обычного."
)


def api_client(url, token):
    """Every request has a new connection, and so goes to the next replica."""
    headers = {"Authorization": f"Bearer {token}", "Connection": "close"}
    return httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=PATIENCE)


def get(api, path):
    return api.get(path).raise_for_status().json()


def post(api, path, **options):
    return api.post(path, **options).raise_for_status().json()


def scan(text):
    image = Image.new("L", (1300, 300), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 32)
    ImageDraw.Draw(image).multiline_text((30, 30), textwrap.fill(text, 60), font=font, spacing=14)
    return saved(image)


def sign_in(browser, link):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(link)
        expect(page.get_by_role("heading", name="What are you checking?")).to_be_visible()


def check_a_draft(api):
    """Gives the findings for a Word file with one wrong figure, against a PDF."""
    story = f"/stories/{post(api, '/stories', json={'title': 'A speech'})['id']}"
    post(api, f"{story}/documents", files={"file": ("yearbook.pdf", pdf(lines(YEARBOOK)))})
    post(
        api,
        f"{story}/draft",
        files={"file": ("speech.docx", docx(f"<w:p><w:r><w:t>{DRAFT}</w:t></w:r></w:p>"))},
    )

    def finished():
        answer = api.get(f"{story}/findings")
        return answer.is_success and not answer.json()["pending"] and answer.json()["items"]

    return [item["finding"] for item in eventually(finished, PATIENCE, every=1)]


def add_file(api, topic, name, content):
    """Gives the document's path and its sentences, once they have suggestions."""
    [added] = post(api, f"{topic}/documents", files={"file": (name, content)})["items"]
    document = f"/documents/{added['id']}"
    await_suggestions(api, document)
    return document, [sentence["text"] for sentence in get(api, document)["sentences"]]


def await_suggestions(api, document):
    def fresh():
        assert api.get(document).json().get("state") != "failed", get(api, document)
        answer = api.get(f"{document}/suggestions")
        return answer.is_success and not answer.json()["stale"]

    eventually(fresh, PATIENCE, every=1)


def new_topic(api):
    return f"/topics/{post(api, '/topics', json={'claim': 'Fewer people came by ferry'})['id']}"


def teach(api):
    """Labels a PDF, and gives the model version that comes of it, once MLflow has it."""
    topic = new_topic(api)
    document, sentences = add_file(api, topic, "yearbook.pdf", pdf(lines(YEARBOOK)))
    assert sentences == YEARBOOK.splitlines()
    api.put(f"{document}/labels/1", json={"evidence": True}).raise_for_status()
    post(api, f"{document}/finish")

    def registered():
        versions = get(api, f"{topic}/model/versions")["items"]
        return [version for version in versions if version["registration"] == "done"]

    return eventually(registered, PATIENCE, every=1)[0]


def mlflow_versions(url, password):
    """The name and revision of each version."""
    path = "/api/2.0/mlflow/model-versions/search?max_results=10000"
    found = httpx.get(url + path, auth=("admin", password), timeout=PATIENCE).raise_for_status().json()
    return [
        (version["name"], {tag["key"]: tag["value"] for tag in version.get("tags", [])}.get("revision"))
        for version in found.get("model_versions", [])
    ]
