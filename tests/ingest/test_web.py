import quopri

import pytest

from evidesk.errors import BadInputError
from evidesk.sources import Citation
from evidesk_ingest.readers.doubts import Doubt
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


def test_a_page_need_not_have_a_body_tag():
    assert texts(read("<!DOCTYPE html><title>T</title><main><p>It <s>fell</s> rose.</main>")) == ["It rose."]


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


@pytest.mark.parametrize(
    ("end", "is_cut"),
    [
        ("<div class='paywall'>Subscribe now to continue reading.</div>", True),
        ('<script type="application/ld+json">{"isAccessibleForFree": false}</script>', True),
        ("", False),
    ],
    ids=["notice", "mark", "free"],
)
def test_a_long_page_warns_of_its_paywall(end, is_cut):
    body = "".join(
        f"<p>The harbour board met {n} times last year, and approved the contract." for n in range(30)
    )
    assert ("paywall" in (read(f"<html><article>{body}</article>{end}").warning or "")) == is_cut


STRUCK, HIDDEN = Doubt.STRUCK.value, Doubt.HIDDEN.value


@pytest.mark.parametrize(
    ("markup", "css", "warning"),
    [
        ("<s>41</s>", "", STRUCK),
        ("<strike>41</strike>", "", STRUCK),
        ("<del><b>41</b></del>", "", STRUCK),
        ("<span style='TEXT-DECORATION: red line-through'>41</span>", "", STRUCK),
        ("<span class=old>41</span>", "p > .old { text-decoration-line: line-through }", STRUCK),
        ("<span class=x>41</span>", "@media (min-width: 600px) { a:bad, b {} .x { display: none } }", HIDDEN),
        ("<span class=x style='display:inline'>41</span>", ".x { display: none !important }", HIDDEN),
        ("<span class=hidden>41</span>", "", HIDDEN),
        ("<span style='color: transparent'>41</span>", "", HIDDEN),
        ("<span style='font-size:0'>41</span>", "", HIDDEN),
        ("<span class=x>41</span>", ".x { position: absolute; left: -9999px }", None),
    ],
)
def test_struck_and_hidden_text_is_left_out_with_a_warning(markup, css, warning):
    extracted = read(page(f"<p>It is built. It cost £{markup}14 million.</p>", f"<style>{css}</style>"))
    assert texts(extracted)[2] == "It cost £14 million."
    assert [sentence.warning for sentence in extracted.sentences] == [None, None, warning, None, None]


@pytest.mark.parametrize(
    ("names", "css"),
    [
        ("x", "@media print { .x { display: none } } @media (max-width: 40em) { .x { display: none } }"),
        ("x", "p .x { display: inline } .x { display: none } .x::after, .x:hover { visibility: hidden }"),
        ("hidden md:inline", ""),
        ("d-none d-md-inline", ""),
    ],
)
def test_text_that_shows_on_a_laptop_is_read(names, css):
    extracted = read(page(f"<p>It is <span class='{names}'>not</span> built.</p>", f"<style>{css}</style>"))
    assert (texts(extracted)[1], extracted.sentences[1].warning) == ("It is not built.", None)


@pytest.mark.parametrize(
    "css",
    [
        "vertical-align: super",
        "position: relative; top: -.5em; font-size: 75%",
        "vertical-align: top; font-size: .7em",
    ],
)
def test_a_mark_raised_by_css_does_not_join_a_number(css):
    extracted = read(page("<p>It was 10<span>6</span> in all.</p>", f"<style>span {{ {css} }}</style>"))
    assert texts(extracted)[1] == "It was 10⁶ in all."


def test_struck_paragraphs_and_cells_are_noted():
    table = "<table><tr><th>Town<th>Cost<tr><td>Ashby<td><s>41</s>14<tr><td>Corwen<td>7</table>"
    extracted = read(page(f"<p><s>It closed.</s></p>{table}"))
    assert texts(extracted)[:3] == [PROSE[0], "Ashby\t14", "Corwen\t7"]
    assert [sentence.warning for sentence in extracted.sentences[:3]] == [STRUCK, STRUCK, None]


def test_markdown_leaves_out_struck_text_with_a_warning():
    extracted = read("It shall ~~not~~ apply to ~~20~~50 farms.", "law.md")
    assert (extracted.text, extracted.sentences[0].warning) == ("It shall apply to 50 farms.", STRUCK)


