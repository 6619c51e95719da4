"""A teacher's file, held in memory."""

from __future__ import annotations

import base64
import mimetypes
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django.core.files.uploadedfile import UploadedFile


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes = field(repr=False)
    mime_type: str

    @classmethod
    def from_bytes(cls, data: bytes, name: str, mime_type: str | None = None) -> Attachment:
        return cls(name, data, mime_type or mimetypes.guess_type(name)[0] or "")

    @classmethod
    def from_path(cls, path: str | PathLike[str]) -> Attachment:
        return cls.from_bytes(Path(path).read_bytes(), Path(path).name)

    @classmethod
    def from_upload(cls, upload: UploadedFile) -> Attachment:
        return cls.from_bytes(upload.read(), upload.name or "upload", upload.content_type)

    def to_dict(self) -> dict[str, str]:
        data = base64.b64encode(self.data).decode("ascii")
        return {"name": self.name, "mime_type": self.mime_type, "data": data}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Attachment:
        return cls(data["name"], base64.b64decode(data["data"]), data["mime_type"])
