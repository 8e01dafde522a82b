"""A plain Word file for a draft that came in another form, with its notes and links as footnotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape

from evidesk.files.decoding import one_line
from evidesk.files.word.package import rezipped

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_RAISED = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
_STYLES = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="24"/></w:rPr></w:rPrDefault>'
    '<w:pPrDefault><w:pPr><w:spacing w:after="160"/></w:pPr></w:pPrDefault></w:docDefaults>'
    '<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/>'
    '<w:pPr><w:keepNext/><w:outlineLvl w:val="0"/></w:pPr><w:rPr><w:b/><w:sz w:val="30"/></w:rPr></w:style>'
)
_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{id_}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
    for id_, kind in [(-1, "separator"), (0, "continuationSeparator")]
)


@dataclass(frozen=True)
class Paragraph:
    sentences: Sequence[tuple[str, Sequence[str]]]
    """Each with its footnotes."""
    is_heading: bool = False


def plain_file(paragraphs: Sequence[Paragraph]) -> bytes:
    body, notes = [], [_SEPARATORS]
    for paragraph in paragraphs:
        body.append('<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' if paragraph.is_heading else "<w:p>")
        for at, (sentence, own) in enumerate(paragraph.sentences):
            body.append(_run(sentence, spaced=at > 0))
            for note in own:
                body.append(f'<w:r>{_RAISED}<w:footnoteReference w:id="{len(notes)}"/></w:r>')
                content = f"<w:p><w:r>{_RAISED}<w:footnoteRef/></w:r>{_run(note, spaced=True)}</w:p>"
                notes.append(f'<w:footnote w:id="{len(notes)}">{content}</w:footnote>')
        body.append("</w:p>")
    parts = {"document": f"<w:body>{''.join(body)}</w:body>", "styles": _STYLES, "footnotes": "".join(notes)}
    kinds = {name: name for name in parts} | {"document": "document.main"}
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    members = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relations(officeDocument="word/document.xml"),
        "word/_rels/document.xml.rels": _relations(styles="styles.xml", footnotes="footnotes.xml"),
    } | {f"word/{name}.xml": f"<w:{name} {_WORD}>{xml}</w:{name}>" for name, xml in parts.items()}
    head = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
    return rezipped(None, {path: (head + xml).encode() for path, xml in members.items()})


def _run(text: str, *, spaced: bool) -> str:
    return f'<w:r><w:t xml:space="preserve">{" " * spaced}{escape(one_line(text))}</w:t></w:r>'


def _relations(**targets: str) -> str:
    each = (
        f'<Relationship Id="{kind}" Type="{_RELATION}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(each)}</Relationships>'
