"""A teacher's file, held in memory."""

from __future__ import annotations

import base64
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, Any

from teachers_aid.errors import ReadError
from teachers_aid.storable import storable
from teachers_aid.translation import gettext as _

if TYPE_CHECKING:
    from django.core.files.uploadedfile import UploadedFile

    from teachers_aid.conf import UploadsConfig

# Python's own table lacks these on a system without /etc/mime.types.
_OFFICE = "application/vnd.openxmlformats-officedocument"
_MIME_TYPES = {
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".md": "text/markdown",
    ".webp": "image/webp",
}
_MIME_TYPE = re.compile(r"[a-z0-9.+-]{1,20}/[a-z0-9.+_-]{1,100}")
# What browsers and storage services send when they do not know.
_USELESS_TYPES = {
    "application/binary",
    "application/download",
    "application/force-download",
    "application/octet-stream",
    "application/unknown",
    "application/x-download",
    "application/x-zip-compressed",
    "application/zip",
    "binary/octet-stream",
}


def mime_type_of(name: str) -> str:
    extension = PurePath(name).suffix.lower()
    known = _MIME_TYPES.get(extension) or mimetypes.guess_type(f"file{extension}")[0]
    return known or "application/octet-stream"


def upload_limits() -> UploadsConfig:
    # Late, so that the process which reads a file starts without Django's settings and pydantic.
    from teachers_aid.conf import get_config

    return get_config().UPLOADS


def check_size(name: str, size: int) -> None:
    limit = upload_limits().MAX_BYTES
    if size > limit:
        shown = f"{limit / 2**20:.4g} MB" if limit >= 2**20 else f"{limit:,} bytes"
        raise ReadError(
            _("%(name)s is larger than the limit of %(limit)s; split it into smaller files.")
            % {"name": name, "limit": shown}
        )


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes = field(repr=False)
    mime_type: str

    @property
    def extension(self) -> str:
        """In lower case and without the dot."""
        return PurePath(self.name.strip()).suffix.lower().removeprefix(".")

    @classmethod
    def from_bytes(cls, data: bytes, name: str, mime_type: str | None = None) -> Attachment:
        name = storable(name.encode(errors="replace").decode())
        stated = (mime_type or "").partition(";")[0].strip().lower()
        is_useful = _MIME_TYPE.fullmatch(stated) and stated not in _USELESS_TYPES
        return cls(name, data, stated if is_useful else mime_type_of(name))

    @classmethod
    def from_path(cls, path: str | PathLike[str]) -> Attachment:
        path = Path(path)
        try:
            check_size(path.name, path.stat().st_size)
            with path.open("rb") as stream:
                return cls._from_stream(stream, path.name)
        except OSError as error:
            raise ReadError(f"{path} cannot be opened: {error.strerror}.") from error

    @classmethod
    def from_upload(cls, upload: UploadedFile[Any]) -> Attachment:
        name = upload.name or "upload"
        check_size(name, upload.size or 0)
        upload.seek(0)  # A form's validator may have read it already.
        return cls._from_stream(upload, name, getattr(upload, "content_type", None))

    @classmethod
    def _from_stream(cls, stream: IO[bytes], name: str, mime_type: str | None = None) -> Attachment:
        # A pipe states no size, so the read itself is bounded too.
        data = stream.read(upload_limits().MAX_BYTES + 1)
        check_size(name, len(data))
        return cls.from_bytes(data, name, mime_type)

    def to_dict(self) -> dict[str, str]:
        data = base64.b64encode(self.data).decode("ascii")
        return {"name": self.name, "mime_type": self.mime_type, "data": data}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Attachment:
        return cls(data["name"], base64.b64decode(data["data"]), data["mime_type"])
