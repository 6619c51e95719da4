"""The drawings in the sample handbook."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

_INK, _STEEL = "#1d2430", "#d9dde3"
_RED, _GREEN, _PURPLE, _BLUE = "#b3261e", "#17693a", "#6b3fa0", "#1d5fa8"
# Drawn larger and then reduced, which smooths the edges.
_SCALE = 3

Box = tuple[int, int, int, int]


class _Sheet:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * _SCALE, height * _SCALE), "white")
        self._pen = ImageDraw.Draw(self._image)

    def box(self, box: Box, colour: str, words: str = "") -> None:
        left, top, right, bottom = (edge * _SCALE for edge in box)
        self._pen.rounded_rectangle((left, top, right, bottom), 10 * _SCALE, colour)
        middle, font = ((left + right) / 2, (top + bottom) / 2), ImageFont.load_default(22 * _SCALE)
        self._pen.text(middle, words, "white", font, anchor="mm", align="center")

    def png(self) -> BytesIO:
        self._image.reduce(_SCALE).save(stream := BytesIO(), "PNG")
        return stream


def fridge() -> BytesIO:
    sheet = _Sheet(420, 360)
    sheet.box((40, 10, 380, 350), _STEEL)
    sheet.box((358, 130, 368, 230), _INK)
    shelves = {"Cooked dishes": _BLUE, "Dairy and vegetables": _GREEN, "Raw meat": _RED}
    for top, (words, colour) in zip((30, 135, 240), shelves.items(), strict=True):
        sheet.box((60, top, 344, top + 90), colour, words)
    return sheet.png()


def boards() -> BytesIO:
    sheet = _Sheet(540, 240)
    uses = {"Raw meat": _RED, "Vegetables": _GREEN, "Allergy\nmeals": _PURPLE}
    for left, (words, colour) in zip((15, 190, 365), uses.items(), strict=True):
        sheet.box((left, 15, left + 160, 225), colour, words)
        sheet.box((left + 50, 30, left + 110, 50), "white")
    return sheet.png()


DRAWINGS = {"fridge": fridge, "boards": boards}
