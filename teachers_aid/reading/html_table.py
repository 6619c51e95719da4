"""An HTML table as rows of Markdown cells, each under its own column."""

from __future__ import annotations

from teachers_aid.reading import markup, refusals
from teachers_aid.reading.elements import Element
from teachers_aid.reading.html_inline import Inline

_MAX_SPANNED = 10_000_000


def table_rows(rows: list[Element], inline: Inline) -> list[list[str]]:
    """A cell that spans rows is repeated in each, so that a row can be read alone."""
    grid = []
    # By column: the text of a cell from above, and the last row that it covers.
    spanning: dict[int, tuple[str, int]] = {}
    spanned = 0
    for number, row in enumerate(rows):
        spanning = {column: span for column, span in spanning.items() if span[1] >= number}
        cells = {column: text for column, (text, _) in spanning.items()}
        spanned += sum(1 + len(text) for text in cells.values())
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in cells:
                column += 1
            text = markup.cell(inline.content(cell))
            last_row = number + _span(cell, "rowspan") - 1
            for offset in range(_span(cell, "colspan")):
                cells[column + offset] = "" if offset else text
                spanning[column + offset] = (cells[column + offset], last_row)
                spanned += 10 if offset else 0
            if spanned > _MAX_SPANNED:
                raise refusals.too_large(inline.builder.name, "merged cells in one table")
        if any(cells.values()):
            grid.append([cells.get(column, "") for column in range(max(cells) + 1)])
    return grid


def _span(cell: Element, attribute: str) -> int:
    stated = cell.get(attribute, "").strip()[:5]
    return min(max(int(stated), 1), 1000) if stated.isdecimal() else 1
