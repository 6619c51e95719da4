"""What a picture is called: its alternative text, and its caption."""

from __future__ import annotations

import re
from itertools import pairwise

_LONGEST = 1000
_EXTENSIONS = "png|jpe?g|jfif|gif|bmp|tiff?|webp|svg|[ew]mf|eps|pdf|heic|avif|psd|ai|ico"
# What programs fill in: the file's path, address or name, or a numbered stand-in.
_NO_DESCRIPTION = re.compile(
    r"(?:[a-z]:[\\/]|\\\\|\.{0,2}/\S|~/|(?:https?|file|ftp|data|cid|blob):\S|www\.|[\w ]+:users:).*"
    rf"|.*\.(?:{_EXTENSIONS})(?:\?\S*)?"
    r"|(?:image|img|picture|pic|photo|graphic|dsc|screen ?shot|grafik|bild|imagen|immagine"
    r"|afbeelding|рисунок|图片|図)[\W_\d]*",
    re.IGNORECASE,
)
_PATH = re.compile(
    rf"""(?:\b[a-z]:\\|\\\\|(?<!\S)(?:~|file:/*)?/\w+/).*?\.(?:{_EXTENSIONS})\b""", re.I
)
_DISCLAIMER = re.compile(
    r"(?:Description automatically generated(?: with \w+(?: \w+)? confidence)?"
    r"|AI-generated content may be incorrect\.?|^Description: )",
    re.IGNORECASE,
)
_CAPTION = re.compile(
    r"(?:fig(?:ure|ura|uur|ur)?|abb(?:ildung)?|bild|afbeelding|illustration|ilustración|image[mn]?"
    r"|picture|photo|foto|diagram|chart|exhibit|screenshot|rys(?:unek)?|obr(?:ázek)?|kuva|şekil"
    r"|рис(?:унок)?|мал(?:юнок)?|εικόνα|شكل|איור|图|圖|図|그림)"
    r"\.? ?[A-Z]?[-.]?\d+(?:[-.]\d+)*[a-z]?(?:$|\s*[-:.–—：)]|\s+(?-i:[^a-z]))",
    re.IGNORECASE,
)


def real_description(stated: str) -> str:
    text = _DISCLAIMER.sub("", " ".join(stated.split())[:_LONGEST]).strip()
    return "" if _NO_DESCRIPTION.fullmatch(text) else " ".join(_PATH.sub("", text).split())


def is_caption(text: str) -> bool:
    """As "Figure 2: The valve" is, and "Figure 2 shows the valve" is not."""
    return len(text) <= _LONGEST and bool(_CAPTION.match(text))


def captions_in(text: str) -> list[str]:
    """One that names another figure, as in "Figure 2: Part of Figure 1", is still one."""
    found = (each for each in _CAPTION.finditer(text) if text[: each.start()][-1:] in ("", " "))
    starts = [each.start() for each in found if each[0][-1] in "-:–—："]
    if starts[:1] != [0]:
        return [text]
    return [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]
