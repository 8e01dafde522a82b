"""How fast the desk opens a long document in Chromium, and how smooth it stays.

python benchmarks/desk.py [--sentences N]
"""

import argparse
import itertools
import os
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from evidesk.corpora import sample_topic

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.browser import Checker, expect_saved, launch
from tests.support.stack import Stack, eventually

OPENINGS = 5
SENTENCES_A_PARAGRAPH = 5

# Each gives milliseconds. A task that is queued from an animation frame runs once that frame is drawn.
_DRAWN = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
OPEN = f"""async (address) => {{
    const [start, times] = [address ? performance.now() : 0, []];
    if (address) location.hash = address;
    for (const selector of [".text [aria-current]", ".text .suggested"]) {{
        while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
        {_DRAWN}
        times.push(performance.now() - start);
    }}
    return times;
}}"""
PRESS = f"""async (keys) => {{
    const times = [];
    for (const key of keys) {{
        const start = performance.now();
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {{key, bubbles: true}}));
        {_DRAWN}
        times.push(performance.now() - start);
        await new Promise((done) => setTimeout(done, 100));
    }}
    return times;
}}"""
SCROLL = """async () => {
    const times = [];
    let last = await new Promise(requestAnimationFrame);
    while (times.length < 300) {
        scrollBy(0, 60);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
    }
    return times;
}"""


def sample_repeated(count: int) -> str:
    prose = [
        sentence
        for document in sample_topic().documents
        for sentence in document.sentences
        if sentence.endswith(".") and sentence[0].isupper()
    ]
    lines = list(itertools.islice(itertools.cycle(prose), count))
    firsts = range(0, count, SENTENCES_A_PARAGRAPH)
    return "\n\n".join(" ".join(lines[first : first + SENTENCES_A_PARAGRAPH]) for first in firsts)


def report(what: str, times: list[float]) -> None:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{what:44} median {statistics.median(times):6.0f} ms   p95 {p95:6.0f} ms   n={len(times)}")


def measure(checker: Checker, sentences: int) -> None:
    page = checker.page
    topic, [document] = checker.new_topic(sample_topic().claim, {"text": sample_repeated(sentences)})
    eventually(lambda: checker.get(f"/documents/{document}/suggestions")["scored"], 900, every=1)
    scores = checker.get(f"/documents/{document}/suggestions")["sentences"]
    suggested = sum(score["suggested"] for score in scores)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}.")
    print(f"{len(scores)} sentences, {suggested} suggested.")

    openings, reloads = [], []
    for _ in range(OPENINGS):
        checker.visit("/account")
        page.get_by_text("Create a token").wait_for()
        openings.append(page.evaluate(OPEN, f"#/documents/{document}"))
        page.reload(wait_until="commit")
        reloads.append(page.evaluate(OPEN))
    for how, runs in (("Open", openings), ("Reload", reloads)):
        report(f"{how}, until the text is drawn", [text for text, _ in runs])
        report(f"{how}, until suggestions are drawn", [marks for _, marks in runs])
    report("A frame while scrolling", page.evaluate(SCROLL))
    report("A key, until drawn (move, label, retrain)", page.evaluate(PRESS, list("nsjnrk" * 15)))
    expect_saved(page)
    checker.visit(f"/topics/{topic}/sift")
    page.locator(".around [aria-current]").wait_for()
    report("A key in sifting, until drawn", page.evaluate(PRESS, list("sjrkrn" * 15)))
    expect_saved(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=5_000)
    sentences = parser.parse_args().sentences
    with tempfile.TemporaryDirectory() as folder, Stack(folder) as stack, sync_playwright() as playwright:
        measure(Checker(stack, launch(playwright)).sign_in(), sentences)


if __name__ == "__main__":
    main()
