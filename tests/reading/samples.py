"""Small files for the readers' tests, made in memory."""

import re
import zipfile
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from reportlab.pdfgen.canvas import Canvas

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import AttachmentPipeline

SHARED = Path(__file__).resolve().parents[3] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real files are absent")

_ODF_NAMESPACES = {
    **{name: name for name in ("office", "text", "style", "table", "presentation")},
    "draw": "drawing",
    "svg": "svg-compatible",
}


def attachment(name, content):
    return Attachment.from_bytes(content.encode() if isinstance(content, str) else content, name)


def read(name, content):
    return AttachmentPipeline().read(attachment(name, content))


def refusal(name, content):
    with pytest.raises(ReadError) as caught:
        read(name, content)
    assert str(caught.value).startswith(name)
    return str(caught.value).removeprefix(name)


def outline(document):
    return [(section.level, section.heading) for section in document.sections if section.heading]


def texts(document, kind=None):
    return [passage.text for passage in document.passages() if kind in (None, passage.kind)]


def saved(document):
    stream = BytesIO()
    document.save(stream)
    return stream.getvalue()


def zipped(parts):
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, data in parts.items():
            archive.writestr(path, data)
    return stream.getvalue()


def edited(data, path, old, new):
    with zipfile.ZipFile(BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[path]
    return zipped({**parts, path: parts[path].replace(old, new, 1)})


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.title = "Marks"
    for row in rows:
        book.active.append(row)
    return book


def open_document(kind, body, styles="", header=""):
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in _ODF_NAMESPACES.items()
    )
    content = (
        f"<office:document-content {namespaces}>"
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
        "</office:document-content>"
    )
    shared = (
        f"<office:document-styles {namespaces}><office:master-styles><style:master-page>"
        f"<style:header><text:p>{header}</text:p></style:header>"
        "</style:master-page></office:master-styles></office:document-styles>"
    )
    mime_type = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mime_type, "content.xml": content, "styles.xml": shared})


def pdf(*pages, **options):
    """A page is a list of (y, text[, size[, font[, x]]]), or a function that draws it."""
    stream = BytesIO()
    canvas = Canvas(stream, **options)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            write(canvas, page)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def write(canvas, lines):
    for y, text, *style in lines:
        size, font, x = [*style, *(11, "Helvetica", 60)[len(style) :]]
        canvas.setFont(font, size)
        canvas.drawString(x, y, text)


def picture():
    from PIL import Image

    return Image.new("RGB", (20, 20), "grey")


def png():
    stream = BytesIO()
    picture().save(stream, "PNG")
    return stream.getvalue()


def scanned(canvas):
    canvas.drawInlineImage(picture(), 0, 0, 595, 842)


def raw_pdf(content, *objects):
    """One page. The objects are numbered from 5, and the first two are the fonts F and G."""
    objects = [
        "<</Type/Catalog /Pages 2 0 R>>",
        "<</Type/Pages /Kids [3 0 R] /Count 1>>",
        "<</Type/Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R "
        "/Resources <</Font <</F 5 0 R /G 6 0 R>> >> >>",
        f"<</Length {len(content)}>> stream\n{content}\nendstream",
        *objects,
    ]
    body = "".join(f"{number} 0 obj {item} endobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer <</Root 1 0 R>>\n%%EOF"


def word_file(markdown):
    from docx import Document

    document = Document()
    for paragraph in markdown.split("\n\n"):
        marks, text = re.match(r"(#*) ?(.*)", " ".join(paragraph.split())).groups()
        document.add_heading(text, len(marks) - 1) if marks else document.add_paragraph(text)
    return saved(document)
