import quopri

import pytest

from evidesk.errors import BadInputError
from evidesk.sources import Citation
from tests.support.documents import read, rows, texts

PROSE = [
    "The council said on Monday that its new scheme had cut waiting times at the three clinics by half.",
    "Doctors in the region were not sure, because the figures for last winter were counted in another way.",
    "An independent audit is due to report on the matter in the spring, a spokesman for the council said.",
]
HEAD = """<title>Waiting times halved | The Example Post</title>
<meta name="author" content="Sam Example"><meta property="og:site_name" content="The Example Post">
<meta property="article:published_time" content="2021-03-04T10:00:00Z">
<link rel="canonical" href="https://news.example/waiting">"""


def page(middle="", head=HEAD):
    first, *rest = (f"<p>{sentence}</p>" for sentence in PROSE)
    return f"""<!DOCTYPE html><html><head>{head}</head><body>
    <nav><ul><li><a href="/">Home</a><li><a href="/sport">Sport</a></ul></nav>
    <article>{first}{middle}<div>Advertisement</div>{"".join(rest)}<script>track()</script></article>
    <footer><p>Copyright 1999 The Example Post. All rights reserved.</p></footer></body></html>"""


def test_the_article_comes_alone_with_its_citation():
    extracted = read(page("<p>Related: <a href='/x'>Ten clinics that you must see this year</a></p>"))
    assert texts(extracted) == PROSE
    url = "https://news.example/waiting"
    assert extracted.citation == Citation(
        "Waiting times halved", "Sam Example", "The Example Post", "2021-03-04", url
    )


def test_a_short_page_is_not_mistaken_for_its_cookie_notice():
    notice = "<div id=cookie-bar><p>We use cookies to improve this site and to show advertising.</p></div>"
    short = f"<html><nav><a href=/>Home</a></nav>{notice}<main><p>The clinic closes on Monday.</p></main>"
    assert texts(read(short)) == ["The clinic closes on Monday."]


def test_a_date_that_the_page_only_mentions_is_not_its_own():
    box = "<table><tr><th>Founded<td><span class='published'>1998-02-28</span></table>"
    assert read(page(box, head="")).citation.date is None


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ('It rose.<sup class="reference"><a href="#cite-1">[1]</a></sup>', "It rose."),
        ("It rose<sup>[<i>citation needed</i>]</sup> twice<sup>3,4</sup>.", "It rose twice."),
        ('It rose [<a href="#ref1">1</a>, <a href="#ref2">2</a>].', "It rose."),
        (
            "On the 1<sup>st</sup>, CO<sub>2</sub> filled 10<sup>6</sup> m<sup>3</sup>.",
            "On the 1st, CO2 filled 10⁶ m³.",
        ),
        (
            "<b>Un</b><i>fair</i> <em>and</em>\n<code>slow</code>&nbsp;&amp; <q>odd</q>.",
            "Unfair and slow & “odd”.",
        ),
        ("It <del>fell</del><ins>rose</ins><span hidden> not</span>&#1;<!-- x -->[sic].", "It rose [sic]."),
        ("It rose<br>\nand fell.", "It rose and fell."),
    ],
)
def test_a_quote_is_what_the_reader_saw(markup, shown):
    assert texts(read(page(f"<p>{markup}</p>"))) == [PROSE[0], shown, *PROSE[1:]]


def test_rows_carry_their_headers_through_merged_cells():
    table = """<table><tr><th rowspan=2>Region<th colspan=2>Rate<tr><th>2019<th>2020
    <tr><td rowspan=2><a href="/n">North</a><td>5.8<td>6.4. Est.<tr><td><td>7</table>"""
    assert rows(read(page(table))) == [
        {"Region": "North", "Rate / 2019": "5.8", "Rate / 2020": "6.4. Est."},
        {"Region": "North", "Rate / 2019": "", "Rate / 2020": "7"},
    ]


def test_a_table_that_lays_out_the_page_is_prose():
    old = f"<html><body><table><tr><td><a href=/>Home</a><td>{'<br><br>'.join(PROSE)}</table>"
    assert texts(read(old))[-3:] == PROSE


def test_tags_that_never_close_lose_nothing():
    endless = "".join(f"<div><font>Sentence number {number} is here." for number in range(1100))
    assert texts(read(f"<html><article>{endless}"))[-1] == "Sentence number 1099 is here."


def test_a_page_saved_as_one_file():
    top = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n--B\nContent-Type: text/html\n'
    top += "Content-Transfer-Encoding: quoted-printable\nContent-Location: https://news.example/saved\n\n"
    extracted = read(top.encode() + quopri.encodestring(page().encode()) + b"\n--B--\n")
    assert (texts(extracted), extracted.citation.url) == (PROSE, "https://news.example/saved")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (page("<div class='paywall'>Subscribe now to continue reading.</div>"), "paywall"),
        ("<html><div id=app></div><noscript>Please enable JavaScript to run this app.</noscript>", "no text"),
        ("<html><title>Just a moment...</title><p>Checking your browser.", "check for robots"),
    ],
    ids=["paywall", "scripts", "robots"],
)
def test_a_page_without_its_article_says_why(content, message):
    with pytest.raises(BadInputError, match=message):
        read(content)
