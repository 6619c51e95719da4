"""anydoc's tree of a document, as HTML.

Its Markdown would merge lists and drop pictures. Its tree is also the one way in that has no
hosted OCR to turn on.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import escape

import anydoc

from teachers_aid.reading import refusals
from teachers_aid.reading.converted import marks
from teachers_aid.reading.numerals import numeral
from teachers_aid.translation import gettext as _

_NUMERALS = {
    "lower_alpha": "lowerLetter",
    "upper_alpha": "upperLetter",
    "lower_roman": "lowerRoman",
    "upper_roman": "upperRoman",
}
_STYLES = {"code": "code", "italic": "i", "bold": "b", "strike": "s"}


def parse(name: str, data: bytes, kind: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise refusals.locked(name) from error
    except anydoc.ResourceLimitError as error:
        if "depth" in error.limit:
            raise refusals.too_deep(name) from error
        raise refusals.too_large(name, _("what its converter accepts")) from error


def convert(name: str, data: bytes, kind: anydoc.Format) -> str:
    document = parse(name, data, kind)
    writer = _Writer({note.id: number for number, note in enumerate(document.notes, 1)})
    parts = [writer.blocks(document.blocks)]
    for number, note in enumerate(document.notes, 1):
        html = writer.blocks(note.blocks).replace("<p>", f"<p>[^{number}]: ", 1)
        parts.append(f'<aside role="note">{html}</aside>')
    return marks.as_tags("".join(parts))


def labelled(items: anydoc.List) -> Iterator[tuple[str, anydoc.ListItem]]:
    """Each item with the label that it shows; a bullet's is empty."""
    for number, item in enumerate(items.items, items.start):
        counted = f"{numeral(number, _NUMERALS.get(items.marker, 'decimal'))}."
        yield "" if items.marker == "bullet" else item.marker_label or counted, item


def plain(runs: list[anydoc.Inline] | None) -> str:
    return "".join(
        " " if run.kind == "line_break" else run.text or plain(run.content) for run in runs or ()
    )


def letters(text: str) -> str:
    """What two converters agree on in the same text."""
    return re.sub(r"\W+", "", text)


class _Writer:
    def __init__(self, note_numbers: dict[str, int]) -> None:
        self.note_numbers = note_numbers

    def blocks(self, blocks: Iterable[anydoc.Block] | None) -> str:
        return "".join(map(self._block, blocks or ()))

    def _block(self, block: anydoc.Block) -> str:
        if items := block.list:
            return f"<ul>{''.join(self._item(*pair) for pair in labelled(items))}</ul>"
        if table := block.table:
            return f"<table>{''.join(map(self._row, table.grid))}</table>"
        if block.kind == "block_quote":
            return f"<blockquote>{self.blocks(block.blocks)}</blockquote>"
        if block.kind == "code_block":
            return f"<pre>{escape(block.text or '')}</pre>"
        if block.kind == "math":
            return f"<p><span data-maths>${escape(block.text or '')}$</span></p>"
        tag = f"h{block.level}" if block.kind == "heading" else "p"
        return f"<{tag}>{self._runs(block.content)}</{tag}>"

    def _item(self, label: str, item: anydoc.ListItem) -> str:
        html = self.blocks(item.blocks)
        # An item that only holds a deeper list shows no label of its own.
        is_holder = all(block.list for block in item.blocks)
        return html if is_holder else f'<li data-label="{escape(label)}">{html}</li>'

    def _row(self, row: list[anydoc.CellSlot]) -> str:
        html = "".join(
            f'<td colspan="{cell.col_span}" rowspan="{cell.row_span}">'
            f"{self.blocks(cell.blocks)}</td>"
            for slot in row
            if (cell := slot.cell)
        )
        return f"<tr>{html}</tr>"

    def _runs(self, runs: Iterable[anydoc.Inline] | None) -> str:
        return "".join(map(self._run, runs or ()))

    def _run(self, run: anydoc.Inline) -> str:
        html = escape(run.text or "")
        match run.kind:
            case "link" if run.target and run.target.kind != "anchor":
                return f'<a href="{escape(run.target.value)}">{self._runs(run.content)}</a>'
            case "link":
                return self._runs(run.content)
            case "image":
                return f'<img alt="{escape(run.alt or "")}">'
            case "note_ref":
                return f"[^{self.note_numbers.get(run.note_id or '', '?')}]"
            case "line_break":
                return "<br>"
            case "checkbox":
                return "☒ " if run.checked else "☐ "
            case "math":
                return f"<span data-maths>${html}$</span>"
        for style, tag in _STYLES.items():
            if getattr(run.style, style, False):
                html = f"<{tag}>{html}</{tag}>"
        return html
