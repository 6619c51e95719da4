"""The zip archive of an Office file: its parts, and the relationships between them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from lxml import etree

from teachers_aid.chat.attachment import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import refusals
from teachers_aid.reading.archive import MAX_UNPACKED_BYTES, Archive, Link, part_key
from teachers_aid.reading.document import MAX_CHARACTERS
from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.names import MC
from teachers_aid.translation import gettext as _

# Elements and attributes, which are held in memory. A page of Word has about two thousand.
MAX_NODES = 4_000_000

_STRICT = re.compile(rb"""(=["'])http://purl\.oclc\.org/ooxml/(\w+)/(\w+["'])""")
_TRANSITIONAL = rb"\1http://schemas.openxmlformats.org/\2/2006/\3"
# Text boxes, groups, canvases, equations on slides and the newer charts.
_EXTENSIONS_WE_READ = re.compile(r"wps|wpg|wpc|a14|cx\d?")


@dataclass(slots=True)
class Reading:
    """What a file shares with the documents embedded in it."""

    bytes_left: int = MAX_UNPACKED_BYTES
    nodes_left: int = MAX_NODES
    characters_left: int = MAX_CHARACTERS
    # Sentences for the teacher about what was left out, each once and in order.
    notices: dict[str, None] = field(default_factory=dict)


class Package:
    def __init__(self, file: Attachment, reading: Reading | None = None) -> None:
        self.name = file.name
        self.reading = reading or Reading()
        self.archive = Archive(file)
        self._visited: set[str] = set()

    def main_part(self, root_tag: str, description: str) -> Part:
        part = Part(self, "").first("officeDocument")
        if part is None or part.root.tag != root_tag:
            raise ReadError(
                _("%(name)s is damaged, or is not %(description)s; save it again.")
                % {"name": self.name, "description": description}
            )
        return part

    def read(self, name: str) -> bytes:
        data = self.archive.read(name)
        self.reading.bytes_left -= len(data)
        if self.reading.bytes_left < 0:
            raise refusals.too_large(self.name, f"{MAX_UNPACKED_BYTES // 2**20} MB")
        return data

    def parse(self, name: str) -> Element:
        data = self.read(name)
        self.reading.nodes_left -= data.count(b"<") - data.count(b"</") + data.count(b"=")
        if self.reading.nodes_left < 0:
            raise refusals.too_large(
                self.name, _("%(limit)s XML elements and attributes") % {"limit": f"{MAX_NODES:,}"}
            )
        try:
            root = _parse(data)
        except etree.XMLSyntaxError as error:
            refusal = refusals.too_deep if "Excessive depth" in str(error) else refusals.damaged
            raise refusal(self.name) from error
        # Office writes no document type, and what its entities stood for would be lost.
        if root.getroottree().docinfo.internalDTD is not None:
            raise refusals.damaged(self.name)
        _choose_alternatives(root)
        # Before the text is copied into spans and passages, which multiplies it.
        length = cast("float", root.xpath("string-length(normalize-space())"))
        self.reading.characters_left -= int(length)
        if self.reading.characters_left < 0:
            raise refusals.too_large(
                self.name, _("%(limit)s characters") % {"limit": f"{MAX_CHARACTERS:,}"}
            )
        return root

    def first_visit(self, name: str) -> bool:
        new = part_key(name) not in self._visited
        self._visited.add(part_key(name))
        return new

    def notice(self, sentence: str) -> None:
        self.reading.notices[sentence] = None


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @cached_property
    def root(self) -> Element:
        return self.package.parse(self.name)

    @cached_property
    def _links(self) -> dict[str, Link]:
        return self.package.archive.links(self.name)

    @cached_property
    def _addresses(self) -> dict[str, str]:
        return self.package.archive.addresses(self.name)

    def address(self, identifier: str | None) -> str:
        """Where a link points. The address is only ever written down, never opened."""
        return self._addresses.get(identifier, "") if identifier else ""

    def first(self, kind: str) -> Part | None:
        """The first related part of a kind, such as "styles"."""
        return self._part(next((link for link in self._links.values() if link.kind == kind), None))

    def first_root(self, kind: str) -> Element | None:
        part = self.first(kind)
        return part.root if part else None

    def related(self, identifier: str | None) -> Part | None:
        return self._part(self._links.get(identifier or ""))

    def content(self, identifier: str | None) -> Part | None:
        """A part whose content stands here, or None if it has been given out before.

        So no file can multiply its size by naming one part many times.
        """
        part = self.related(identifier)
        if part is None:
            self.package.notice(_("Some content is missing from the file, or is kept in another."))
        return part if part and self.package.first_visit(part.name) else None

    def _part(self, link: Link | None) -> Part | None:
        return Part(self.package, link.path) if link and link.path in self.package.archive else None


def _parse(data: bytes) -> Element:
    if b"purl.oclc.org/ooxml" in data:
        data = _STRICT.sub(_TRANSITIONAL, data)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    return etree.fromstring(data.lstrip(), parser)


def _choose_alternatives(root: Element) -> None:
    """Office stores newer content twice, for old and new programs. Keep one of each pair."""
    alternatives = list(root.iter(MC + "AlternateContent"))
    for alternative in alternatives:
        for branch in sorted(alternative, key=_preference)[1:]:
            branch.clear()
    if alternatives:
        etree.strip_tags(root, MC + "AlternateContent", MC + "Choice", MC + "Fallback")


def _preference(branch: Element) -> int:
    if branch.tag == MC + "Fallback":
        return 1 if len(branch) else 3
    return 0 if all(map(_EXTENSIONS_WE_READ.fullmatch, branch.get("Requires", "").split())) else 2
