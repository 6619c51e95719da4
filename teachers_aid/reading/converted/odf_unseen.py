"""Text of an OpenDocument file that cannot be seen."""

from __future__ import annotations

from collections.abc import Callable

from teachers_aid.reading.elements import Element, local_name
from teachers_aid.reading.opendocument import attributes, points
from teachers_aid.reading.visibility import SMALLEST_POINTS, WHITE, blends, colour_of

_TEXTS = ("{*}p", "{*}h", "{*}span", "{*}a")
_SHAPES = ("image", "custom-shape", "rect", "ellipse", "circle", "path", "polygon", "object")
_BARE = {"", "none", "transparent", "#ffffff"}


class Sight:
    def __init__(self, shared: Element, style_of: Callable[[Element], dict[str, str]]) -> None:
        self._shared, self._style_of = shared, style_of
        self._plain: dict[Element, bool] = {}
        self._masters = {
            attributes(each).get("name"): each for each in shared.iter("{*}master-page")
        }
        self._layouts = {
            attributes(layout).get("name"): attributes(properties)
            for layout in shared.iter("{*}page-layout")
            for properties in layout.iter("{*}page-layout-properties")
        }

    def blank_unseen(self, body: Element) -> bool:
        """Returns whether there was any."""
        found = False
        for element in body.iter(*_TEXTS):
            own = (element.text, *(child.tail for child in element))
            if any(text and text.strip() for text in own) and self._hides(element, body):
                found, element.text = True, " "
                for child in element:
                    child.tail = " "
        return found

    def _hides(self, element: Element, body: Element) -> bool:
        holders = [element, *element.iterancestors()]
        names = [local_name(holder) for holder in holders]
        if "notes" in names or "annotation" in names:
            return False
        page = holders[names.index("page")] if "page" in names else None
        if page is not None and self._is_off(holders[names.index("page") - 1], page):
            return True
        paragraph = next((at for at, name in enumerate(names) if name in ("p", "h")), 0)
        look: dict[str, str] = {}
        for holder in reversed(holders[: paragraph + 1]):
            look |= self._style_of(holder)
        if 0 < (points(look.get("font-size")) or 0) < SMALLEST_POINTS:
            return True
        ink = colour_of(look.get("color"))
        if ink is None or look.get("use-window-font-color") == "true" or "a" in names:
            return False
        for holder in holders:
            shade = self._style_of(holder).get("background-color", "transparent")
            if shade != "transparent":
                return blends(ink, colour_of(shade))
        if page is not None and "table" in names:  # Its template may shade it.
            return False
        return blends(ink, WHITE) and self._is_plain(body if page is None else page)

    def _is_off(self, shape: Element, page: Element) -> bool:
        master = self._masters.get(attributes(page).get("master-page-name"))
        name = None if master is None else attributes(master).get("page-layout-name")
        layout, stated = self._layouts.get(name, {}), attributes(shape)
        for place, side in (("x", "width"), ("y", "height")):
            start, length = points(stated.get(place)), points(stated.get(side))
            end = points(layout.get(f"page-{side}"))
            if start is not None and length and end and not -length < start < end:
                return "transform" not in stated
        return False

    def _is_plain(self, surface: Element) -> bool:
        """Whether a slide, or a whole text, has no colour, and nothing could lie behind words."""
        if surface not in self._plain:
            master = self._masters.get(attributes(surface).get("master-page-name"))
            masters = [*self._masters.values()] if master is None else [master]
            parts = [each for root in (surface, *masters) for each in root.iter("{*}*")]
            looks = [*self._layouts.values(), *map(self._style_of, (surface, *masters))]
            looks += (self._style_of(part) for part in parts if local_name(part) == "frame")
            grounds = {look.get(key, "") for look in looks for key in ("background-color", "fill")}
            has_picture = any(
                attributes(image).get("href") for image in self._shared.iter("{*}background-image")
            )
            self._plain[surface] = grounds <= _BARE and not (
                has_picture or any(map(_floats, parts))
            )
        return self._plain[surface]


def _floats(element: Element) -> bool:
    """A picture that stands in a line, as a letter does, is behind nothing."""
    if local_name(element) not in _SHAPES:
        return False
    holders = (element, *element.iterancestors("{*}frame"))
    return all(attributes(holder).get("anchor-type") != "as-char" for holder in holders)
