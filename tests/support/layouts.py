"""Designed pages from a seed, with the sentences that they show. Chromium and LibreOffice print them."""

import random
import re
import subprocess
from pathlib import Path

WHO = [
    *(
        "the council",
        "the harbour board",
        "an auditor",
        "the ministry",
        "Mara Quill",
        "the Arland Water Company",
    ),
    *(
        "a union official",
        "the regional court",
        "Dr Reed",
        "nobody on the committee",
        "the bank",
        "most farmers",
    ),
]
DID = [
    *("approved", "never saw", "did not sign", "paid for", "asked about", "rejected", "published"),
    *("has questioned", "could not explain", "doubled", "will review", "wrote to Corwen about"),
]
WHAT = [
    *("the new contract", "a loan of £{n}.{d} million", "{n} of the {n}0 claims", "the survey of the hull"),
    *("a rise of {n}.{d}% in fares", "its own long-term forecast", "the figures for 20{n}", "both reports"),
    *("the sale of the playing field", "an offer of {n},{n}0 euros", "the minutes", "unemployment benefits"),
]
WHEN = [
    *(
        "in March",
        "after the storm",
        "before the vote was taken",
        "on {d}1 October",
        "without telling anyone",
    ),
    *("according to the Treasury", "although the money had run out", "for the third time", "in North Ashby"),
]
PLACES = [
    "Ashby",
    "Corwen",
    "North Derry",
    "Arland",
    "Port Ellen",
    "Borvia",
    "Isle of Marn",
    "Kell",
    "Upper Tay",
]
MEASURES = [
    "Boats",
    "Visitors",
    "Change",
    "Cost per head",
    "Staff in post at year end",
    "Claims paid in full",
]
TOPICS = ["Costs", "Delays", "Findings", "Fares", "Repairs", "Staffing", "Safety", "Tenders", "Grants"]
FONTS = ["Liberation Serif", "Liberation Sans", "DejaVu Sans", "DejaVu Serif"]


