"""Word and PowerPoint 97-2003, through office-oxide, which is the extra `old-office`."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from html import escape
from importlib.util import find_spec
from itertools import pairwise
from typing import Any, Literal

import anydoc

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import refusals
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.converted.anydoc_html import convert, labelled, letters, plain
from teachers_aid.reading.converted.ppt_gaps import missed_html
from teachers_aid.reading.converted.slides import add_slides
from teachers_aid.reading.document import Document
from teachers_aid.reading.html import add_html
from teachers_aid.reading.visibility import SMALLEST_POINTS
from teachers_aid.translation import gettext, gettext_noop

Node = dict[str, Any]
_MARGINS = [
    f"{page}{part}" for page in ("", "first_page_", "even_page_") for part in ("header", "footer")
]
_ADVICE = gettext_noop(
    "save it in today's format, or have the site install teachers-aid[old-office]"
)
_STYLES = {"bold": "b", "italic": "i", "strikethrough": "s"}
_SHIFTS = {"superscript": "sup", "subscript": "sub"}


def read_doc(file: Attachment) -> Document:
    builder = DocumentBuilder(file.name)
    if not find_spec("office_oxide"):
        add_html(builder, convert(file.name, file.data, "doc"))
        builder.notices.append(
            gettext("%(name)s: text boxes and raised text may be lost; %(advice)s.")
            % {"name": file.name, "advice": gettext(_ADVICE)}
        )
        return builder.build()
    sections = _sections(file, "doc")
    writer = _HtmlWriter(_Labels(_second_reading(file, "doc")))
    body = [writer.blocks(section["elements"]) for section in sections]
    margins = [
        f"<footer>{writer.blocks(section[key]['content'])}</footer>"
        for section in sections
        for key in _MARGINS
        if section.get(key)
    ]
    add_html(builder, "".join(body + margins))
    return builder.build()


def read_ppt(file: Attachment) -> Document:
    if not find_spec("office_oxide"):  # anydoc alone cannot tell which slides are hidden.
        raise ReadError(
            gettext("%(name)s is in the format of PowerPoint 97–2003; %(advice)s.")
            % {"name": file.name, "advice": gettext(_ADVICE)}
        )
    sections = _sections(file, "ppt")
    writer = _HtmlWriter(_Labels())
    hidden = {number for number, section in enumerate(sections, 1) if section.get("hidden")}
    texts = [list(_texts(section)) for section in sections]
    missed = missed_html(_second_reading(file, "ppt"), texts, hidden)
    slides = [
        f"{writer.blocks(section['elements'])}{more}"
        f"<aside class='notes'>{writer.blocks(section.get('speaker_notes') or ())}</aside>"
        for section, more in zip(sections, missed, strict=True)
    ]
    builder = DocumentBuilder(file.name, "slides")
    add_slides(builder, slides, hidden)
    return builder.build()


def _sections(file: Attachment, kind: Literal["doc", "ppt"]) -> list[Node]:
    import office_oxide

    try:
        tree = office_oxide.Document.from_bytes(file.data, kind).to_ir()
    except office_oxide.OfficeOxideError as error:
        if "encrypt" in str(error).lower() or "password" in str(error).lower():
            raise refusals.locked(file.name) from error
        raise
    if tree["metadata"].get("text_truncated"):
        raise refusals.damaged(file.name)
    return list(tree["sections"])


def _second_reading(file: Attachment, kind: Literal["doc", "ppt"]) -> list[anydoc.Block]:
    try:
        return anydoc.to_document(file.data, kind).blocks
    except anydoc.ConvertError:  # It reads fewer of the oldest files.
        return []


def _texts(node: Any) -> Iterator[str]:
    """Every paragraph and heading below a node."""
    if isinstance(node, dict) and node.get("type") in ("paragraph", "heading"):
        yield _own_text(node)
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _texts(child)


class _Labels:
    """What Word shows before list items and headings, by their text.

    office-oxide has the more complete text, but counts every list from 1. anydoc has the labels.
    """

    def __init__(self, blocks: Iterable[anydoc.Block] = ()) -> None:
        self._by_text: dict[str, deque[str]] = defaultdict(deque)
        self._collect(blocks)

    def take(self, text: str) -> str | None:
        waiting = self._by_text.get(letters(text))
        return waiting.popleft() if waiting else None

    def _collect(self, blocks: Iterable[anydoc.Block]) -> None:
        for block in blocks:
            if items := block.list:
                for label, item in labelled(items):
                    for first in item.blocks[:1]:
                        self._by_text[letters(plain(first.content))].append(label)
                    self._collect(item.blocks)
            elif table := block.table:
                for cell in (slot.cell for row in table.grid for slot in row):
                    self._collect(cell.blocks if cell else ())
            elif block.kind == "heading":
                label, _, text = plain(block.content).partition(" ")
                if re.fullmatch(r"[\dA-Z.]*[\d.)]", label):
                    self._by_text[letters(text)].append(label)


def _own_text(node: Node) -> str:
    return "".join(run.get("text", "") for run in node.get("content", ()))


class _HtmlWriter:
    def __init__(self, labels: _Labels) -> None:
        self.labels = labels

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
        html = self.blocks(content)
        if kind == "heading":
            label, tag = self.labels.take(_own_text(node)) or "", f"h{min(node['level'], 6)}"
            return f"<{tag}>{escape(label)} {html}</{tag}>"
        return f"<div>{html}</div>"

    def _list(self, node: Node) -> str:
        items = node["items"]
        labels = [self.labels.take("".join(map(_own_text, item["content"][:1]))) for item in items]
        # anydoc counts the first item of some restarted lists twice; plain counting is then right.
        if any(label and label == following for label, following in pairwise(labels)):
            labels = [None] * len(items)
        parts = []
        for item, label in zip(items, labels, strict=True):
            stated = "" if label is None else f' data-label="{escape(label)}"'
            nested = self._list(item["nested"]) if item.get("nested") else ""
            parts.append(f"<li{stated}>{self.blocks(item['content'])}{nested}</li>")
        tag = "ol" if node.get("ordered") else "ul"
        return f"<{tag}>{''.join(parts)}</{tag}>"

    def _cell(self, cell: Node) -> str:
        """office-oxide gives a list in a cell as bare paragraphs."""
        parts = []
        for node in cell["content"]:
            label = self.labels.take(_own_text(node)) if node["type"] == "paragraph" else None
            shown = "" if label is None else escape(label or "•")
            parts.append(self._node(node).replace("<div>", f"<div>{shown} ", 1))
        spans = f'colspan="{cell["col_span"]}" rowspan="{cell["row_span"]}"'
        return f"<td {spans}>{''.join(parts)}</td>"

    def _row(self, row: Node) -> str:
        return f"<tr>{''.join(map(self._cell, row['cells']))}</tr>"


def _run(node: Node) -> str:
    html = escape(node["text"])
    # No shading is told, so a colour says nothing here.
    if 0 < (points := (node.get("font_size_half_pt") or 0) / 2) < SMALLEST_POINTS:
        html = f'<span style="font-size: {points}pt">{html}</span>'
    tags = [tag for key, tag in _STYLES.items() if node.get(key)]
    for tag in filter(None, [_SHIFTS.get(node.get("vertical_align", "")), *tags]):
        html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(node["hyperlink"])}">{html}</a>' if node.get("hyperlink") else html
