"""The lines of a paper in each format. A Document has lost what marks a key in some of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape, unescape

from lxml import etree
from markdown_it import MarkdownIt

from teachers_aid.chat import Attachment
from teachers_aid.pictures.links import SCHEME, as_markdown
from teachers_aid.reading import spans
from teachers_aid.reading.characters import decode
from teachers_aid.reading.document import Document, Section
from teachers_aid.reading.html_picture import picture_source
from teachers_aid.reading.ooxml.blocks import BULLET, Block, Paragraph, Table
from teachers_aid.reading.ooxml.word import marked_blocks
from teachers_aid.reading.questions.collector import Collector
from teachers_aid.reading.questions.papers.lines import Line, from_spans, without_blanks
from teachers_aid.reading.spans import Span
from teachers_aid.storable import storable
from teachers_aid.text.maths import keep_maths

_LOOKS = {
    **dict.fromkeys(("b", "strong"), spans.BOLD),
    **dict.fromkeys(("i", "em"), spans.ITALIC),
    **dict.fromkeys(("u", "ins"), spans.UNDERLINED),
    **dict.fromkeys(("s", "del"), spans.STRUCK),
    "code": spans.CODE,
    "mark": spans.HIGHLIGHTED,
    "sup": spans.RAISED,
    "sub": spans.LOWERED,
}
_HAS_MARKUP = re.compile(r"[*_`\\<&~]|\]\(")
_TAG = re.compile(r"<(/?)(\w+)")
_HEADING = re.compile(r"#{1,6} +")
_QUOTE = re.compile(r"^ *> ?")
_FENCE = re.compile(r"( *)(?:- )?(?:```|~~~)[\w+#-]*\s*$")
_TABLE_RULE = re.compile(r"\|[-:| ]+$")
_HIGHLIGHT = re.compile(r"(?<![=\w])==(\S(?:[^=]*\S)?)==(?![=\w])")
_LINE_END = re.compile(r"\r*\n|\r|\f")
_BOLD_IN_TEXT = re.compile(r"(?<![\w*)])\*\*(?=[^\s*])([^*]+)(?<=\S)\*\*(?![\w*(])")
_FOLD = re.compile(r"</?(?:details|summary|div|p)\b[^<>]*>")


def read_lines(file: Attachment, kind: str, document: Document, collector: Collector) -> list[Line]:
    if kind == "docx":
        return without_blanks(_word(marked_blocks(file), collector))
    markdown = _Markdown(collector)
    if kind not in ("txt", "md"):
        return without_blanks(markdown.of_document(document))
    text = storable(_LINE_END.sub("\n", decode(file.data))).lstrip("\ufeff")
    if kind == "txt":
        return without_blanks(_plain(text))
    # Comments and front matter are not shown. Their lines still count.
    unseen = re.compile(r"<!--(?:(?!<!--).)*?-->|\A---\n[\w-]+:.*?\n---$", re.DOTALL | re.MULTILINE)
    text = unseen.sub(lambda found: "\n" * found[0].count("\n"), text)
    return without_blanks(markdown.lines(_FOLD.sub("", text), Line(""), numbered=True))


def lines_of(section: Section) -> list[Line]:
    """Each has the place of its passage for a number, and the heading has -1."""
    markdown = _Markdown(Collector(""))
    lines = (
        line
        for place, passage in enumerate(section.passages)
        if passage.kind not in ("margin", "note")
        for line in markdown.lines(passage.text, Line("", number=place))
    )
    return without_blanks([Line(section.heading, number=-1, is_heading=True), *lines])


def _plain(text: str) -> Iterator[Line]:
    for number, line in enumerate(text.split("\n"), 1):
        if "**" in line:  # As text that is copied from a chat has it.
            parts = enumerate(_BOLD_IN_TEXT.split(line))
            run = [Span(part, spans.BOLD * (place % 2)) for place, part in parts]
            yield from from_spans(run, Line("", number=number))
        else:
            indent = line[: len(line) - len(line.lstrip())]
            yield Line(line.strip(), number=number, indent=indent, depth=_depth(line))


def _depth(line: str) -> tuple[int]:
    return (len(line[: len(line) - len(line.lstrip())].expandtabs(4)),)


def _word(blocks: Iterable[Block], collector: Collector) -> Iterator[Line]:
    for block in blocks:
        if isinstance(block, Table):
            for row in block.rows:
                yield _row([without_blanks(_word(cell, collector)) for cell in row], Line(""))
        elif isinstance(block, Paragraph):
            run = [
                Span(collector.picture(span.text, span.source))
                if span.format & spans.PICTURE
                else span
                for span in block.spans
            ]
            if block.label:
                run.insert(0, Span(f"{'•' if block.label == BULLET else block.label} "))
            is_heading = bool(block.level or block.role == "title")
            like = Line("", depth=block.depth, is_heading=is_heading, is_code=block.is_code())
            yield from from_spans(run, like)


def _row(cells: list[list[Line]], like: Line) -> Line:
    """A table inside a cell gives that cell its lines."""
    flat = [[x for line in cell for own in line.cells or [[line]] for x in own] for cell in cells]
    return replace(like, cells=flat if any(flat) else ())


def _counted(line: str, depth: tuple[int], counts: dict[tuple[int], int]) -> str:
    """Markdown numbers a list for an author who types "1." before each item."""
    last = counts.get(depth, 0)
    for deeper in [each for each in counts if line and each >= depth]:
        del counts[deeper]
    if not line.startswith("1. "):
        return line
    counts[depth] = last + 1
    return f"{last + 1}{line[1:]}"


class _Markdown:
    """Line by line: a renderer would run a question and its options into one paragraph."""

    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._parser = MarkdownIt("commonmark").enable("strikethrough").use(keep_maths)

    def of_document(self, document: Document) -> Iterator[Line]:
        self._collector.images |= document.images
        for section in document.sections:
            yield Line(section.heading, page=section.location.page, is_heading=True)
            for passage in section.passages:
                if passage.kind not in ("margin", "note"):
                    yield from self.lines(passage.text, Line("", page=passage.location.page))

    def lines(self, text: str, like: Line, numbered: bool = False) -> Iterator[Line]:
        fence = None
        counts: dict[tuple[int], int] = {}
        for number, raw in enumerate(text.split("\n"), 1):
            like = replace(like, number=number) if numbered else like
            if found := _FENCE.match(raw):
                fence = found if fence is None else None
            elif fence:
                indent = raw[: len(raw) - len(raw.lstrip())].removeprefix(fence[1])
                yield replace(like, text=raw.strip(), indent=indent, is_code=True)
            elif not _TABLE_RULE.match(line := _QUOTE.sub("", raw).strip()):
                depth = _depth(raw)
                yield from self._line(_counted(line, depth, counts), replace(like, depth=depth))

    def _line(self, text: str, like: Line) -> Iterable[Line]:
        if text.startswith("|"):
            cells = re.split(r"(?<!\\)\|", text.removesuffix("|"))[1:]
            return [_row([without_blanks(self._inline(c.strip(), like)) for c in cells], like)]
        if heading := _HEADING.match(text):
            return self._inline(text[heading.end() :], replace(like, is_heading=True))
        return self._inline(text.removesuffix("\\"), like)

    def _inline(self, text: str, like: Line) -> Iterable[Line]:
        text = _HIGHLIGHT.sub(r"<mark>\1</mark>", text)
        if not _HAS_MARKUP.search(text):
            return [replace(like, text=text)]
        return from_spans(self._spans(text), like)

    def _spans(self, text: str) -> Iterator[Span]:
        look, address = 0, ""
        for token in self._parser.parseInline(text)[0].children or ():
            tag, closes = token.tag, token.nesting < 0
            if token.type == "html_inline" and (found := _TAG.match(token.content)):
                tag, closes = found[2].lower(), bool(found[1])
            if token.type == "code_inline":
                yield Span(token.content, look | spans.CODE)
            elif tag == "img":
                attributes = (
                    f'src="{escape(str(token.attrGet("src")))}" alt="{escape(token.content)}"'
                )
                yield Span(self._picture(f"<img {attributes}>" if token.tag else token.content))
            elif tag in _LOOKS and (token.tag or f"</{tag}>" in text):
                look = look & ~_LOOKS[tag] if closes else look | _LOOKS[tag]
            elif token.tag == "a":
                yield Span(f" ({address})" if closes and f"<{address}>" not in text else "")
                address = str(token.attrGet("href"))
            else:
                words = unescape(token.content) if token.type == "html_inline" else token.content
                yield Span("\n" if tag == "br" else words, look)

    def _picture(self, html: str) -> str:
        image = next(etree.fromstring(html, etree.HTMLParser(huge_tree=True)).iter("img"), None)
        if image is None:
            return html
        if (address := image.get("src", "")).startswith(f"{SCHEME}:"):
            return as_markdown(image.get("alt", ""), address)
        return self._collector.picture(image.get("alt", ""), picture_source(image))
