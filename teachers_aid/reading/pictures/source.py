"""A picture as a reader finds it: where its pixels are, and how the file shows them."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from teachers_aid.pictures.image import MAX_SIDE

if TYPE_CHECKING:
    from PIL.Image import Image as Bitmap


# Noncharacters, which Unicode keeps for a program's own use, stand in until the end.
_OPEN, _CLOSE = "\ufdda", "\ufddb"
STAND_IN = re.compile(f"{_OPEN}([0-9]{{1,9}}){_CLOSE}")


def stand_in(index: int) -> str:
    return f"{_OPEN}{index}{_CLOSE}"


class Area(NamedTuple):
    """A part of a picture or a page, in shares of its width and height from the top left."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    @property
    def size(self) -> float:
        return max(self.right - self.left, 0) * max(self.bottom - self.top, 0)

    def __and__(self, other: Area) -> Area:
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Area(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def within(self, outer: Area) -> Area:
        """The same area, in shares of `outer`."""
        width, height = outer.right - outer.left or 1, outer.bottom - outer.top or 1
        left, right = ((x - outer.left) / width for x in (self.left, self.right))
        top, bottom = ((y - outer.top) / height for y in (self.top, self.bottom))
        return Area(left, top, right, bottom)


WHOLE = Area()


class Framing(NamedTuple):
    """What the file does to the pixels, in this order."""

    crop: Area = WHOLE
    is_oval: bool = False
    mirrored: bool = False
    upside_down: bool = False
    degrees: float = 0  # clockwise
    # Opaque shapes that lie over it, as over a name in a screenshot, with their colours.
    covers: tuple[tuple[Area, str], ...] = ()
    # What is left after the page's edges have cut it.
    on_page: Area = WHOLE
    # A browser turns a photo as its camera noted. Office states the turn itself.
    obeys_camera: bool = False
    # The most pixels that a side may have.
    longest: int = MAX_SIDE


@dataclass
class PictureSource:
    # Equal for the same pixels, wherever the file uses them.
    identity: Hashable = None
    # None for pixels that are not in the file. It is called only for a picture that is kept.
    load: Callable[[], bytes | Bitmap] | None = field(default=None, repr=False)
    framing: Framing = field(default_factory=Framing)
    # As shown, in points, and where on its slide or page, if that is known.
    size: tuple[float, float] | None = None
    place: Area | None = None
    name: str = ""
    address: str = ""
    caption: str = ""
    # The file says so, or it lies behind the text as a background.
    is_decoration: bool = False
    # Drawn from its page with whatever lies over it, so no two uses need look the same.
    is_rendered: bool = False
