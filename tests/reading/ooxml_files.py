"""Word and PowerPoint files made from snippets of XML, for what the libraries cannot write."""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

from markdown_it import MarkdownIt

from teachers_aid.chat import Attachment
from teachers_aid.reading.ooxml.slides import read_slides
from teachers_aid.reading.ooxml.word import read_word

OPEN = "http://schemas.openxmlformats.org"
NAMESPACES = " ".join(
    f'xmlns:{prefix}="{address}"'
    for prefix, address in {
        "a": f"{OPEN}/drawingml/2006/main",
        "a14": "http://schemas.microsoft.com/office/drawing/2010/main",
        "c": f"{OPEN}/drawingml/2006/chart",
        "cx": "http://schemas.microsoft.com/office/drawing/2014/chartex",
        "dgm": f"{OPEN}/drawingml/2006/diagram",
        "m": f"{OPEN}/officeDocument/2006/math",
        "mc": f"{OPEN}/markup-compatibility/2006",
        "p": f"{OPEN}/presentationml/2006/main",
        "pic": f"{OPEN}/drawingml/2006/picture",
        "r": f"{OPEN}/officeDocument/2006/relationships",
        "v": "urn:schemas-microsoft-com:vml",
        "w": f"{OPEN}/wordprocessingml/2006/main",
        "wp": f"{OPEN}/drawingml/2006/wordprocessingDrawing",
        "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    }.items()
)
render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def xml(tag, content="", attributes=""):
    return f"<{tag} {NAMESPACES} {attributes}>{content}</{tag}>"


def relationships(targets):
    """A relationships part. Each id is also its kind, less any number at its end."""
    items = "".join(
        f'<Relationship Id="{key}" Target={quoteattr(target)} '
        f'Type="{OPEN}/officeDocument/2006/relationships/{key.rstrip("0123456789")}"'
        + (' TargetMode="External"/>' if ":" in target else "/>")
        for key, target in targets.items()
    )
    return f'<Relationships xmlns="{OPEN}/package/2006/relationships">{items}</Relationships>'


def archive(name, parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as target:
        for path, content in parts.items():
            target.writestr(path, content)
    return Attachment.from_bytes(buffer.getvalue(), name)


def rewritten(file, change):
    """The file with change(path, data) applied to each part."""
    source = zipfile.ZipFile(io.BytesIO(file.data))
    return archive(file.name, {path: change(path, source.read(path)) for path in source.namelist()})


def word_file(body, links=None, files=None, **parts):
    """Each keyword is a part and its content: styles="<w:style>…"."""
    targets = {key: f"{key}.xml" for key in parts} | (links or {})
    return archive(
        "handbook.docx",
        {
            "_rels/.rels": relationships({"officeDocument": "word/document.xml"}),
            "word/document.xml": xml("w:document", f"<w:body>{body}</w:body>"),
            "word/_rels/document.xml.rels": relationships(targets),
            **{f"word/{key}.xml": xml(f"w:{key}", content) for key, content in parts.items()},
            **{f"word/{path}": content for path, content in (files or {}).items()},
        },
    )


def word(body, **options):
    return read_word(word_file(body, **options))


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def p(content="", properties="", style=""):
    """A paragraph of runs, or of plain text."""
    style = f'<w:pStyle w:val="{style}"/>' if style else ""
    runs = content if content.startswith(("<w:", "<m:")) else run(content)
    return f"<w:p><w:pPr>{style}{properties}</w:pPr>{runs}</w:p>"


def style(identifier, name="", based_on="", paragraph="", text=""):
    return (
        f'<w:style w:styleId="{identifier}"><w:name w:val="{name or identifier}"/>'
        f'<w:basedOn w:val="{based_on}"/><w:pPr>{paragraph}</w:pPr><w:rPr>{text}</w:rPr></w:style>'
    )


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if '<' in content else p(content)}</w:tc>"


def row(*cells, properties=""):
    cells = "".join(item if item.startswith(("<w:tc", "<w:sdt")) else cell(item) for item in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def slides_file(*slides, links=None, files=None, hidden=()):
    """Each slide is the XML of its shapes. `links` are the relationships of every slide."""
    numbers = range(1, len(slides) + 1)
    entries = "".join(f'<p:sldId r:id="slide{number}"/>' for number in numbers)
    parts = {
        "_rels/.rels": relationships({"officeDocument": "ppt/deck.xml"}),
        "ppt/deck.xml": xml("p:presentation", f"<p:sldIdLst>{entries}</p:sldIdLst>"),
        "ppt/_rels/deck.xml.rels": relationships({f"slide{n}": f"{n}.xml" for n in numbers}),
        **{f"ppt/{path}": content for path, content in (files or {}).items()},
    }
    for number, shapes in enumerate(slides, 1):
        show = 'show="0"' if number in hidden else ""
        content = f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>"
        parts[f"ppt/{number}.xml"] = xml("p:sld", content, show)
        parts[f"ppt/_rels/{number}.xml.rels"] = relationships(links or {})
    return archive("deck.pptx", parts)


def deck(*slides, **options):
    return read_slides(slides_file(*slides, **options))


def line(text, properties="", look="<a:rPr/>"):
    return f"<a:p>{properties}<a:r>{look}<a:t>{escape(text)}</a:t></a:r></a:p>"


def shape(text, box=(0, 0, 10, 10), holder="", attributes=""):
    frame = '<a:xfrm><a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/></a:xfrm>'.format(*box)
    holder = f'<p:ph type="{holder}"/>' if holder else ""
    return (
        f"<p:sp><p:nvSpPr><p:cNvPr {attributes}/><p:nvPr>{holder}</p:nvPr></p:nvSpPr>"
        f"<p:spPr>{frame}</p:spPr><p:txBody>{text if '<' in text else line(text)}</p:txBody></p:sp>"
    )


def graphic(content):
    return f"<a:graphic><a:graphicData>{content}</a:graphicData></a:graphic>"
