"""A picture's pixels, framed as its file shows them and written afresh as PNG or JPEG.

Only pixels cross over, so no metadata, no cropped part and nothing that could run does.
"""

from __future__ import annotations

from io import BytesIO

from PIL import Image as Pillow
from PIL import ImageChops, ImageDraw, ImageOps, UnidentifiedImageError
from PIL.Image import Image as Bitmap

from teachers_aid.pictures.image import Image, key_of, verified
from teachers_aid.reading.pictures.source import WHOLE, Area, Framing
from teachers_aid.translation import gettext_noop

MAX_SOURCE_PIXELS = 50_000_000
# Pillow can open more, some of them by running another program.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
# A diagram or a screenshot has fewer, and stays sharp as PNG.
_COLOURS_OF_A_PHOTO = 8192


class Unconvertible(Exception):
    """Its message tells the teacher why."""


def convert(pixels: bytes | Bitmap, framing: Framing) -> Image | None:
    """None for a picture that shows nothing."""
    if isinstance(pixels, bytes) and (ours := _as_it_is(pixels, framing)):
        return ours
    try:
        bitmap = _open(pixels, framing) if isinstance(pixels, bytes) else pixels
        is_photo = bitmap.format in ("JPEG", "MPO")
        if framing.obeys_camera:
            ImageOps.exif_transpose(bitmap, in_place=True)
        bitmap = _framed(bitmap, framing)
    except UnidentifiedImageError:
        raise Unconvertible(
            gettext_noop("It is a drawing or a format that cannot be converted.")
        ) from None
    except (Pillow.DecompressionBombError, MemoryError):
        raise Unconvertible(gettext_noop("It has too many pixels.")) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Unconvertible(gettext_noop("It is damaged.")) from None
    return _written(bitmap, is_photo) if min(bitmap.size) else None


def _as_it_is(data: bytes, framing: Framing) -> Image | None:
    """A JPEG that holds only pixels, as in our own exports. Written again, it would be another."""
    is_whole = framing == Framing(obeys_camera=framing.obeys_camera, longest=framing.longest)
    if not (is_whole and data.startswith(b"\xff\xd8")):
        return None
    try:
        image = verified(key_of(data), data)
    except ValueError:
        return None
    return image if max(image.width, image.height) <= framing.longest else None


def _open(data: bytes, framing: Framing) -> Bitmap:
    bitmap = Pillow.open(BytesIO(data), formats=_FORMATS)
    # A JPEG can be unpacked at a fraction of its size, in a fraction of the time.
    crop = framing.crop
    shown = max(bitmap.width * (crop.right - crop.left), bitmap.height * (crop.bottom - crop.top))
    if shown > framing.longest:
        scale = framing.longest / shown
        bitmap.draft(None, (int(bitmap.width * scale) + 1, int(bitmap.height * scale) + 1))
    if bitmap.width * bitmap.height > MAX_SOURCE_PIXELS:
        raise MemoryError
    return bitmap


def _framed(bitmap: Bitmap, framing: Framing) -> Bitmap:
    bitmap = _cut(bitmap, framing.crop)
    if not min(bitmap.size):
        return bitmap
    if bitmap.mode.startswith("I"):  # 16 bits of grey, which convert() would clip to white.
        bitmap = bitmap.point(lambda value: value / 256)
    mode = "RGBA" if bitmap.has_transparency_data or framing.is_oval else "RGB"
    bitmap = bitmap if bitmap.mode == mode else bitmap.convert(mode)
    bitmap.thumbnail((framing.longest, framing.longest))
    if framing.is_oval:
        mask = Pillow.new("L", bitmap.size)
        ImageDraw.Draw(mask).ellipse((0, 0, *bitmap.size), 255)
        bitmap.putalpha(ImageChops.multiply(bitmap.getchannel("A"), mask))
    bitmap = ImageOps.mirror(bitmap) if framing.mirrored else bitmap
    bitmap = ImageOps.flip(bitmap) if framing.upside_down else bitmap
    if framing.degrees % 360:
        bitmap = bitmap.convert("RGBA").rotate(-framing.degrees, Pillow.Resampling.BICUBIC, True)
        bitmap.thumbnail((framing.longest, framing.longest))
    for area, colour in framing.covers:
        ImageDraw.Draw(bitmap).rectangle(_pixels(bitmap, area), colour)
    return _cut(bitmap, framing.on_page)


def _cut(bitmap: Bitmap, area: Area) -> Bitmap:
    return bitmap if area == WHOLE else bitmap.crop(_pixels(bitmap, area))


def _pixels(bitmap: Bitmap, area: Area) -> tuple[int, int, int, int]:
    left, top, right, bottom = area & WHOLE
    x, y = round(min(left, 1) * bitmap.width), round(min(top, 1) * bitmap.height)
    return x, y, max(round(right * bitmap.width), x), max(round(bottom * bitmap.height), y)


def _written(bitmap: Bitmap, is_photo: bool) -> Image | None:
    if bitmap.mode == "RGBA":
        alpha = bitmap.getchannel("A")
        if alpha.getextrema()[0] == 255:
            bitmap = bitmap.convert("RGB")
        else:  # A fully transparent pixel still has a colour, and could show what was erased.
            bitmap.paste((0, 0, 0, 0), mask=alpha.point(lambda value: 255 * (value == 0)))
    bitmap.info = {}
    stream = BytesIO()
    if bitmap.mode == "RGB" and (is_photo or bitmap.getcolors(_COLOURS_OF_A_PHOTO) is None):
        bitmap.save(stream, "JPEG", quality=85)
        mime_type = "image/jpeg"
    else:
        bitmap.save(stream, "PNG", compress_level=3)
        mime_type = "image/png"
    data = stream.getvalue()
    return Image(key_of(data), mime_type, *bitmap.size, data)
