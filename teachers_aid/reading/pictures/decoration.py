"""Tells logos, bullets, rules and backgrounds from the pictures that teach."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from teachers_aid.reading.document import Location
from teachers_aid.reading.pictures.descriptions import real_description
from teachers_aid.reading.pictures.source import Area, PictureSource

# In points.
_BULLET = 24
_THICKEST_RULE = 8
_WIDEST_LOGO = 250
# In shares of the page.
_EDGE = 0.2
_LARGEST_LOGO = 0.08
_LOGO = re.compile(r"(?<![a-z])(?:logos?|logotip\w*|логотип|watermark)(?![a-z])", re.IGNORECASE)


class Decoration:
    def __init__(self, uses: Iterable[tuple[PictureSource, Location]], page_count: int) -> None:
        self._page_count = page_count
        self._pages: dict[Hashable, set[int | None]] = defaultdict(set)
        self._uses: Counter[Hashable] = Counter()
        for source, location in uses:
            self._uses[source.identity] += source.identity is not None
            self._pages[_spot(source)].add(location.page or location.slide)

    def includes(self, source: PictureSource, description: str, among_words: bool) -> bool:
        """A small picture `among_words` is a symbol or a button that the sentence speaks of."""
        if source.is_decoration:
            return True
        if source.caption:
            return False
        short, long = sorted(source.size or (_WIDEST_LOGO, _WIDEST_LOGO))
        if (long < _BULLET and not among_words) or short <= min(_THICKEST_RULE, long / 15):
            return True
        if long <= _WIDEST_LOGO and _LOGO.search(f"{description} {source.name}"):
            return True
        if source.place is None:  # In running text, a small one that recurs and says nothing.
            is_mute = not (among_words or real_description(description))
            return is_mute and long <= _WIDEST_LOGO / 2 and self._uses[source.identity] > 2
        repeats = len(self._pages[_spot(source)])
        if _is_at_edge(source.place):
            return repeats > 1
        # A picture that is built up or discussed over a few slides is repeated too.
        is_small = source.place.size <= _LARGEST_LOGO
        return repeats >= max(3 if is_small else 6, self._page_count / 2)


def _spot(source: PictureSource) -> Hashable:
    return source.identity, source.place and tuple(round(edge * 25) for edge in source.place)


def _is_at_edge(place: Area) -> bool:
    in_band = place.bottom <= _EDGE or place.top >= 1 - _EDGE
    at_side = place.right <= _EDGE or place.left >= 1 - _EDGE
    in_corner = at_side and (place.top <= _EDGE / 4 or place.bottom >= 1 - _EDGE / 4)
    return in_band or (in_corner and place.size <= _LARGEST_LOGO)
