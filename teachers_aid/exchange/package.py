"""XML, and the zip files that hold it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree
from lxml.builder import ElementMaker

from teachers_aid.pictures.image import Image

MANIFEST = "imsmanifest.xml"
CARTRIDGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"


def maker(namespace: str, **prefixes: str) -> Any:
    """Importers look for the default namespace, and find nothing under a prefix."""
    names: dict[str | None, str] = dict([(None, namespace), *prefixes.items()])
    return ElementMaker(namespace=namespace, nsmap=names)


def xml(root: Any) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def path_of(image: Image) -> str:
    return f"pictures/{image.key}.{image.extension}"


def zipped(manifest: Any, files: dict[str, bytes]) -> bytes:
    """Undated, so that the same course gives the same bytes."""
    stream = BytesIO()
    with ZipFile(stream, "w") as archive:
        for name, data in {MANIFEST: xml(manifest), **files}.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return stream.getvalue()


class Package:
    """Files with their manifest, in the form that QTI packages and cartridges share."""

    make = maker(CARTRIDGE)

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}
        self._resources: dict[str, Any] = {}

    def __contains__(self, ident: str) -> bool:
        return ident in self._resources

    def add(self, ident: str, kind: str, path: str, data: bytes, *, linked: bool = False) -> Any:
        """Gives its resource. One that is `linked` opens by itself, as a page does."""
        self._files[path] = data
        link = {"href": path} if linked else {}
        resource = self.make.resource(self.make.file(href=path), link, identifier=ident, type=kind)
        self._resources[ident] = resource
        return resource

    def needs(self, resource: Any, ident: str) -> None:
        resource.append(self.make.dependency(identifierref=ident))

    def add_images(self, resource: Any, images: Mapping[str, Image]) -> None:
        for path, image in images.items():
            if path not in self._files:
                self.add(f"p{image.key}", "webcontent", path, image.data, linked=True)
            self.needs(resource, f"p{image.key}")

    def zipped(
        self, ident: str, schema: str, version: str, about: Sequence[Any] = (), *trees: Any
    ) -> bytes:
        make = self.make
        metadata = make.metadata(make.schema(schema), make.schemaversion(version), *about)
        parts = metadata, make.organizations(*trees), make.resources(*self._resources.values())
        return zipped(make.manifest(*parts, identifier=ident), self._files)
