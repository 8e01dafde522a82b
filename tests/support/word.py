"""Word files that are whole enough for a word processor to open."""

from xml.sax.saxutils import escape

from tests.support.documents import zipped

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_SPACES = (
    f'xmlns:w="{W}" xmlns:r="{_OFFICE}" xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"'
)
LINK = "https://example.org/accounts"


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*parts):
    """A part is XML, or the text of a run."""
    return f"<w:p>{''.join(each if each.startswith('<') else run(each) for each in parts)}</w:p>"


def link(*runs):
    return f'<w:hyperlink r:id="link">{"".join(runs)}</w:hyperlink>'


def note_mark(id_, kind="footnote"):
    return f'<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:{kind}Reference w:id="{id_}"/></w:r>'


def commented(id_, *runs):
    end = f'<w:commentRangeEnd w:id="{id_}"/><w:r><w:commentReference w:id="{id_}"/></w:r>'
    return f'<w:commentRangeStart w:id="{id_}"/>{"".join(runs)}{end}'


def entry(kind, id_, *parts, by="Editor"):
    """A `footnote`, `endnote` or `comment`."""
    author = f' w:author="{by}"' if kind == "comment" else ""
    return f'<w:{kind} w:id="{id_}"{author}>{paragraph(*parts)}</w:{kind}>'


def inserted(id_, *runs):
    return f'<w:ins w:id="{id_}" w:author="Editor" w:date="2025-03-01T10:00:00Z">{"".join(runs)}</w:ins>'


def deleted(id_, text):
    gone = f'<w:r><w:delText xml:space="preserve">{escape(text)}</w:delText></w:r>'
    return f'<w:del w:id="{id_}" w:author="Editor" w:date="2025-03-01T10:00:00Z">{gone}</w:del>'


def word_file(body, **parts):
    """`parts` are the contents of `comments`, `footnotes` and the like."""
    outside = f'<Relationship Id="link" Type="{_OFFICE}/hyperlink" Target="{LINK}" TargetMode="External"/>'
    inside = "".join(
        f'<Relationship Id="{name}" Type="{_OFFICE}/{name}" Target="{name}.xml"/>' for name in parts
    )
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{name}+xml"/>' for name in parts
    )
    relations = f'<Relationships xmlns="{_PACKAGE}/relationships">{{}}</Relationships>'.format
    members = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{_TYPE}.document.main+xml"/>{types}</Types>',
        "_rels/.rels": relations(
            f'<Relationship Id="main" Type="{_OFFICE}/officeDocument" Target="word/document.xml"/>'
        ),
        "word/document.xml": f"<w:document {_SPACES}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": relations(outside + inside),
    }
    for name, xml in parts.items():
        members[f"word/{name}.xml"] = f"<w:{name} {_SPACES}>{xml}</w:{name}>"
        members[f"word/_rels/{name}.xml.rels"] = relations(outside)
    return zipped(members)
