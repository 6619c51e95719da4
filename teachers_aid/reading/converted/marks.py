"""anydoc, and the marks that carry through it what its Markdown cannot.

The marks are Unicode noncharacters, which are set aside for such use and are no file's text.
"""

from __future__ import annotations

import re
from html import escape

import anydoc

from teachers_aid.reading import refusals
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.markdown import to_html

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


def convert(builder: DocumentBuilder, data: bytes, kind: anydoc.Format) -> str:
    """HTML, with the marks turned into tags."""
    try:
        # Stated, because the other choice sends the file to a hosted service.
        markdown = anydoc.to_markdown_bytes(data, kind, ocr="reject")
    except anydoc.EncryptedError as error:
        raise refusals.locked(builder.name) from error
    except anydoc.ResourceLimitError as error:
        if "depth" in error.limit:
            raise refusals.too_deep(builder.name) from error
        raise refusals.too_large(builder.name, "what its converter accepts") from error
    html = _PICTURE.sub(_image, to_html(builder.name, markdown))
    html = _MARGIN.sub(r"<footer>\1</footer>", html).translate(_TAGS)
    return re.sub("[\ufdd4-\ufdd7]", "", html)


def _image(match: re.Match[str]) -> str:
    description = re.sub("<[^<>]*>", "", match[1]).replace('"', escape('"'))
    return f'<img alt="{description}">'
