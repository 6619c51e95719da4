"""A bank's XML, under the limits that Office files have. Nothing that it names is opened."""

from __future__ import annotations

from lxml import etree

from teachers_aid.errors import ReadError
from teachers_aid.reading import refusals
from teachers_aid.reading.archive import MAX_TAGS
from teachers_aid.reading.elements import Element, all_text, local_name
from teachers_aid.translation import gettext as _


def parse(name: str, data: bytes) -> Element:
    """The root, with no namespace on any tag: exporters disagree on those."""
    if data.count(b"<") > MAX_TAGS:
        raise refusals.too_large(name, _("%(limit)s XML tags") % {"limit": f"{MAX_TAGS:,}"})
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(b"\xef\xbb\xbf \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise refusals.too_deep(name) from error
        if "XML_PARSE_HUGE" in error.msg:
            raise refusals.too_large(name, _("10 MB for one element")) from error
        raise ReadError(
            _("%(name)s is not well-formed XML (%(cause)s); export it again.")
            % {"name": name, "cause": error.msg}
        ) from error
    if next(root.iter(etree.Entity), None) is not None:
        raise ReadError(
            _("%(name)s uses XML entities of its own, which are not read; write them out.")
            % {"name": name}
        )
    for element in root.iter():
        element.tag = local_name(element)
    return root


def text_of(element: Element | None) -> str:
    """With any markup that its author left unescaped."""
    if element is None:
        return ""
    inner = (etree.tostring(child, encoding="unicode") for child in element)
    return (element.text or "") + "".join(inner)


def word_of(element: Element | None) -> str:
    return "" if element is None else all_text(element).strip()
