"""Marks that carry through a converter what it has no place for.

They are Unicode noncharacters, which are set aside for such use and are no file's text.
"""

from __future__ import annotations

import re

RAISED = ("\ufdd0", "\ufdd1")
LOWERED = ("\ufdd2", "\ufdd3")
PICTURE = ("\ufdd4", "\ufdd5")
MARGIN = ("\ufdd6", "\ufdd7")
SLIDE = "\ufdd8"
_TAGS = str.maketrans(
    {RAISED[0]: "<sup>", RAISED[1]: "</sup>", LOWERED[0]: "<sub>", LOWERED[1]: "</sub>"}
)
_PICTURE = re.compile("\ufdd4([^\ufdd4\ufdd5]*)\ufdd5")
_MARGIN = re.compile("<p>\ufdd6([^\ufdd6\ufdd7]*)\ufdd7</p>")


def _image(match: re.Match[str]) -> str:
    description = re.sub("<[^<>]*>", "", match[1])
    return f'<img alt="{description}">'


def as_tags(html: str) -> str:
    html = _PICTURE.sub(_image, html)
    html = _MARGIN.sub(r"<footer>\1</footer>", html).translate(_TAGS)
    return re.sub("[\ufdd4-\ufdd7]", "", html)
