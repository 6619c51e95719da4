"""The zip archive of an Office file: its parts, and the relationships between them."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from lxml import etree

from teachers_aid.chat.attachment import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading.ooxml.names import MC, Element

# Elements and attributes in one part. A page of Word has about two thousand.
MAX_NODES = 4_000_000
TOO_DEEP = "its content is nested too deeply"

_STRICT = re.compile(rb"""(=["'])http://purl\.oclc\.org/ooxml/(\w+)/(\w+["'])""")
_TRANSITIONAL = rb"\1http://schemas.openxmlformats.org/\2/2006/\3"
# Text boxes, groups, canvases, equations on slides and the newer charts.
_EXTENSIONS_WE_READ = re.compile(r"wps|wpg|wpc|a14|cx\d?")
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


class Unreadable(Exception):
    """Why a file cannot be read, as the end of a sentence."""


@dataclass(frozen=True, slots=True)
class Relationship:
    kind: str
    target: str
    external: bool


class Package:
    def __init__(self, data: bytes) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _BROKEN_ZIP as error:
            raise Unreadable("it is damaged or cut off") from error
        self._entries = {_key(entry.filename): entry for entry in self._archive.infolist()}
        self._visited: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._entries

    def main_part(self, root_tag: str, description: str) -> Part:
        part = Part(self, "").first("officeDocument")
        if part is None or part.root.tag != root_tag:
            raise Unreadable(f"it is not {description}, or its main part is missing")
        return part

    def read(self, name: str) -> bytes:
        entry = self._entries[_key(name)]
        try:
            with self._archive.open(entry) as stream:
                return stream.read(entry.file_size)
        except _BROKEN_ZIP as error:
            raise Unreadable("it is damaged or cut off") from error

    def first_visit(self, name: str) -> bool:
        new = _key(name) not in self._visited
        self._visited.add(_key(name))
        return new


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @cached_property
    def root(self) -> Element:
        return _parse(self.package.read(self.name))

    @cached_property
    def _relationships(self) -> dict[str | None, Relationship]:
        folder, file = posixpath.split(self.name)
        name = posixpath.join(folder, "_rels", f"{file}.rels")
        if name not in self.package:
            return {}
        found = {}
        for item in _parse(self.package.read(name)):
            target, external = item.get("Target", ""), item.get("TargetMode") == "External"
            if not external:
                target = posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/")))
            kind = item.get("Type", "").rpartition("/")[2]
            found[item.get("Id")] = Relationship(kind, target, external)
        return found

    def address(self, identifier: str | None) -> str:
        """Where a link points. The address is only ever written down, never opened."""
        relationship = self._relationships.get(identifier)
        return relationship.target if relationship and relationship.external else ""

    def first(self, kind: str) -> Part | None:
        """The first related part of a kind, such as "styles"."""
        return self._part(next((r for r in self._relationships.values() if r.kind == kind), None))

    def first_root(self, kind: str) -> Element | None:
        part = self.first(kind)
        return part.root if part else None

    def content(self, identifier: str | None) -> Part | None:
        """A part whose content stands here, or None if it has been given out before.

        So no file can multiply its size by naming one part many times.
        """
        relationship = self._relationships.get(identifier)
        if relationship is None or relationship.external:
            return None
        part = self._part(relationship)
        if part is None:
            raise Unreadable("it is damaged, and a part of its content is missing")
        return part if self.package.first_visit(part.name) else None

    def _part(self, relationship: Relationship | None) -> Part | None:
        if relationship and not relationship.external and relationship.target in self.package:
            return Part(self.package, relationship.target)
        return None


@contextmanager
def opened(file: Attachment) -> Iterator[Package]:
    """Open a file, and word whatever stops its reading as one sentence."""
    try:
        yield Package(file.data)
    except Unreadable as error:
        raise ReadError(f"{file.name} cannot be read: {error}.") from error
    except RecursionError:
        raise ReadError(f"{file.name} cannot be read: {TOO_DEEP}.") from None


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _parse(data: bytes) -> Element:
    if data.count(b"<") - data.count(b"</") + data.count(b"=") > MAX_NODES:
        raise Unreadable(f"it is too large, with over {MAX_NODES:,} pieces of markup in one part")
    if b"purl.oclc.org/ooxml" in data:
        data = _STRICT.sub(_TRANSITIONAL, data)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        too_deep = "Excessive depth" in str(error)
        raise Unreadable(TOO_DEEP if too_deep else "its XML is damaged or cut off") from error
    if root.getroottree().docinfo.internalDTD is not None:
        raise Unreadable("its XML declares a document type, which Office files never do")
    _choose_alternatives(root)
    return root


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
