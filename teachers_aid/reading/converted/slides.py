"""Slides that a converter gave as HTML."""

from __future__ import annotations

import re
from collections.abc import Collection

from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.html import add_html
from teachers_aid.reading.wording import ranges
from teachers_aid.translation import gettext as _


def add_slides(builder: DocumentBuilder, slides: list[str], hidden: Collection[int]) -> None:
    for number, html in enumerate(slides, 1):
        if number in hidden:
            continue
        builder.move_to(slide=number)
        title = re.search(r"<h\d\b[^<>]*>(.*?)</h\d>", html, re.DOTALL)
        rest = html.replace(title[0], "", 1) if title else html
        add_html(builder, f"<h1>{title[1] if title else f'Slide {number}'}</h1>{rest}")
    if hidden:
        numbers = ranges(sorted(hidden))
        builder.notices.append(
            _("%(name)s: hidden slides were left out (%(numbers)s).")
            % {"name": builder.name, "numbers": numbers}
        )
