import pytest

from tests.support.stories import Story
from tests.support.system import CLAIM, REPORT


@pytest.mark.slow
def test_finishing_a_source_again_renews_a_rejection_from_an_earlier_wording(checker):
    story = Story(checker)
    editor, source, topic = story.invite(), story.add(REPORT), story.claim(CLAIM)
    document = story.documents(topic)[source]
    editor.label(document, 1, evidence=False)
    checker.ok("PATCH", f"/topics/{topic}", json={"claim": "Arrivals fell 21% in 2019"})
    for index in 1, 2:
        checker.label(document, index, stance="supports")
    assert story.checklist()[topic]["state"] == "supported"

    editor.finish(document)

    [passage] = checker.read(f"/topics/{topic}/evidence", scope="team")["passages"]
    assert (passage["disputed"], [vote["outdated"] for vote in passage["votes"]]) == (True, [False, False])
    assert story.checklist()[topic]["state"] == "disputed"
