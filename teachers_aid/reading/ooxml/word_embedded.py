"""Documents that a generator has put inside a Word file, for Word to merge in when it opens."""

from __future__ import annotations

import posixpath
from collections.abc import Callable

from teachers_aid.chat.attachment import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading.document import Document
from teachers_aid.reading.extraction import extract
from teachers_aid.reading.ooxml.blocks import Block, Paragraph
from teachers_aid.reading.ooxml.names import W
from teachers_aid.reading.ooxml.package import Package, Part
from teachers_aid.reading.spans import Span
from teachers_aid.translation import gettext as _


def read_embedded(part: Part | None, read_body: Callable[[Part], list[Block]]) -> list[Block]:
    if part is None:
        return []
    outer = part.package
    data = outer.read(part.name)
    if data.startswith(b"PK"):
        # Under the outer file's name and limits, or nesting would multiply them.
        inner = Package(Attachment.from_bytes(data, outer.name), outer.reading)
        inner.archive.check_size()
        inner.archive.check_parts()
        return read_body(inner.main_part(W + "document", _("a Word document")))
    try:
        return _blocks(extract(_as_file(posixpath.basename(part.name), data)).without_images())
    except ReadError as error:
        outer.notice(_("An embedded document was left out: %(cause)s") % {"cause": error})
        return []


def _as_file(name: str, data: bytes) -> Attachment:
    """A web archive (.mht) is an email whose body is the page."""
    if name.lower().endswith((".mht", ".mhtml")):
        from email import message_from_bytes

        for item in message_from_bytes(data.lstrip()).walk():
            page = item.get_payload(decode=True)
            if item.get_content_type() == "text/html" and isinstance(page, bytes):
                return Attachment.from_bytes(page, f"{name}.html")
    return Attachment.from_bytes(data, name)


def _blocks(document: Document) -> list[Block]:
    blocks: list[Block] = []
    for section in document.sections:
        blocks += [Paragraph([Span(section.heading)], section.level), *section.passages]
    return blocks
