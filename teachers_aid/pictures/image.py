"""A picture's bytes, and the check of those that come from outside."""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from io import BytesIO
from typing import Any

MAX_SIDE = 1600
# A PNG of that size takes this much when nothing in it can be compressed.
MAX_BYTES = 11 * 2**20

_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_JPEG_START = re.compile(rb"\xff\xd8(?:\xff\xe0\x00\x10JFIF\x00.{9})?", re.DOTALL)
# The frame, its Huffman and quantisation tables, and the scan, which is the last.
_JPEG_SEGMENTS = (b"\xff\xc0", b"\xff\xc4", b"\xff\xdb", _SCAN := b"\xff\xda")
_JPEG_MARKER = re.compile(rb"\xff[^\x00]")


@dataclass(frozen=True, slots=True)
class Image:
    """Pixels that are fit to publish: PNG or JPEG, cropped, bounded and without metadata."""

    # The start of the SHA-256 of `data`.
    key: str
    mime_type: str
    width: int
    height: int
    # Empty in a stored source, which only has to tell one picture from another.
    data: bytes = field(repr=False)

    @property
    def extension(self) -> str:
        return "png" if self.mime_type == "image/png" else "jpg"

    def to_dict(self) -> dict[str, Any]:
        about = {name: getattr(self, name) for name in ("key", "mime_type", "width", "height")}
        return about | {"data": b64encode(self.data).decode()}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Image:
        """For our own tables alone: this checks nothing."""
        return cls(**{**data, "data": b64decode(data["data"])})


def key_of(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def verified(key: str, data: bytes) -> Image:
    """Raises ValueError, which says why, unless a reader could have made these bytes."""
    from PIL import Image as Pillow

    if len(data) > MAX_BYTES:
        raise ValueError(f"it is over the limit of {MAX_BYTES // 2**20} MB")
    if key != key_of(data):
        raise ValueError("its bytes are not those that its key stands for")
    if not (_is_bare_png(data) or _is_bare_jpeg(data)):
        raise ValueError("it is not a PNG or a baseline JPEG that holds pixels and nothing else")
    too_large = f"it is over the limit of {MAX_SIDE:,} pixels a side"
    try:
        bitmap = Pillow.open(BytesIO(data), formats=("PNG", "JPEG"))
        if fits := max(bitmap.size) <= MAX_SIDE:
            bitmap.load()
    except Pillow.DecompressionBombError:
        raise ValueError(too_large) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise ValueError("it is damaged") from None
    if not fits:
        raise ValueError(too_large)
    return Image(key, f"image/{str(bitmap.format).lower()}", *bitmap.size, data)


def _is_bare_png(data: bytes) -> bool:
    at, kind = len(_PNG_START), b""
    while kind != b"IEND":
        size, kind = int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        if kind not in _PNG_CHUNKS:
            return False
        at += size + 12
    return data.startswith(_PNG_START) and not size and at == len(data)


def _is_bare_jpeg(data: bytes) -> bool:
    if (start := _JPEG_START.match(data)) is None:
        return False
    at, marker = start.end(), b""
    while marker != _SCAN:
        if (marker := data[at : at + 2]) not in _JPEG_SEGMENTS:
            return False
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    end = _JPEG_MARKER.search(data, at)
    return end is not None and end[0] == b"\xff\xd9" and end.end() == len(data)
