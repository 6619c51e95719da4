"""The text inside one HTML block, as inline Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import quote

from teachers_aid.reading import markup
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.characters import shifted
from teachers_aid.reading.elements import Element, all_text
from teachers_aid.reading.ooxml.numerals import numeral

BLOCKS = frozenset(
    {
        *(
            "address",
            "article",
            "aside",
            "blockquote",
            "body",
            "center",
            "details",
            "div",
            "summary",
        ),
        *(
            "fieldset",
            "figcaption",
            "figure",
            "footer",
            "form",
            "header",
            "legend",
            "main",
            "section",
        ),
        *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "p", "pre", "dd", "dl", "dt", "li", "ol", "ul"),
        *("caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
    }
)
_MARKS = {
    **dict.fromkeys(("b", "strong"), ("**", "**")),
    **dict.fromkeys(("i", "em"), ("*", "*")),
    **dict.fromkeys(("s", "strike", "del"), ("~~", "~~")),
    "sup": ("<sup>", "</sup>"),
    "sub": ("<sub>", "</sub>"),
    "q": ("“", "”"),
    "rt": ("(", ")"),
}
_EMPHASIS = ("*", "**", "~~")
_SPACE = re.compile(r"[ \t\r\n\f\xa0]+")
_SAFE_ADDRESS = re.compile(r"(?:https?|ftp|mailto|tel):|[^:]*(?:[/?#]|$)", re.IGNORECASE)
_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


class Inline:
    """In its results, a newline stands for a line break."""

    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder = builder
        # Marks that are open already, or that would not render here.
        self._unwanted: set[str] = set()

    def text(self, text: str | None) -> str:
        return markup.escape(_SPACE.sub(" ", text)) if text else ""

    def content(self, element: Element) -> str:
        parts = [self.text(element.text)]
        labels = list_labels(element)
        for child in element:
            if child.tag == "li":
                parts.append(f"\n{next(labels) or '•'} {self.content(child).strip()}")
            else:
                parts.append(self.element(child))
            parts.append(self.text(child.tail))
        return markup.joined(parts)

    def element(self, element: Element) -> str:
        tag = element.tag
        if tag == "br":
            return "\n"
        if tag == "img":
            return markup.picture(self.builder, element.get("alt") or element.get("title") or "")
        if tag == "input" and element.get("type") in ("checkbox", "radio"):
            return "☒ " if "checked" in element.attrib else "☐ "
        if tag == "math" and (formula := element.get("alttext")):
            return f"${self.text(formula)}$"
        if tag in ("code", "kbd", "samp", "tt"):
            return _code_span(plain_text(element))
        if tag in _MARKS:
            return self._marked(element, _MARKS[tag])
        content = self.content(element)
        if tag == "a":
            return _link(content, element.get("href", "").strip())
        if tag in ("td", "th"):  # Of a table inside a cell.
            return content.strip() + ("" if element.getnext() is None else "; ")
        return f"\n{content}\n" if tag in BLOCKS else content

    def _marked(self, element: Element, marks: tuple[str, str]) -> str:
        outer = self._unwanted
        if marks[0] in _EMPHASIS and not _can_be_emphasised(element):
            self._unwanted = outer | {"*", "**"}
        is_wanted = marks[0] not in self._unwanted
        self._unwanted = self._unwanted | {marks[0]}
        lines = self.content(element).split("\n")
        self._unwanted = outer
        return "\n".join(_wrapped(line, *marks) if is_wanted else line for line in lines)


def tidy(text: str) -> str:
    return "\n".join(" ".join(filter(None, line.split(" "))) for line in text.split("\n")).strip()


def plain_text(element: Element) -> str:
    for line_break in element.iter("br"):
        line_break.text = " "
    for run in element.iter("sup", "sub"):
        run.text, run.tag = shifted(run.text or "", raised=run.tag == "sup"), "span"
    return " ".join(all_text(element).split()).rstrip("¶")


def list_labels(element: Element) -> Iterator[str]:
    """The label that a browser shows for each item; a bullet's is empty.

    Our converters state the label outright, in `data-label`.
    """
    number = _integer(element.get("start"), 1)
    style = element.get("type", "1")
    if named := re.search(r"(lower|upper)-(alpha|latin|roman)", element.get("style", "")):
        style = getattr("i" if named[2] == "roman" else "a", named[1])()
    for item in element.iterchildren("li"):
        number = _integer(item.get("value"), number)
        counted = f"{numeral(number, _NUMERALS.get(style, 'decimal'))}."
        yield item.get("data-label", counted if element.tag == "ol" else "")
        number += 1


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else default


def _can_be_emphasised(element: Element) -> bool:
    """Markdown shows the marks themselves where they part punctuation from a letter."""
    text = all_text(element)
    previous = element.getprevious()
    before = (next(element.iterancestors()).text if previous is None else previous.tail) or ""
    if previous is not None and not before and previous.tag in _MARKS:
        before = all_text(previous)
        if before[-1:].strip() and text[:1].strip():
            return False
    edges = ((before[-1:], text[:1]), ((element.tail or "")[:1], text[-1:]))
    return not any(out.isalnum() and inner.strip() and not inner.isalnum() for out, inner in edges)


def _wrapped(text: str, before: str, after: str) -> str:
    core = text.strip()
    return text.replace(core, f"{before}{core}{after}", 1) if core else text


def _code_span(code: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
    space = " " if "`" in code else ""
    return f"{fence}{space}{code}{space}{fence}" if code else ""


def _link(content: str, address: str) -> str:
    if not address or not _SAFE_ADDRESS.match(address):
        return content
    address = quote(address, safe="%/:?#@!$&'*+,;=~")
    if content.count("[") != content.count("]"):
        content = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", content)
    return _wrapped(content.replace("\n", " "), "[", f"]({address})")
