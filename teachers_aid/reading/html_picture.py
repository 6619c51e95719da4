"""A web page's picture. Only one that the page holds has pixels: no address is ever opened."""

from __future__ import annotations

import re
from base64 import b64decode
from urllib.parse import unquote

from teachers_aid.reading.elements import Element, all_text
from teachers_aid.reading.pictures.source import Framing, PictureSource

_EMBEDDED = re.compile(r"\s*data:[^,]{0,200};base64,", re.IGNORECASE)


def picture_source(image: Element) -> PictureSource:
    address = image.get("src", "")
    source = PictureSource(framing=Framing(obeys_camera=True), name=image.get("class", ""))
    source.address = address
    if start := _EMBEDDED.match(address):
        source.identity = address
        source.load = lambda: b64decode(unquote(address[start.end() :]) + "==")
    source.is_decoration = (
        image.get("role") in ("presentation", "none") or image.get("aria-hidden") == "true"
    )
    width, height = (image.get(side, "").removesuffix("px")[:6] for side in ("width", "height"))
    if width.isdecimal() and height.isdecimal():
        source.size = int(width) * 0.75, int(height) * 0.75
    for figure in image.iterancestors("figure"):
        captions = figure.iterchildren("figcaption")
        source.caption = " ".join(word for each in captions for word in all_text(each).split())
        break
    return source
