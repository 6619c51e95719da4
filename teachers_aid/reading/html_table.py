"""An HTML table as rows of Markdown cells, each under its own column."""

from __future__ import annotations

from typing import TYPE_CHECKING

from teachers_aid.reading import refusals
from teachers_aid.reading.elements import Element
from teachers_aid.reading.spans import markdown_lines
from teachers_aid.text import escaping
from teachers_aid.translation import gettext

if TYPE_CHECKING:
    from teachers_aid.reading.html_inline import Inline

_MAX_SPANNED = 2_000_000


def rows_and_strays(table: Element) -> tuple[list[list[Element]], list[Element]]:
    """The cells of each row, even without their <tr>, and what else the table holds."""
    rows: list[list[Element]] = [[]]
    strays = []
    # None marks the start or the end of a row.
    waiting: list[Element | None] = list(reversed(table))
    while waiting:
        element = waiting.pop()
        if element is None:
            rows.append([])
        elif element.tag in ("td", "th"):
            rows[-1].append(element)
        elif element.tag == "tr" and len(element) == 0:
            rows += [[element], []]  # Wholly covered from above, but it counts.
        elif element.tag != "table" and next(element.iter("tr", "td", "th"), None) is not None:
            waiting += [None, *reversed(element), None]
        else:
            strays.append(element)
    return [row for row in rows if row], strays


def table_rows(rows: list[list[Element]], inline: Inline) -> list[list[str]]:
    """A cell that spans rows is repeated in each, so that a row can be read alone."""
    grid = []
    # By column: the text of a cell from above, and the last row that it covers.
    spanning: dict[int, tuple[str, int]] = {}
    spanned = 0
    for number, row in enumerate(rows):
        spanning = {column: span for column, span in spanning.items() if span[1] >= number}
        cells = {column: text for column, (text, _) in spanning.items()}
        spanned += sum(1 + len(text) // 10 for text in cells.values())
        column = 0
        for cell in row:
            while column in cells:
                column += 1
            text = escaping.cell("\n".join(markdown_lines(inline.content(cell))))
            last_row = number + _span(cell, "rowspan") - 1
            for offset in range(_span(cell, "colspan")):
                cells[column + offset] = "" if offset else text
                spanning[column + offset] = (cells[column + offset], last_row)
                spanned += bool(offset)
            if spanned > _MAX_SPANNED:
                raise refusals.too_large(
                    inline.builder.name,
                    gettext("%(limit)s merged cells") % {"limit": f"{_MAX_SPANNED:,}"},
                )
        if any(cells.values()):
            grid.append([cells.get(column, "") for column in range(max(cells) + 1)])
    return grid


def _span(cell: Element, attribute: str) -> int:
    stated = cell.get(attribute, "").strip()[:5]
    return min(max(int(stated), 1), 1000) if stated.isdecimal() else 1
