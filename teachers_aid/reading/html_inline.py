"""The text inside one HTML block, as formatted spans."""

from __future__ import annotations

import re
from collections.abc import Iterator

from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.characters import shifted
from teachers_aid.reading.elements import Element, all_text
from teachers_aid.reading.html_picture import picture_source
from teachers_aid.reading.html_table import rows_and_strays
from teachers_aid.reading.numerals import BY_SAMPLE, numeral
from teachers_aid.reading.spans import (
    BOLD,
    CODE,
    ITALIC,
    LOWERED,
    MARKUP,
    MATHS,
    RAISED,
    STRUCK,
    UNDERLINED,
    Span,
    markdown_lines,
)
from teachers_aid.text import escaping

BLOCKS = frozenset(
    {
        *("article", "aside", "body", "div", "footer", "header", "main", "section"),
        *("address", "blockquote", "center", "details", "figcaption", "figure", "summary"),
        *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "p", "pre", "dd", "dl", "dt", "li", "ol", "ul"),
        *("caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
        *("fieldset", "form", "legend"),
    }
)
_FORMATS = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em"), ITALIC),
    **dict.fromkeys(("s", "strike", "del"), STRUCK),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), CODE),
    "u": UNDERLINED,
    "sup": RAISED,
    "sub": LOWERED,
}
# What a browser shows before and after an element's content.
_AROUND = {**dict.fromkeys(BLOCKS, ("\n", "\n")), "q": ("“", "”"), "rt": ("(", ")")}
_SPACE = re.compile(r"[ \t\r\n\f\xa0]+")
_PLAIN = Span("")


class Inline:
    """`look` holds the format and the link that apply. A newline stands for a line break."""

    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder = builder

    def text(self, text: str | None, look: Span = _PLAIN) -> list[Span]:
        return [Span(_SPACE.sub(" ", text), look.format, look.link)] if text else []

    def content(self, element: Element, look: Span = _PLAIN) -> list[Span]:
        spans = self.text(element.text, look)
        labels = list_labels(element)
        for child in element:
            if child.tag == "li":
                spans += [Span(f"\n{next(labels) or '•'} "), *_trimmed(self.content(child, look))]
            else:
                spans += self.element(child, look)
            spans += self.text(child.tail, look)
        return spans

    def element(self, element: Element, look: Span = _PLAIN) -> list[Span]:
        tag = element.tag
        if tag == "br":
            return [Span("\n")]
        if tag == "img":
            description = element.get("alt") or element.get("title") or ""
            return [Span(self.builder.place(description, picture_source(element)), 0, look.link)]
        if tag == "input" and element.get("type") in ("checkbox", "radio"):
            return [Span("☒ " if "checked" in element.attrib else "☐ ")]
        if tag == "math" and (formula := element.get("alttext")):
            return self.text(f"${formula}$", look._replace(format=MATHS))
        if "data-maths" in element.attrib:
            return self.text(all_text(element), look._replace(format=look.format | MATHS))
        if tag == "table":
            return [Span("\n"), Span(self._inner_table(element), MARKUP), Span("\n")]
        address = element.get("href", "").strip() if tag == "a" else ""
        link = address if address and escaping.is_safe_address(address) else look.link
        spans = self.content(element, Span("", look.format | _FORMATS.get(tag, 0), link))
        if around := _AROUND.get(tag):
            return [look._replace(text=around[0]), *spans, look._replace(text=around[1])]
        return spans

    def _inner_table(self, table: Element) -> str:
        rows, strays = rows_and_strays(table)
        above = [line for stray in strays for line in markdown_lines(self.element(stray))]
        cells = [["<br>".join(markdown_lines(self.content(cell))) for cell in row] for row in rows]
        return "<br>".join([*above, escaping.inner_table(cells)])


def _trimmed(spans: list[Span]) -> list[Span]:
    filled = [index for index, span in enumerate(spans) if span.text.strip()]
    return spans[filled[0] : filled[-1] + 1] if filled else []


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
        counted = f"{numeral(number, BY_SAMPLE.get(style, 'decimal'))}."
        yield item.get("data-label", counted if element.tag == "ol" else "")
        number += 1


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else default
