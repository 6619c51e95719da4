"""Word and PowerPoint 97-2003, from office-oxide's tree of the file."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from html import escape
from typing import Any, Literal

import anydoc
import office_oxide

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.converted.slides import add_slides
from teachers_aid.reading.document import Document
from teachers_aid.reading.html import add_html

Node = dict[str, Any]
_MARGINS = [
    f"{page}{part}" for page in ("", "first_page_", "even_page_") for part in ("header", "footer")
]
_STYLES = {"bold": "b", "italic": "i", "strikethrough": "s"}
_SHIFTS = {"superscript": "sup", "subscript": "sub"}


def read_doc(file: Attachment) -> Document:
    sections = _sections(file, "doc")
    writer = _HtmlWriter(_bulleted(file))
    body = [writer.blocks(section["elements"]) for section in sections]
    margins = [
        f"<footer>{writer.blocks(section[key]['content'])}</footer>"
        for section in sections
        for key in _MARGINS
        if section.get(key)
    ]
    builder = DocumentBuilder(file.name)
    add_html(builder, "".join(body + margins))
    return builder.build()


def read_ppt(file: Attachment) -> Document:
    sections = _sections(file, "ppt")
    writer = _HtmlWriter(set())
    slides = [
        f"{writer.blocks(section['elements'])}"
        f"<aside role='note'>{writer.blocks(section.get('speaker_notes') or ())}</aside>"
        for section in sections
    ]
    builder = DocumentBuilder(file.name, "slides")
    hidden = {number for number, section in enumerate(sections, 1) if section.get("hidden")}
    add_slides(builder, slides, hidden)
    return builder.build()


def _sections(file: Attachment, kind: Literal["doc", "ppt"]) -> list[Node]:
    try:
        tree = office_oxide.Document.from_bytes(file.data, kind).to_ir()
    except office_oxide.OfficeOxideError as error:
        if "encrypt" in str(error).lower() or "password" in str(error).lower():
            raise refusals.locked(file.name) from error
        raise
    if tree["metadata"].get("text_truncated"):
        raise refusals.damaged(file.name)
    return list(tree["sections"])


def _bulleted(file: Attachment) -> set[str]:
    """The first item of each bulleted list. office-oxide numbers these; anydoc knows them."""
    with suppress(anydoc.ConvertError):
        waiting, found = list(anydoc.to_document(file.data, "doc").blocks), set()
        while waiting:
            items = waiting.pop().list
            for item in items.items if items else ():
                waiting += item.blocks
                if items and items.marker == "bullet" and item.blocks:
                    found.add("".join(run.text or "" for run in item.blocks[0].content or ()))
        return found
    return set()


class _HtmlWriter:
    def __init__(self, bulleted: set[str]) -> None:
        self.bulleted = bulleted

    def blocks(self, nodes: Iterable[Node]) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: Node) -> str:
        kind, content = node.get("type"), node.get("content") or ()
        if kind == "text":
            return _run(node)
        if kind == "line_break":
            return "<br>"
        if kind == "image":
            return f'<img alt="{escape(node.get("alt_text") or "")}">'
        if kind == "list":
            return self._list(node)
        if kind == "table":
            return f"<table>{''.join(map(self._row, node['rows']))}</table>"
        if isinstance(content, str):
            return f"<pre>{escape(content)}</pre>"
        if kind in ("footnote", "endnote"):
            is_comment = node.get("marker") == "comment" or node.get("author")
            return "" if is_comment else f"<aside role='note'>{self.blocks(content)}</aside>"
        tag = f"h{min(node['level'], 6)}" if kind == "heading" else "div"
        return f"<{tag}>{self.blocks(content)}</{tag}>" if content else ""

    def _list(self, node: Node) -> str:
        items = node["items"]
        runs = (
            run
            for item in items[:1]
            for block in item["content"][:1]
            for run in block.get("content", ())
        )
        first = "".join(run.get("text", "") for run in runs)
        tag = "ol" if node.get("ordered") and first not in self.bulleted else "ul"
        html = "".join(
            f"<li>{self.blocks(item['content'])}"
            f"{self._list(item['nested']) if item.get('nested') else ''}</li>"
            for item in items
        )
        return f'<{tag} start="{int(node.get("start_number") or 1)}">{html}</{tag}>'

    def _row(self, row: Node) -> str:
        cells = (
            f'<td colspan="{cell["col_span"]}" rowspan="{cell["row_span"]}">'
            f"{self.blocks(cell['content'])}</td>"
            for cell in row["cells"]
        )
        return f"<tr>{''.join(cells)}</tr>"


def _run(node: Node) -> str:
    html = escape(node["text"])
    tags = [tag for key, tag in _STYLES.items() if node.get(key)]
    for tag in filter(None, [_SHIFTS.get(node.get("vertical_align", "")), *tags]):
        html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(node["hyperlink"])}">{html}</a>' if node.get("hyperlink") else html
