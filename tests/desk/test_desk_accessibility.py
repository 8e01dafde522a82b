import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import expect_mark, expect_saved, press
from tests.support.desk_texts import CLAIM, ScriptedSuggestions, long_text

WIDTH_BEYOND_WINDOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_nothing_serious_and_nothing_overflows(new_checker, scheme, width):
    checker = new_checker(admin=True, color_scheme=scheme, viewport={"width": width, "height": 800})
    topic, [document] = checker.new_topic(CLAIM, {"title": "Log", "text": long_text(10)})
    page = checker.page
    problems, asked = [], []
    checker.context.on("request", lambda request: asked.append(request.url))

    def check(landmark):
        expect(page.get_by_text(landmark).first).to_be_visible()
        expect(page.get_by_text("Loading…")).to_have_count(0)
        problems.extend(
            (landmark, violation["id"], [node["html"] for node in violation["nodes"]])
            for violation in Axe().run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        )
        assert page.evaluate(WIDTH_BEYOND_WINDOW) <= 0, landmark

    checker.visit("/")
    check("No password?")
    checker.sign_in()
    check("Your topics")

    ScriptedSuggestions(page, 10, {4: 0.35, 5: 0.5, 6: 0.9})
    checker.read(document)
    expect_mark(page, 4, "suggested")
    press(page, "a j r j s j c")
    expect_saved(page)
    check("3 accepted")
    press(page, "?")
    check("Previous sentence")
    press(page, "Escape f Enter")
    check("Copy citation")
    for path, landmark in {
        f"/topics/{topic}": "Wrongly suggested",
        f"/topics/{topic}/sources": "10 sentences",
        f"/topics/{topic}/model": "Not evidence",
        f"/topics/{topic}/team": "Add member",
        "/account": "Create a token",
        "/admin": "Services",
    }.items():
        checker.visit(path)
        check(landmark)
    assert problems == []
    assert asked and all(url.startswith(checker.url) for url in asked)