class Words:
    """Makes up text, and keeps each sentence, heading and row as it should be read."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick, self.between = self.random.choice, self.random.randint
        self.truth = []

    def keep(self, text):
        self.truth.append(text)
        return text

    def phrase(self, *parts):
        text = " ".join(map(self.pick, parts))
        return re.sub(r"\{([nd])\}", lambda m: str(self.between(*{"n": (10, 29), "d": (1, 2)}[m[1]])), text)

    def sentence(self):
        text = self.phrase(WHO, DID, WHAT, *[WHEN] * self.between(0, 1))
        if self.random.random() < 0.5:
            text += self.pick([", and ", ", but ", " because "]) + self.phrase(WHO, DID, WHAT, WHEN)
        return self.keep(f"{text[0].upper()}{text[1:]}.")

    def paragraph(self, most=4):
        return " ".join(self.sentence() for _ in range(self.between(1, most)))

    def heading(self):
        return self.keep(self.phrase(TOPICS, ["in", "at", "around"], PLACES))

    def table(self):
        header = ["Area", *self.random.sample(MEASURES, self.between(2, 4))]
        figures = ["{n}", "{n}.{d}", "{n},{n}0", "-{d}.{d}%"]
        kinds = [[self.pick(figures)] for _ in header[1:]]
        body = [[place, *map(self.phrase, kinds)] for place in self.random.sample(PLACES, self.between(3, 6))]
        # Long cells wrap.
        wordy = self.pick(["", "", "names", "remarks"])
        header += ["Remarks"] * (wordy == "remarks")
        for row in body:
            if wordy == "remarks":
                row.append(self.phrase(WHO, DID, WHAT).capitalize())
            elif wordy and self.pick([0, 1]):
                row[0] += self.phrase([", with", " and"], PLACES, ["and the islands", "Harbour Trust"])
        self.truth += [(tuple(header), "\t".join(row)) for row in body]
        return header, body


class WebPage(Words):
    def html(self):
        pick = self.pick
        style = (
            f"body{{font:{pick([9, 10, 11, 12])}pt/{pick([1.2, 1.35, 1.5])} '{pick(FONTS)}';margin:0}}"
            f"p{{text-align:{pick(['left', 'left', 'justify'])};"
            f"{pick(['margin:0 0 .8em', 'margin:0 0 .5em', 'margin:0;text-indent:1.5em'])}}}"
            "section{margin:0 0 1.4em;clear:both}tr{break-inside:avoid}"
            "h2{font-size:1.3em;break-after:avoid}h3{margin:0 0 .3em}"
        )
        if self.random.random() < 0.15:
            halves = "".join(f"<div style='flex:1'>{self.sections(2)}</div>" for _ in range(2))
            paper = "@page{size:A3 landscape;margin:20mm}"
            return f"<style>{paper}{style}</style><div style='display:flex;gap:40mm'>{halves}</div>"
        footer = pick(["", "@bottom-center{content:counter(page);font-size:8pt}"])
        paper = f"@page{{size:{pick(['A4', 'letter'])};margin:{pick([18, 25])}mm;{footer}}}"
        return f"<style>{paper}{style}</style><h1>{self.heading()}</h1>{self.sections(self.between(3, 5))}"

    def sections(self, count):
        kinds = [
            self.prose,
            self.columns,
            self.columns,
            self.panels,
            self.cards,
            self.side_box,
            self.list,
            self.grid,
        ]
        parts = (
            (f"<h2>{self.heading()}</h2>" if self.pick([0, 1]) else "") + self.pick(kinds)()
            for _ in range(count)
        )
        return "".join(f"<section>{part}</section>" for part in parts)

    def prose(self, least=1):
        return "".join(f"<p>{self.paragraph()}</p>" for _ in range(self.between(least, least + 2)))

    def columns(self):
        style = f"columns:{self.pick([2, 2, 3])};column-gap:{self.pick([1.5, 2, 3])}em;"
        return f"<div style='{style}{self.pick(['', 'column-rule:1px solid #888'])}'>{self.prose(3)}</div>"

    def row_of(self, make):
        look = self.pick(["", "border:1px solid #555;padding:.6em", "background:#e4ecf6;padding:.6em"])
        look += self.pick(["", ";text-align:center"])
        parts = "".join(f"<div style='flex:1;{look}'>{make()}</div>" for _ in range(self.between(2, 3)))
        return f"<div style='display:flex;gap:2em;break-inside:avoid'>{parts}</div>"

    def panels(self):
        def panel():
            figure = self.phrase(["{n}%", "{n}.{d}", "£{n}m", "{n},{n}0"])
            words = self.phrase(["was the sum that", "is the total that", "more than"], WHO, DID, WHEN, WHEN)
            self.keep(f"{figure} {words}")
            return f"<div style='font-size:3em;font-weight:bold;line-height:1.1'>{figure}</div>{words}"

        return self.row_of(panel)

    def cards(self):
        return self.row_of(lambda: f"<h3>{self.keep(self.pick(TOPICS))}</h3>{self.paragraph(2)}")

    def side_box(self):
        look = self.pick(
            ["border:1px solid;padding:.6em", "background:#eee;padding:.6em", "font-size:1.25em"]
        )
        side, margin = self.pick([("right", "left"), ("left", "right")])
        style = f"float:{side};width:30%;margin:0 0 .8em;margin-{margin}:1.5em;break-inside:avoid;{look}"
        return f"<div style='{style}'>{self.paragraph(2)}</div>{self.prose(3)}"

    def list(self):
        tag = self.pick(["ul", "ol"])
        return f"<{tag}>{''.join(f'<li>{self.paragraph(2)}</li>' for _ in range(self.between(2, 5)))}</{tag}>"

    def grid(self):
        header, body = self.table()
        border = self.pick(["", "border:1px solid #444;", "border-bottom:1px solid #888;"])
        border += f"vertical-align:{self.pick(['top', 'middle', 'bottom'])};"
        align = self.pick(["left", "right"])
        head = self.pick([align, "center"]) if "border:" in border else align

        def row(tag, cells, align):
            aligned = zip(
                [align if align == "center" else "left", *[align] * len(cells)], cells, strict=False
            )
            return "<tr>" + "".join(
                f"<{tag} style='{border}padding:.25em .7em;text-align:{side}'>{text}"
                for side, text in aligned
            )

        style = f"border-collapse:collapse;font-size:1em;width:{self.pick([70, 100])}%"
        rows = row("th", header, head) + "".join(row("td", each, align) for each in body)
        return f"<table style='{style}'>{rows}</table>"


class OfficeFile(Words):
    def flat_odt(self):
        pick = self.pick
        spaces = {
            **{name: name for name in ("office", "style", "text", "table")},
            **{"fo": "xsl-fo-compatible"},
        }
        declared = " ".join(
            f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in spaces.items()
        )
        font = f'fo:font-family="{pick(FONTS)}" fo:font-size="{pick([10, 11, 12])}pt"'
        bold = 'fo:font-weight="bold"'
        spacing = pick(['fo:margin-bottom="8pt"', 'fo:text-indent="16pt"'])
        spacing += f' fo:text-align="{pick(["start", "justify"])}" fo:line-height="{pick([100, 115, 150])}%"'
        paragraphs = {
            "P": (spacing, font),
            "H": (
                'fo:margin-top="14pt" fo:margin-bottom="6pt" fo:keep-with-next="always"',
                f'fo:font-size="15pt" {bold}',
            ),
            "TH": (f'fo:text-align="{pick(["center", "start"])}"', f"{font} {bold}"),
            "TD": ("", font),
        }
        styles = "".join(
            f'<style:style style:name="{name}" style:family="paragraph">'
            f"<style:paragraph-properties {around}/>"
            f"<style:text-properties {letters}/></style:style>"
            for name, (around, letters) in paragraphs.items()
        )
        styles += (
            '<style:style style:name="S" style:family="section"><style:section-properties>'
            f'<style:columns fo:column-count="{pick([2, 2, 3])}" fo:column-gap="20pt"/>'
            '</style:section-properties></style:style><style:style style:name="C" style:family="table-cell">'
            '<style:table-cell-properties fo:border="0.5pt solid #000000" fo:padding="3pt"/></style:style>'
            '<text:list-style style:name="L">'
            '<text:list-level-style-number text:level="1" style:num-suffix="." '
            'style:num-format="1"><style:list-level-properties text:min-label-width="20pt"/>'
            "</text:list-level-style-number></text:list-style>"
        )
        kinds = [self.prose, self.columns, self.list, self.grid]
        body = "".join(
            f'<text:h text:style-name="H" text:outline-level="1">{self.heading()}</text:h>{pick(kinds)()}'
            for _ in range(self.between(4, 6))
        )
        return (
            f'<?xml version="1.0" encoding="UTF-8"?><office:document {declared} office:version="1.3" '
            f'office:mimetype="application/vnd.oasis.opendocument.text"><office:automatic-styles>{styles}'
            f"</office:automatic-styles><office:body><office:text>{body}</office:text>"
            "</office:body></office:document>"
        )

    def prose(self, least=1):
        return "".join(
            f'<text:p text:style-name="P">{self.paragraph()}</text:p>'
            for _ in range(least + self.between(0, 2))
        )

    def columns(self):
        return (
            f'<text:section text:style-name="S" text:name="s{len(self.truth)}">{self.prose(3)}</text:section>'
        )

    def list(self):
        items = (
            f'<text:list-item><text:p text:style-name="P">{self.paragraph(2)}</text:p></text:list-item>'
            for _ in range(3)
        )
        return f'<text:list text:style-name="L">{"".join(items)}</text:list>'

    def grid(self):
        def row(style, cells):
            cell = '<table:table-cell table:style-name="C"><text:p text:style-name="{}">{}</text:p>'
            cell += "</table:table-cell>"
            return f"<table:table-row>{''.join(cell.format(style, text) for text in cells)}</table:table-row>"

        header, body = self.table()
        columns = f'<table:table-column table:number-columns-repeated="{len(header)}"/>'
        rows = row("TH", header) + "".join(row("TD", each) for each in body)
        return f"<table:table>{columns}{rows}</table:table>"


def truth_of(name):
    """For a file that one of the functions below has printed."""
    kind, seed = Path(name).stem.split("-")
    words = WebPage(int(seed)) if kind == "web" else OfficeFile(int(seed))
    words.html() if kind == "web" else words.flat_odt()
    return words.truth


def print_web_pages(browser, seeds, folder):
    page = browser.new_page()
    for seed in seeds:
        page.set_content(WebPage(seed).html())
        page.pdf(path=folder / f"web-{seed}.pdf", prefer_css_page_size=True, print_background=True)
    page.close()


def print_office_files(program, seeds, folder, formats=("pdf", "docx")):
    paths = [folder / f"office-{seed}.fodt" for seed in seeds]
    for seed, path in zip(seeds, paths, strict=True):
        path.write_text(OfficeFile(seed).flat_odt(), encoding="utf-8")
    profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
    for suffix in formats:
        command = [program, profile, "--headless", "--convert-to", suffix, "--outdir", folder, *paths]
        subprocess.run(command, check=True, capture_output=True)


def missed(truth, extracted):
    """The sentences that aren't read exactly, bar a list's mark. A row needs its headers too."""
    found = set()
    for sentence in extracted.sentences:
        text = extracted.text[sentence.start : sentence.end]
        found.add((sentence.columns, text) if sentence.kind == "row" else re.sub(r"^(•|\d+\.) ", "", text))
    return [each for each in truth if each not in found]
