"""A workbook as a Document: a section for each sheet and a passage for each row."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace

from teachers_aid.chat import Attachment
from teachers_aid.reading import visibility
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document
from teachers_aid.reading.grids import read_workbook
from teachers_aid.reading.sheets.workbook import Grid, Row, Workbook
from teachers_aid.reading.spans import link_line
from teachers_aid.text import escaping
from teachers_aid.translation import gettext as _


def read_sheets(file: Attachment) -> Document:
    return as_document(read_workbook(file))


def as_document(workbook: Workbook, question_sheets: Container[str] = ()) -> Document:
    """A sheet of questions is given whole, since its key may be hidden on purpose."""
    builder = DocumentBuilder(workbook.name, "sheet")
    if workbook.hidden_sheets:
        names = ", ".join(f'"{name}"' for name in workbook.hidden_sheets)
        builder.notices.append(
            _("%(name)s: hidden sheets were left out (%(names)s).")
            % {"name": workbook.name, "names": names}
        )
    for grid in workbook.grids:
        builder.notices += grid.notices
        if grid.seen and grid.name not in question_sheets:
            builder.notices.append(visibility.NOTICE)
            grid = replace(grid, rows=grid.seen_rows())
        if grid.rows or grid.pictures or any(grid.text_boxes):
            _add_sheet(builder, grid)
    return builder.build()


def _add_sheet(builder: DocumentBuilder, grid: Grid) -> None:
    if grid.name:
        builder.move_to(sheet=grid.name)
        builder.heading(grid.name, 1)
    start = next((i for i, row in enumerate(grid.rows) if len(_filled(row)) > 1), len(grid.rows))
    for row in grid.rows[:start]:  # A title or instructions above the header.
        builder.add(escaping.paragraph(_filled(row)[0]), row=row.number)
    _add_table(builder, grid.rows[start:])
    for row in grid.rows if grid.links else ():
        for column, text in enumerate(row.cells):
            address = grid.links.get((row.number, column), "")
            if text.strip() and address.removeprefix("mailto:").rstrip("/") not in text:
                builder.add(link_line(text, address), "note", row.number)
    for text in grid.text_boxes:
        builder.add(escaping.paragraph(text))
    for description in grid.pictures:
        builder.add(builder.place(description), "picture")


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell.strip()]


def _add_table(builder: DocumentBuilder, rows: list[Row]) -> None:
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    unused = set(range(used[-1])).difference(used) if used else set()
    for row in rows:
        cells = row.cells
        if unused:
            cells = [cell for column, cell in enumerate(cells) if column not in unused]
        cells = escaping.cells(cells)
        if row is rows[0]:
            builder.add(escaping.table_header(cells, len(used)), "table_header", row.number)
        else:
            builder.add(escaping.table_row(cells), "table_row", row.number)
