"""Counts the keys and clicks from a draft's upload to a Word file with its corrections, in Chromium.

    python -m benchmarks.corrections draft.docx corrected.docx source.pdf source.html …

The two drafts need the same number of sentences. Those that differ are the corrections.
"""

import argparse
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from evidesk.sources import NewSource
from evidesk_ingest.drafts.reading import read
from tests.support.browser import Checker, launch
from tests.support.corrections import correct
from tests.support.live_system import LiveSystem


def sentences(content):
    return [each["text"] for each in read(NewSource("draft.docx", content)).sentences]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("draft", type=Path)
    parser.add_argument("corrected", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, help="Where to keep the Word file.")
    asked = parser.parse_args()
    wrong, right = (sentences(each.read_bytes()) for each in (asked.draft, asked.corrected))
    corrections = {was: now for was, now in zip(wrong, right, strict=True) if was != now}
    with (
        tempfile.TemporaryDirectory() as folder,
        LiveSystem(Path(folder)) as live,
        sync_playwright() as playwright,
    ):
        live.held_kinds.clear()
        checker = Checker(live, launch(playwright), service_workers="block").sign_in()
        count, file = correct(checker, asked.draft, asked.sources, corrections, seconds=1_800)
        checker.close()
    if asked.out:
        asked.out.write_bytes(file)
    print(f"{len(corrections)} corrections in {count} keys and clicks.")
    print(f"With its changes accepted, the file reads as corrected: {sentences(file) == right}")


if __name__ == "__main__":
    main()
