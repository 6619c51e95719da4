"""When text is there but cannot be seen. Where that is in doubt, a reader keeps the text."""

from __future__ import annotations

import re
from functools import lru_cache

from teachers_aid.translation import gettext_noop

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
SMALLEST_POINTS = 2.5
# Of 255, in each of red, green and blue. Pale grey on white is further apart, and can be read.
FAINTEST = 12
NOTICE = gettext_noop(
    "Text that cannot be seen (hidden, tiny, off the page or the colour of its ground) "
    "was left out."
)
_HEX = re.compile(r"#?([0-9a-f]{6})", re.IGNORECASE)


def colour_of(hexadecimal: str | None) -> Colour | None:
    match = _HEX.fullmatch(hexadecimal or "")
    if match is None:
        return None
    red, green, blue = bytes.fromhex(match[1])
    return red, green, blue


def is_coloured(colour: Colour | None) -> bool:
    """As against black, white and the greys."""
    return colour is not None and max(colour) - min(colour) > 2 * FAINTEST


@lru_cache(256)
def blends(ink: Colour | None, ground: Colour | None) -> bool:
    """None is a colour that is not known, such as that of a picture."""
    if ink is None or ground is None:
        return False
    return all(abs(one - other) <= FAINTEST for one, other in zip(ink, ground, strict=True))
