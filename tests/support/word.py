"""Word files that a word processor can open, and reading them back without the product's code."""

import io
import json
import subprocess
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from lxml import etree

from tests.support import needs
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


def _part(file, name):
    with zipfile.ZipFile(io.BytesIO(file)) as archive:
        return etree.fromstring(archive.read(f"word/{name}.xml"))


def looks_of(file, reject=None):
    """Each character or mark, with its look and what holds it, once one author's changes are rejected."""
    root, found = _part(file, "document"), []
    theirs = set()
    if reject:
        theirs = set(_part(file, "comments").xpath("*[@w:author=$a]/@w:id", namespaces={"w": W}, a=reject))
    for each in root.xpath("//w:r/*[not(self::w:rPr)]", namespaces={"w": W}):
        around = [(etree.QName(up).localname, up.get(f"{{{W}}}author")) for up in each.iterancestors()]
        is_ours = each.tag.endswith("commentReference") and each.get(f"{{{W}}}id") in theirs
        if ("ins", reject) not in around and not is_ours:
            look = [etree.QName(kind).localname for kind in each.getparent().iterfind("{*}rPr/*")]
            around = [holder for holder in around if holder != ("del", reject)]
            is_text = etree.QName(each).localname in ("t", "delText")
            found += [(sign, look, around) for sign in (each.text or "" if is_text else [each.tag])]
    return found


def text_of(file, reject=None):
    """With every other change accepted."""
    kept = (sign for sign, _, around in looks_of(file, reject) if "del" not in dict(around))
    return "".join(sign for sign in kept if len(sign) == 1)


def comments_in(file):
    return ["".join(each.itertext()) for each in _part(file, "comments")]


def in_libreoffice(*paths):
    """Each file's comments, and its text with all changes accepted or rejected. The last gets replies."""
    office, python = needs.program("soffice"), "/usr/bin/python3"
    if not Path(python).exists() or subprocess.run([python, "-c", "import uno"], check=False).returncode:
        needs.missing("python3-uno")
    command = [python, Path(__file__).with_name("office_script.py"), office, *paths]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=500).stdout)
