"""How many sentences of generated pages are read exactly.

    python benchmarks/layouts.py FOLDER [--first SEED] [--count N] [--show]

Chromium prints N web pages, and LibreOffice saves N/2 texts as PDF and as DOCX.
FOLDER keeps them between runs.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from evidesk.sources import NewSource
from evidesk_ingest.extract import extract

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support import layouts
from tests.support.browser import launch


def printed(folder: Path, first: int, count: int) -> dict[str, list[Path]]:
    web, office = range(first, first + count), range(first, first + count // 2)
    folder.mkdir(parents=True, exist_ok=True)
    if absent := [seed for seed in web if not (folder / f"web-{seed}.pdf").exists()]:
        with sync_playwright() as playwright:
            layouts.print_web_pages(launch(playwright), absent, folder)
    if absent := [seed for seed in office if not (folder / f"office-{seed}.docx").exists()]:
        layouts.print_office_files("soffice", absent, folder)
    return {
        "Chromium PDF": [folder / f"web-{seed}.pdf" for seed in web],
        "LibreOffice PDF": [folder / f"office-{seed}.pdf" for seed in office],
        "LibreOffice DOCX": [folder / f"office-{seed}.docx" for seed in office],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--show", action="store_true", help="list the sentences that were missed")
    arguments = parser.parse_args()
    for kind, paths in printed(arguments.folder, arguments.first, arguments.count).items():
        counts: Counter[str] = Counter()
        for path in paths:
            truth = layouts.truth_of(path.name)
            missed = layouts.missed(truth, extract(NewSource(path.name, path.read_bytes())))
            counts.update(all=len(truth), exact=len(truth) - len(missed))
            if missed and arguments.show:
                print(f"{path.name}: {len(missed)} of {len(truth)}", *missed, sep="\n  ")
        print(
            f"{kind:17} {counts['exact']:5} of {counts['all']:5} exact, {counts['exact'] / counts['all']:.1%}"
        )


if __name__ == "__main__":
    main()
