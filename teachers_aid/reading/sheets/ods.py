"""OpenDocument spreadsheets, which store each cell's text as it is shown."""

from __future__ import annotations

from itertools import chain

from teachers_aid.chat import Attachment
from teachers_aid.reading.archive import Archive
from teachers_aid.reading.elements import Element, local_name
from teachers_aid.reading.opendocument import (
    attributes,
    description,
    plain_text,
    points,
    style_properties,
)
from teachers_aid.reading.sheets.workbook import MAX_COLUMNS, GridBuilder, Workbook
from teachers_aid.reading.visibility import SMALLEST_POINTS, WHITE, blends, colour_of

_PARTS = ("style", "table-column", "table-row", "shapes", "table")


def read_ods(file: Attachment, workbook: Workbook) -> None:
    styles: dict[str, dict[str, str]] = {}
    sheet = None
    archive = Archive(file)
    shared = archive.elements("styles.xml", "style")
    for element in chain(shared, archive.elements("content.xml", *_PARTS)):
        name = local_name(element)
        if name == "style":
            properties = style_properties(element)
            inherited = styles.get(properties.get("parent-style-name", ""), {})
            styles[properties.get("name", "")] = inherited | properties
        elif name == "table":
            if sheet:
                sheet.finish()
            sheet = None
        else:
            sheet = sheet or _Sheet(workbook, next(element.iterancestors("{*}table")), styles)
            sheet.read(name, element)


class _Sheet:
    def __init__(
        self, workbook: Workbook, table: Element, styles: dict[str, dict[str, str]]
    ) -> None:
        stated = attributes(table)
        self.workbook = workbook
        self.styles = styles
        self.builder = GridBuilder(workbook, stated.get("name", ""))
        self.is_hidden = styles.get(stated.get("style-name", ""), {}).get("display") == "false"
        self.rows = self.columns = 0
        self.faint_styles = {name for name, style in styles.items() if _is_faint(style)}
        self.faint_columns: set[int] = set()
        # The columns in which the last row cannot be seen.
        self.faint_cells: list[int] = []

    def read(self, name: str, element: Element) -> None:
        if self.is_hidden:
            return
        stated = attributes(element)
        hidden = stated.get("visibility", "visible") != "visible"
        if name == "shapes":
            self._drawings(element)
        elif name == "table-column":
            first, self.columns = self.columns, self.columns + _count(stated, "columns-repeated")
            if stated.get("default-cell-style-name") in self.faint_styles:
                self.faint_columns.update(range(first, min(self.columns, MAX_COLUMNS)))
            if hidden:
                self.builder.hide_columns(range(first, self.columns))
        else:
            first, self.rows = self.rows + 1, self.rows + _count(stated, "rows-repeated")
            if cells := self._cells(element, first):
                # A repeated row costs more than its cells do.
                self.workbook.spend(20 * (self.rows - first))
                for number in range(first, self.rows + 1):
                    self.builder.add_row(number, list(cells), hidden)
                    for column in () if hidden else self.faint_cells:
                        self.builder.grid.seen[number, column] = ""
            self._drawings(element)

    def finish(self) -> None:
        if self.is_hidden:
            self.workbook.hidden_sheets.append(self.builder.grid.name)
        else:
            self.builder.finish()

    def _cells(self, row: Element, number: int) -> list[str]:
        cells: list[str] = []
        column, self.faint_cells = 0, []
        for cell in row:
            stated = attributes(cell)
            count = _count(stated, "columns-repeated")
            paragraphs = cell.iterfind("{*}p") if local_name(cell) == "table-cell" else ()
            text = "\n".join(plain_text(paragraph, self.styles) for paragraph in paragraphs)
            if text and column < MAX_COLUMNS:
                count = min(count, MAX_COLUMNS)
                self.workbook.spend(0, len(text) * (count - 1))
                cells += [""] * (column - len(cells)) + [text] * count
                if self.faint_styles and cell.find(".//{*}span") is None:
                    own = stated.get("style-name")
                    self.faint_cells += (
                        at
                        for at in range(column, column + count)
                        if (own in self.faint_styles if own else at in self.faint_columns)
                    )
                if (height := _count(stated, "rows-spanned")) > 1:
                    self.builder.merge(range(number, number + height), range(column, column + 1))
            column += count
        return cells

    def _drawings(self, holder: Element) -> None:
        grid = self.builder.grid
        for shape in holder.iter("{*}frame", "{*}custom-shape"):
            if shape.find("{*}image") is not None:
                grid.pictures.append(description(shape))
            grid.text_boxes += (plain_text(text, self.styles) for text in shape.iter("{*}p"))


def _is_faint(style: dict[str, str]) -> bool:
    if "apply-style-name" in style:  # A condition gives it another look.
        return False
    shade = style.get("background-color", "transparent")
    ink = None if style.get("use-window-font-color") == "true" else colour_of(style.get("color"))
    is_tiny = 0 < (points(style.get("font-size")) or 0) < SMALLEST_POINTS
    return is_tiny or blends(ink, WHITE if shade == "transparent" else colour_of(shade))


def _count(stated: dict[str, str], what: str) -> int:
    return max(int(stated.get(f"number-{what}", 1)), 1)