BODY = "".join(f"<p>{sentence}</p>" for sentence in PROSE)
MORE = "Inspectors went to eleven homes between March and June, and spoke to the people who live in them."
NOTE = "An earlier version of this story said that forty clinics had closed."
FURNITURE = "Our morning letter brings you the best stories of the day, free of charge, before breakfast."
LAYOUTS = {
    "correction below": ("", f"<footer><p><em>{NOTE}</em></p></footer>", NOTE),
    "note in an aside": (
        "",
        "<aside><h4>Editor’s note</h4><p>It was four, not forty.</aside>",
        "It was four",
    ),
    "note above": ("<div class=editors-note>We have removed a quote.</div>", "", "We have removed a quote."),
    "German note": ("", "<aside>Korrektur: Es waren vier Kliniken, nicht vierzig.</aside>", "Es waren vier"),
    "standfirst": ("<div class=c-dek>Doctors doubt the council’s new figures</div>", "", "Doctors doubt"),
    "post": (
        "",
        "<figure><blockquote class=bluesky><p>We cut none.</blockquote></figure>",
        "We cut",
    ),
    "named as body": ("", f"<div class='story-text after-ad'><p>{MORE}</div>", MORE),
    "live feed": (
        "",
        "<div class=live-blog><article><p>Police have left.</article></div>",
        "Police have left.",
    ),
    "after an advert": (
        "",
        f"<div class=ad>Ad</div><section><div><p>{MORE}</div></section>",
        MORE,
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_part_of_the_article_is_lost(layout):
    above, below, wanted = LAYOUTS[layout]
    extracted = read(
        f"""<html><body><article><header><h1>Waiting times</h1>{above}</header>
        <div class=article-body>{BODY}</div>{below}<div class=newsletter-box><p>{FURNITURE}</div>
        <section id=comments><p>Correction: you are all wrong about this and that.</section></article>"""
    )
    assert wanted in extracted.text
    assert FURNITURE not in extracted.text
    assert "all wrong" not in extracted.text


@pytest.mark.parametrize("tag", ["article", "div", "li"])
def test_every_post_of_a_live_blog_is_read(tag):
    posts = [
        f"{BODY}<p>Crew {number} is here.</p>".replace("said", f"said at {number}") for number in range(4)
    ]
    feed = "".join(
        f"<{tag} class='post post-{n}'><div class=post-content>{p}</div></{tag}>" for n, p in enumerate(posts)
    )
    found = texts(read(f"<html><body><main><h1>Live</h1><ol>{feed}</ol></main>"), None)
    assert [text for text in found if "Crew" in text] == [f"Crew {number} is here." for number in range(4)]


def test_an_embedded_post_is_its_writers():
    post = "<blockquote class=twitter-tweet><p>We cut none.</p>— Ana Ruiz (@ana) <a>May 4</a></blockquote>"
    assert [sentence.speaker for sentence in read(page(post)).sentences[:2]] == [None, "Ana Ruiz (@ana)"]


URL = "https://www.news.example/a/b?id=1"
COPY = f"https://web.archive.org/web/20230102030405/{URL}"


@pytest.mark.parametrize(
    ("head", "archive_url"),
    [
        (f"<div></div><link rel=canonical href='{URL}'>", None),
        (
            f"<!--\n Page saved with SingleFile \n url: {URL} \n--><link rel=canonical href='https://a.example/'>",
            None,
        ),
        (f"<!-- saved from url=(0033){URL} -->", None),
        (f"<meta property=og:url content='{COPY}'>", COPY),
        (f"<!-- saved from url=(0077){COPY} --><link rel=canonical href='{URL}'>", COPY),
        (f"<script>__wm.wombat('{URL}','20230102030405')</script>", COPY),
    ],
)
def test_a_saved_page_is_credited_to_its_publisher(head, archive_url):
    assert read(page(head=head)).citation == Citation(
        publisher="news.example", url=URL, archive_url=archive_url
    )


def test_a_style_sheet_that_was_saved_with_the_page_applies():
    part = "--B\nContent-Type: text/{}\nContent-Location: {}\n\n{}\n"
    saved = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n'
    saved += part.format("html", URL, page("<p>It is <i>not </i>built.", "<link rel=stylesheet href=cid:1>"))
    assert (
        texts(read(saved + part.format("css", "cid:1", "i { display: none }") + "--B--"))[1] == "It is built."
    )
