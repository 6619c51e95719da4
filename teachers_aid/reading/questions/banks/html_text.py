"""A question's HTML as the plain text that a browser shows, with links for its pictures."""

from __future__ import annotations

import re
from collections.abc import Callable
from html import unescape

from lxml import etree
from lxml.html.defs import tags

from teachers_aid.reading.characters import shifted
from teachers_aid.reading.elements import Element, all_text
from teachers_aid.reading.html_inline import BLOCKS, list_labels
from teachers_aid.reading.html_picture import picture_source
from teachers_aid.reading.questions.collector import Collector
from teachers_aid.reading.questions.entry import UnreadableRow
from teachers_aid.storable import storable
from teachers_aid.text.escaping import is_safe_address
from teachers_aid.translation import gettext as _

# The bytes at a picture's address, if the file holds them.
Files = Callable[[str], bytes | None]

# Noncharacters stand in until white space has been collapsed.
_LINE, _PARAGRAPH, _BREAK, _SPACE, _TAB, _HARD_SPACE = map(chr, range(0xFDE0, 0xFDE6))
_KEPT = str.maketrans({"\n": _BREAK, " ": _SPACE, "\t": _TAB, "\xa0": _HARD_SPACE})
_RESTORED = str.maketrans({_BREAK: "\n", _SPACE: " ", _TAB: "\t", _HARD_SPACE: "\xa0"})
_WHITE = re.compile(r"[ \t\r\n\f]+")
_EDGE = re.compile(f"(?: ?{_BREAK})? ?(?:[{_LINE}{_PARAGRAPH}] ?)+")
_PADDING = re.compile(f"(?<![^\\s{_BREAK}])\xa0|\xa0(?![^\\s{_BREAK}])")
_KEEPS_SPACE = re.compile(r"white-space\s*:\s*(?:pre(?!-line)|break-spaces)")
_HIDDEN = re.compile(r"display\s*:\s*none")
_KNOWN = "|".join(tags | {"math", "mark", "figure", "bdi", "ruby", "audio", "video"})
_TAG = re.compile(rf"</(?:{_KNOWN})>|<(?:br|hr|img|p)\b[^<>]*>", re.IGNORECASE)
_MEDIA = ("audio", "video", "iframe", "object", "embed", "svg")
_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)


class HtmlText:
    def __init__(self, collector: Collector, files: Files = lambda address: None) -> None:
        self._collector, self._files = collector, files

    def in_format(self, text: str, format: str) -> str:
        """By Moodle's name for the format. Its own takes HTML too, and keeps line breaks."""
        if format == "html":
            return self.read(text)
        if format == "markdown":
            from teachers_aid.reading.markdown import to_html

            return self.read(to_html("A question", text))
        if format.startswith("plain"):
            return text.strip()
        if _TAG.search(text):
            return self.read(re.sub(r"(?<!>)\n(?!\s*<)", "<br>", text.strip()))
        return re.sub(r"&#?\w{1,32};", lambda entity: unescape(entity[0]), text.strip())

    def read(self, html: str) -> str:
        if "<" in html:
            root = etree.fromstring(f"<body>{storable(html)}".encode(), _PARSER)
            if any(fault.level_name == "FATAL" for fault in _PARSER.error_log):
                raise UnreadableRow(_("has HTML that is too large or too deeply nested to be read"))
            text = self._content(root, exact=False)
        else:
            text = unescape(html)
        text = _EDGE.sub(_gap, _WHITE.sub(" ", text))
        text = _PADDING.sub(" ", re.sub(f" ?{_BREAK} ?", _BREAK, text))
        return text.translate(_RESTORED).strip()

    def _content(self, element: Element, exact: bool) -> str:
        def own(text: str | None) -> str:
            return (text or "").translate(_KEPT) if exact else text or ""

        parts, labels = [own(element.text)], list_labels(element)
        for child in element:
            text = self._element(child, exact)
            if child.tag == "li":
                text = f"{_LINE}{next(labels) or '•'} {text.strip(_LINE + _PARAGRAPH)}{_LINE}"
            parts += [text, own(child.tail)]
        return "".join(parts)

    def _element(self, element: Element, exact: bool) -> str:
        tag, style = element.tag, element.get("style", "")
        if tag in ("script", "style", "head") or _HIDDEN.search(style):
            return ""
        if tag == "br":
            return _BREAK
        if tag == "img":
            return self._picture(element)
        if tag == "math":
            return _formula(element)
        if tag in _MEDIA:
            self._collector.lose(_("a sound, a video or an embedded object was left out"))
            return ""
        if tag == "tr":
            cells = (
                self._content(cell, exact).strip(f"{_LINE}{_PARAGRAPH} \n") for cell in element
            )
            return _LINE + " | ".join(cells) + _LINE
        text = self._content(element, exact or tag == "pre" or bool(_KEEPS_SPACE.search(style)))
        if tag in ("sup", "sub") and text.strip():
            return shifted(text, raised=tag == "sup")
        address = element.get("href", "") if tag == "a" else ""
        if "://" in address and is_safe_address(address) and address.rstrip("/") not in text:
            return f"{text} ({address})"
        if tag == "pre":
            text = text.strip(_BREAK)
        edge = "" if tag not in BLOCKS else _LINE if tag in ("div", "dd", "dt") else _PARAGRAPH
        return edge + text + edge

    def _picture(self, image: Element) -> str:
        description = image.get("alt") or image.get("title") or ""
        if "equation_image" in image.get("class", ""):  # Canvas draws formulas from their LaTeX.
            latex = image.get("data-equation-content") or description.removeprefix("LaTeX: ")
            return f"\\({latex}\\)"
        source = picture_source(image)
        if source.load is None and (data := self._files(image.get("src", ""))):
            source.identity, source.load = data, lambda: data
        return self._collector.picture(description, source)


def _gap(edges: re.Match[str]) -> str:
    return _BREAK * (2 if _PARAGRAPH in edges[0] else 1)


def _formula(math: Element) -> str:
    notes = (all_text(a) for a in math.iter("annotation") if "tex" in a.get("encoding", "").lower())
    if latex := math.get("alttext") or next(notes, ""):
        return f"\\({latex.strip()}\\)"
    if {part.tag for part in math.iter()} <= {"math", "mrow", "mi", "mn", "mo", "mtext"}:
        return all_text(math)
    raise UnreadableRow(_("has a formula in MathML, which cannot be imported; write it in LaTeX"))
