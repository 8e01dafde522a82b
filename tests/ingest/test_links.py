"""Links and citations, from a file's bytes to what a browser marks."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright

from evidesk_gateway.record.evidence.citations import cite, link
from tests.support.browser import launch
from tests.support.links import URL, Marker, quotes, stored, verdict

OPENING = "The office said on Monday that in the past year arrivals"
PAGE = f"""<!DOCTYPE html><meta charset=utf-8><nav><a href=/>THE OFFICE SAID ON MONDAY</a></nav><article>
<p>{OPENING} rose in the north of the country. It is a well-known trend.<sup><a href=#n>[40]</a></sup> Few
doubt it<sup>[<a href=#c>citation needed</a>]</sup>, or say so.
<p>{OPENING} fell in the north of the country. It is a well-known trend.
<div class=ad><a href=/buy>Advertisement</a></div>
<p>Fares went up by a third in May and by a tenth in June and by a third in May
and <b>by</b>&nbsp;a tenth in June
<table><tr><th>Region<th>Year<th>Closed<th>Opened<tr><td>North<td>2019<td>0<td>0
<tr><td>North<td>2020<td>0<td>7<tr><td>South<td>2020<td>7<td>7</table>
<p>去年全国失业率大幅上升。政府表示，将采取措施促进就业。
<p>An independent audit is due to report on the matter in the spring, a spokesman said.</article>""".encode()


@pytest.mark.slow
def test_each_link_marks_exactly_its_quote_in_chromium():
    with sync_playwright() as playwright:
        marker = Marker(launch(playwright), PAGE)
        found = [
            (kind, quote, verdict(quote, url, marker.marked(url))) for kind, quote, url in quotes(PAGE, 3)
        ]
        assert [each for each in found if each[2] != "exact"] == []
        assert {kind for kind, _, _ in found} == {"sentence", "passage", "part", "cell"}
        # The measure can fail: a link of the first and last five words opens on the wrong sentence.
        naive = f"{URL}#:~:text=The office said on Monday,the north of the country."
        assert (
            verdict(f"{OPENING} fell in the north of the country.", naive, marker.marked(naive))
            == "other text"
        )


def test_a_link_spells_out_as_much_as_makes_it_unique():
    source, _, rows = stored(PAGE)
    assert unquote(link(source, rows[3:4])) == f"{URL}#:~:text={OPENING} fell,the north of the country."
    assert unquote(link(source, rows[4:5])) == f"{URL}#:~:text=It is a well-known trend.,-Advertisement"


def test_without_certainty_the_url_is_plain():
    paragraph = "<p>" + "The council said that the figures had been checked. " * 9
    source, _, rows = stored(f"<html><article>{paragraph}".encode(), url=f"{URL}#:~:text=other")
    assert link(source, rows[4:5]) == URL
    source, _, rows = stored(PAGE)
    assert link(source, rows[:1], (rows[0].start + 1, rows[0].end)) == URL  # Within a word.
    rows[0].anchor = None  # As release 0.1.0 left it.
    assert link(source, rows[:2]) == URL


def test_a_link_to_pasted_text_spells_out_whole_sentences():
    source, _, rows = stored(f"{OPENING} rose. Yes. It\nfell. Yes.".encode(), form="text")
    assert unquote(link(source, rows[:1])) == f"{URL}#:~:text={OPENING} rose."
    assert unquote(link(source, rows[2:3])) == f"{URL}#:~:text=It fell."
    assert link(source, rows[3:]) == URL


def test_a_passage_over_two_pages_cites_both():
    source, text, rows = stored(b"Prices rose. They fell back\n\fin June. Wages held.", "report.txt")
    source.title = "Report"
    assert cite(source, rows[:2], text).splitlines()[-2:] == ["Report, pp. 1–2", f"{URL}#page=1"]
    assert "Report, p. 2" in cite(source, rows[2:], text)


@pytest.mark.parametrize(
    ("url", "timed"),
    [
        ("https://www.youtube.com/watch?t=3&v=abc", "https://www.youtube.com/watch?v=abc&t=3723s"),
        ("https://youtu.be/abc", "https://youtu.be/abc?t=3723s"),
        ("https://video.example/a.mp4", "https://video.example/a.mp4#t=3723"),
    ],
)
def test_a_transcript_is_cited_by_speaker_and_time(url, timed):
    source, text, rows = stored(b"WEBVTT\n\n01:02:03.900 --> 01:02:05.000\n<v Host>It grew.", url=url)
    source.title = "Debate"
    assert cite(source, rows, text) == f"“It grew.”\nSpeaker: Host\nDebate, at 1:02:03\n{timed}"


def test_warnings_and_the_archives_copy_are_cited():
    copy = f"https://web.archive.org/web/20230102030405/{URL}"
    source, text, rows = stored(b"<html><title>Costs</title><p>It cost <s>41</s> 14 million.", url=copy)
    _, details, url, archived, warning = cite(source, rows, text).splitlines()
    assert (details, warning) == ("Costs, news.example", "Struck-out text was left out here.")
    assert (url.partition("#")[0], archived.partition("#")[0]) == (URL, f"Archived: {copy}")
