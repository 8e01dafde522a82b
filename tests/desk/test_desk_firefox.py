import pytest

from tests.support.browser import Checker
from tests.support.desk_texts import ARTICLE_SENTENCES, CLAIM
from tests.support.firefox import CONTROL, ENTER, firefox

pytestmark = pytest.mark.slow

NOTE_ERRORS = """window.faults = [];
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
    window.addEventListener(type, (e) => window.faults.push(`${e.message ?? e.reason ?? type}`));"""


def field(label):
    return f"//label[starts-with(., '{label}')]/*[self::input or self::textarea]"


@pytest.mark.long
def test_from_a_claim_through_the_reader_and_sifting_to_the_board(live, tmp_path):
    checker = Checker(live, browser=None)
    with firefox(tmp_path) as window:
        window.visit(checker.sign_in_link())
        window.run(NOTE_ERRORS)
        window.type(field("Claim"), CLAIM)
        window.click("//button[starts-with(., 'Start a topic')]")
        window.type(field("Paste links"), " ".join(ARTICLE_SENTENCES) + CONTROL + ENTER)
        window.find("//*[contains(text(), '6 sentences')]")
        window.click("//button[starts-with(., 'Read next')]")
        window.find("//*[@data-index='1'][contains(@class, 'suggested')]")

        window.press("j r u s e")
        window.type(field("Your note"), "Ask the operator." + ENTER)
        window.find("//body[not(dialog)]")
        window.press("z")
        rejected = ARTICLE_SENTENCES.index(window.text("//*[@data-sentence][@aria-current]"))
        window.press("r b")

        assert window.text("//section[starts-with(., 'Supports')]//blockquote") == ARTICLE_SENTENCES[1]
        window.find("//*[contains(@class, 'saving')][. = 'All saved']")
        assert window.run("return window.faults") == []
    [topic] = checker.get("/topics")["items"]
    [document] = checker.get(f"/topics/{topic['id']}/documents")["items"]
    assert checker.labels(document["id"]) == {
        1: (True, "supports", "Ask the operator."),
        rejected: (False, None, None),
    }
