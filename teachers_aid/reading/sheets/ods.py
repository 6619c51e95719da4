"""OpenDocument spreadsheets, which store each cell's text as it is shown."""

from __future__ import annotations

from teachers_aid.chat import Attachment
from teachers_aid.reading.archive import Archive
from teachers_aid.reading.elements import Element, local_name
from teachers_aid.reading.opendocument import attributes, description, plain_text, style_properties
from teachers_aid.reading.sheets.workbook import MAX_COLUMNS, GridBuilder, Workbook

_PARTS = ("style", "table-column", "table-row", "shapes", "table")


def read_ods(file: Attachment, workbook: Workbook) -> None:
    styles: dict[str, dict[str, str]] = {}
    sheet = None
    for element in Archive(file).elements("content.xml", *_PARTS):
        name = local_name(element)
        if name == "style":
            properties = style_properties(element)
            styles[properties.get("name", "")] = properties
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

    def read(self, name: str, element: Element) -> None:
        if self.is_hidden:
            return
        stated = attributes(element)
        hidden = stated.get("visibility", "visible") != "visible"
        if name == "shapes":
            self._drawings(element)
        elif name == "table-column":
            first, self.columns = self.columns, self.columns + _count(stated, "columns-repeated")
            if hidden:
                self.builder.hide_columns(range(first, self.columns))
        else:
            first, self.rows = self.rows + 1, self.rows + _count(stated, "rows-repeated")
            if cells := self._cells(element, first):
                # A repeated row costs more than its cells do.
                self.workbook.spend(20 * (self.rows - first))
                for number in range(first, self.rows + 1):
                    self.builder.add_row(number, list(cells), hidden)
            self._drawings(element)

    def finish(self) -> None:
        if self.is_hidden:
            self.workbook.hidden_sheets.append(self.builder.grid.name)
        else:
            self.builder.finish()

    def _cells(self, row: Element, number: int) -> list[str]:
        cells: list[str] = []
        column = 0
        for cell in row:
            stated = attributes(cell)
            count = _count(stated, "columns-repeated")
            paragraphs = cell.iterfind("{*}p") if local_name(cell) == "table-cell" else ()
            text = "\n".join(plain_text(paragraph, self.styles) for paragraph in paragraphs)
            if text and column < MAX_COLUMNS:
                count = min(count, MAX_COLUMNS)
                self.workbook.spend(0, len(text) * (count - 1))
                cells += [""] * (column - len(cells)) + [text] * count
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


def _count(stated: dict[str, str], what: str) -> int:
    return max(int(stated.get(f"number-{what}", 1)), 1)
