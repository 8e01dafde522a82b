"""Users' text can't turn our own words round, in the page or in a report."""

import re

from playwright.sync_api import expect

from tests.support.browser import expect_saved, press, sentence
from tests.support.stack import eventually

OVERRIDE = "\u2069\u202e"
HEBREW = "התיירות ירדה בשנה שעברה."
# Whether the letters of these words stand side by side, from left to right.
IN_ORDER = """(element, words) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(words));
  const [node, range] = [walker.currentNode, new Range()];
  const start = node.data.indexOf(words);
  const boxes = [...words].map((_, at) => {
    range.setStart(node, start + at);
    range.setEnd(node, start + at + 1);
    return range.getBoundingClientRect();
  });
  return boxes.every((box, at) => !at || Math.abs(box.left - boxes[at - 1].right) < 2);
}"""


def in_order(locator, words):
    expect(locator).to_contain_text(words)
    return locator.evaluate(IN_ORDER, words)


def test_the_page_keeps_its_words_in_order_and_quotes_where_they_are(checker):
    page = checker.page
    sentences = [f"It {OVERRIDE}said “ירידה” of arrivals.", "The rest is plain."]
    first = {"sentences": sentences, "title": f"Memo {OVERRIDE}one"}
    topic, [document] = checker.new_topic(f"Arrivals {OVERRIDE}fell", first)
    checker.read(document)

    assert in_order(sentence(page, 1), "The rest is plain.")
    assert "\u202e" not in page.title() and "Memo" in page.title()
    sentence(page, 0).evaluate(
        "({firstChild: t}) => getSelection().setBaseAndExtent(t, t.length - 9, t, t.length - 1)"
    )
    press(page, "q")
    expect(sentence(page, 0)).to_have_class(re.compile("accepted"))
    expect_saved(page)
    [passage] = checker.get(f"/topics/{topic}/evidence")["passages"]
    assert passage["quote"].startswith("arrivals") and passage["lead"].startswith(f"It {OVERRIDE}said")

    for title in (f"Memo {OVERRIDE}one", HEBREW):
        page.evaluate(
            "async (text) => (await import('/static/ui/toast.js')).toast(text)", f"“{title}” 3 are left"
        )
        assert in_order(page.locator("#toast"), "3 are left")


def test_a_report_keeps_its_words_in_order_and_its_links_whole(checker):
    page, api, url = checker.context.new_page(), checker.api, "https://news.example/חדשות"
    story = f"/stories/{api.post('/stories', json={'title': 'A speech'}).json()['id']}"
    api.post(f"{story}/documents", json={"sentences": [HEBREW], "title": "ספר", "url": url})
    api.post(f"{story}/draft", json={"text": f"Arrivals {OVERRIDE}fell.\n\n{HEBREW}"})
    draft = eventually(lambda: (read := api.get(f"{story}/draft").json()).get("sentences") and read)
    for each in draft["sentences"]:
        statement = {"draft_id": draft["id"], "sentence": each["index"]}
        api.post(f"{story}/claims", json={"claim": each["text"], "statement": statement}).raise_for_status()

    page.set_content(api.get(f"{story}/report?format=html").text)

    tags = page.locator(".draft .state").all()
    assert len(tags) == 2 and all(in_order(tag, tag.text_content()) for tag in tags)
    assert page.locator(".draft p").last.evaluate("(p) => getComputedStyle(p).direction") == "rtl"
    assert page.locator(".sources a").get_attribute("href") == url
    markdown = api.get(f"{story}/report?format=md").text
    assert "\u202e" not in markdown and f"\u2068{HEBREW}\u2069 **" in markdown
    assert OVERRIDE in checker.get(f"{story}/draft")["sentences"][0]["text"]
