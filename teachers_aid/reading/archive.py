"""Limits on ZIP-based formats, checked before any reader sees the file."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from copy import copy
from io import BytesIO
from itertools import chain
from typing import Any, NamedTuple, cast
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from lxml import etree

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.elements import local_name
from teachers_aid.translation import gettext

MAX_UNPACKED_BYTES = 200 * 2**20
MAX_PARTS = 20_000
# A document's XML is held in memory as a tree. A sheet's is streamed, a row at a time.
MAX_TAGS = 3_000_000
MAX_SHEET_TAGS = 20_000_000
MAX_ROW_BYTES = 4 * 2**20
_CHUNK = 2**16
# What old workbooks gather by the hundred thousand. Nothing reads them, but they must be freed.
_CLUTTER = (
    *("hyperlink", "conditionalFormatting", "dataValidation", "definedName"),
    *("cellStyle", "dxf", "font", "fill", "border"),
)


class Link(NamedTuple):
    kind: str
    path: str


class _Discard:
    """A parser target that builds nothing, which leaves libxml2's own limit of 256 levels."""

    def close(self) -> None: ...


def part_key(path: str) -> str:
    """Part names ignore case, and some writers escape them or use backslashes."""
    return _forward(unquote(path)).lstrip("/").lower()


def _forward(path: str) -> str:
    return path.replace("\\", "/")


class Archive:
    def __init__(self, file: Attachment) -> None:
        self.name = file.name
        if file.data.count(b"PK\x01\x02") > MAX_PARTS:
            raise refusals.too_large(
                file.name, gettext("%(limit)s parts") % {"limit": f"{MAX_PARTS:,}"}
            )
        self._zip = ZipFile(BytesIO(file.data))
        self._parts = {part_key(part.filename): part for part in self._zip.infolist()}

    def __contains__(self, path: str) -> bool:
        return part_key(path) in self._parts

    def paths(self, ending: str) -> list[str]:
        return [path for path in self._parts if path.endswith(ending)]

    def head(self, path: str) -> bytes:
        return next(self._chunks(self._parts[part_key(path)]), b"") if path in self else b""

    def read(self, path: str) -> bytes:
        return b"".join(self._chunks(self._parts[part_key(path)]))

    def checksum(self, path: str) -> tuple[int, int]:
        """Equal for parts that are copies of each other."""
        part = self._parts[part_key(path)]
        return part.CRC, part.file_size

    def contents(self, *endings: str) -> Iterator[tuple[str, bytes]]:
        for part in self._zip.infolist():
            if part.filename.endswith(endings):
                yield part.filename, b"".join(self._chunks(part))

    def tree(self, path: str) -> etree._Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(path), parser)

    def links(self, path: str) -> dict[str, Link]:
        """The other parts that an Office part refers to, by relationship id."""
        folder = posixpath.dirname(path)
        return {
            link.get("Id", ""): Link(
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, _forward(link.get("Target", "")))),
            )
            for link in self._relationships(path)
            if link.get("TargetMode") != "External"
        }

    def addresses(self, path: str) -> dict[str, str]:
        """Where a part's links point, by relationship id. They are never opened."""
        return {
            link.get("Id", ""): link.get("Target", "")
            for link in self._relationships(path)
            if link.get("TargetMode") == "External"
        }

    def _relationships(self, path: str) -> Iterator[etree._Element]:
        folder, name = posixpath.split(path)
        return self.elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")

    def main_part(self) -> str:
        links = self.links("").values()
        return next((link.path for link in links if link.kind == "officeDocument"), "")

    def check_size(self) -> None:
        parts = self._zip.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise refusals.locked(self.name)
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise refusals.too_large(self.name, f"{MAX_UNPACKED_BYTES // 2**20} MB")

    def check_parts(self) -> None:
        """For readers that will hold the parts whole."""
        for part in self.check_tags(MAX_TAGS):
            self._check_depth(part)

    def check_tags(self, limit: int) -> list[ZipInfo]:
        """Unpack every part without keeping it. Returns those that are XML."""
        tags = 0
        xml_parts = []
        for part in self._zip.infolist():
            chunks = self._chunks(part)
            start = next(chunks, b"")
            is_xml = start.lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")[:1] in b"<"
            for chunk in chain([start], chunks):
                tags += chunk.count(b"<") if is_xml else 0
                if tags > limit:
                    raise refusals.too_large(
                        self.name, gettext("%(limit)s XML tags") % {"limit": f"{limit:,}"}
                    )
            if is_xml:
                xml_parts.append(part)
        return xml_parts

    def _check_depth(self, part: ZipInfo) -> None:
        parser = etree.XMLParser(target=cast(Any, _Discard()), resolve_entities=False)
        try:
            etree.fromstring(b"".join(self._chunks(part)), parser)
        except etree.XMLSyntaxError as error:
            # Any other fault matters only if a reader needs this part.
            self._refuse_if_too_deep(error)

    def _refuse_if_too_deep(self, error: etree.XMLSyntaxError) -> None:
        if "Excessive depth" in str(error):
            raise refusals.too_deep(self.name) from error

    def elements(self, path: str, *names: str) -> Iterator[etree._Element]:
        """Each element with one of these local names. It is freed when the next is asked for."""
        if path not in self:
            return
        tags = [f"{{*}}{name}" for name in (*names, *_CLUTTER)]
        parser = etree.XMLPullParser(tag=tags, resolve_entities=False)
        held = 0
        for chunk in self._chunks(self._parts[part_key(path)]):
            held += len(chunk)
            if held > MAX_ROW_BYTES:
                raise refusals.too_large(
                    self.name,
                    gettext("%(limit)s MB for one row") % {"limit": MAX_ROW_BYTES // 2**20},
                )
            try:
                parser.feed(chunk)
            except etree.XMLSyntaxError as error:
                self._refuse_if_too_deep(error)
                raise
            for _, element in cast(Any, parser.read_events()):
                if local_name(element) in names:
                    yield element
                held = 0
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        parser.close()

    def _chunks(self, part: ZipInfo) -> Iterator[bytes]:
        # Python unpacks the other methods without a bound, and no office program writes them.
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise refusals.damaged(self.name)
        # Reading past the stated size exposes a part that understates it.
        probe = copy(part)
        probe.file_size += 1
        with self._zip.open(probe) as stream:
            size = 0
            while chunk := stream.read(_CHUNK):
                size += len(chunk)
                if size > part.file_size:
                    raise refusals.damaged(self.name)
                yield chunk
