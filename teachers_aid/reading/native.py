"""A file that goes to a model as it is: how large it is, and a picture made to fit."""

from __future__ import annotations

import io
from contextlib import suppress

from teachers_aid.chat import Attachment, NativeLimits
from teachers_aid.reading import refusals
from teachers_aid.reading.isolation import isolated

# Models scale a picture down to about this themselves.
_SIDE = 2_000


def count_pages(pdf: Attachment) -> int:
    return isolated(_count_pages, pdf)


def fitted(picture: Attachment, limits: NativeLimits) -> Attachment:
    """The picture, or a smaller copy where it is past the limits."""
    return isolated(_shrunk, picture, limits) or picture


def _count_pages(pdf: Attachment) -> int:
    from teachers_aid.reading.pdf.pages import check_opens

    with refusals.explaining(pdf.name):
        return check_opens(pdf)


def _shrunk(picture: Attachment, limits: NativeLimits) -> Attachment | None:
    from PIL import Image, ImageOps

    # What cannot be opened here is left for the provider to judge.
    with suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        image = Image.open(io.BytesIO(picture.data))
        if len(picture.data) <= limits.image_bytes and max(image.size) <= limits.image_pixels:
            return None
        side = min(_SIDE, limits.image_pixels)
        image.thumbnail((side, side))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
        # JPEG has no transparency, and would put dark lines on black.
        paper = Image.new("RGB", upright.size, "white")
        paper.paste(upright, mask=upright)
        paper.save(data := io.BytesIO(), "JPEG", quality=85)
        return Attachment(picture.name, data.getvalue(), "image/jpeg")
    return None
