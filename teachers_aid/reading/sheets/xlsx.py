"""Excel workbooks, streamed from their XML.

The libraries lose what matters here: number formats, real row numbers, raised text, what is
hidden, or strict files.
"""

from __future__ import annotations

import re
from datetime import datetime
from functools import lru_cache

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.archive import Archive
from teachers_aid.reading.characters import shifted
from teachers_aid.reading.elements import Element, all_text, local_name
from teachers_aid.reading.sheets.date_format import day_number
from teachers_aid.reading.sheets.number_format import BUILT_IN, show_number
from teachers_aid.reading.sheets.workbook import MAX_COLUMNS, GridBuilder, Workbook
from teachers_aid.reading.wording import ranges
from teachers_aid.translation import gettext as _

_TRUE = ("1", "true")
_DIGITS = "0123456789"
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def read_xlsx(file: Attachment, workbook: Workbook) -> None:
    _Reader(Archive(file), workbook).read()


class _Reader:
    def __init__(self, archive: Archive, workbook: Workbook) -> None:
        self.archive = archive
        self.workbook = workbook
        self.main = archive.main_part()
        self.links = archive.links(self.main)
        parts = {link.kind: link.path for link in self.links.values()}
        self.strings = [
            _rich_text(item) for item in archive.elements(parts.get("sharedStrings", ""), "si")
        ]
        self.codes = self._format_codes(parts.get("styles", ""))
        self.from_1904 = False
        self.uncomputed: list[int] = []
        # A column repeats its dates and marks, and formatting is the slowest step.
        self.number = lru_cache(maxsize=2**14)(self._number)

    def read(self) -> None:
        for element in self.archive.elements(self.main, "workbookPr", "sheet"):
            name = element.get("name")
            if name is None:
                self.from_1904 |= element.get("date1904") in _TRUE
            elif element.get("state", "visible") != "visible":
                self.workbook.hidden_sheets.append(name)
            else:
                # Taken out, so that one part cannot be read over and over.
                self._read_sheet(name, self.links.pop(_relationship(element)).path)

    def _format_codes(self, path: str) -> dict[str | None, str]:
        codes = dict(BUILT_IN)
        by_style: dict[str | None, str] = {}
        for element in self.archive.elements(path, "numFmt", "xf"):
            holder = local_name(element.getparent())
            number = int(element.get("numFmtId", 0))
            if holder == "numFmts":
                codes[number] = element.get("formatCode", "")
            elif holder == "cellXfs":
                by_style[str(len(by_style))] = codes.get(number, "")
        by_style[None] = by_style.get("0", "")
        return by_style

    def _read_sheet(self, name: str, path: str) -> None:
        if path not in self.archive:
            raise refusals.damaged(self.workbook.name)
        sheet = GridBuilder(self.workbook, name)
        self.uncomputed = []
        number = 0
        addresses = self.archive.addresses(path)
        for element in self.archive.elements(path, "row", "col", "mergeCell", "hyperlink"):
            hidden = element.get("hidden") in _TRUE
            if (kind := local_name(element)) == "row" and local_name(
                element.getparent()
            ) == "sheetData":
                number = int(element.get("r") or number + 1)
                sheet.add_row(number, self._cells(element, number), hidden)
            elif kind == "mergeCell":
                sheet.merge(*_area(element.get("ref", "")))
            elif address := addresses.pop(_relationship(element), ""):
                rows, columns = _area(element.get("ref", ""))
                sheet.grid.links[rows.start, columns.start] = address
            elif hidden:
                sheet.hide_columns(
                    range(int(element.get("min", 1)) - 1, int(element.get("max", 0)))
                )
        if self.uncomputed:
            sheet.notice(
                _(
                    "formulas with no saved result were left out (rows %(numbers)s); open "
                    "the file in a spreadsheet program and save it"
                )
                % {"numbers": ranges(self.uncomputed)}
            )
        for link in self.archive.links(path).values():
            if link.kind == "drawing":
                self._read_drawing(link.path, sheet)
            elif link.kind == "comments":
                sheet.notice(_("comments were left out"))
        sheet.finish()

    def _cells(self, row: Element, number: int) -> list[str]:
        cells: list[str] = []
        column = -1
        for cell in row:
            address = cell.get("r")
            column = _column(address.rstrip(_DIGITS)) if address else column + 1
            if len(cell) and (text := self._text(cell, number)):
                if column == len(cells):
                    cells.append(text)
                else:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
        return cells

    def _text(self, cell: Element, row: int) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return _rich_text(cell[-1])
        holder = cell[0]
        stored = holder.text if holder.tag.endswith("v") else cell.findtext("{*}v")
        if not stored:
            if kind == "n" and local_name(holder) == "f" and row not in self.uncomputed[-1:]:
                self.uncomputed.append(row)
            return ""
        if kind == "n":
            return self.number(stored, cell.get("s"))
        if kind == "s":
            return self.strings[int(stored)]
        if kind == "b":
            return "TRUE" if stored in _TRUE else "FALSE"
        if kind == "d":
            day = "" if "-" in stored[:5] else "1899-12-30T"
            moment = datetime.fromisoformat(day + stored.removeprefix("T"))
            return show_number(day_number(moment), self.codes.get(cell.get("s")) or BUILT_IN[14])
        return _unescaped(stored)

    def _number(self, stored: str, style: str | None) -> str:
        try:
            value = float(stored)
        except ValueError:
            return stored
        return show_number(value, self.codes.get(style, ""), self.from_1904)

    def _read_drawing(self, path: str, sheet: GridBuilder) -> None:
        parts = self.archive.links(path)
        for shape in self.archive.elements(path, "pic", "sp", "graphicFrame"):
            about = shape.find("*/{*}cNvPr")
            if about is None or about.get("hidden") in _TRUE:
                continue
            if local_name(shape) != "sp":
                chart = parts.pop(_relationship(shape.find(".//{*}chart")), None)
                title = self._chart_title(chart.path) if chart else ""
                sheet.grid.pictures.append(title or about.get("descr") or about.get("title") or "")
            for paragraph in shape.iterfind("{*}txBody/{*}p"):
                sheet.grid.text_boxes.append("".join(map(all_text, paragraph.iter("{*}t"))))

    def _chart_title(self, path: str) -> str:
        """The values of a workbook's chart stand in its cells already."""
        for title in self.archive.elements(path, "title", "ser"):
            if local_name(title.getparent()) == "chart":
                words = "".join(map(all_text, title.iter("{*}t", "{*}v")))
                return f"Chart: {words}" if words else "Chart"
        return "Chart"


def _relationship(element: Element | None) -> str:
    stated = () if element is None else element.items()
    return next((str(value) for key, value in stated if str(key).endswith("}id")), "")


@lru_cache(maxsize=MAX_COLUMNS)
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"{letters!r} is not a column")
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _area(reference: str) -> tuple[range, range]:
    corners = re.findall(r"([A-Za-z]+)\$?(\d+)", reference) or [("A", "0")]
    (left, top), (right, bottom) = corners[0], corners[-1]
    return range(int(top), int(bottom) + 1), range(_column(left), _column(right) + 1)


def _rich_text(item: Element) -> str:
    """Phonetic guides, the other children of a string, are not part of the cell's text."""
    if len(item) == 1 and (only := item[0]).tag.endswith("}t"):
        return _unescaped(only.text or "")
    text = ""
    for child in item:
        if (name := local_name(child)) == "t":
            text += child.text or ""
        elif name == "r":
            run = child.findtext("{*}t") or ""
            shift = child.find("{*}rPr/{*}vertAlign")
            position = "baseline" if shift is None else shift.get("val")
            text += run if position == "baseline" else shifted(run, position == "superscript")
    return _unescaped(text)


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return text.replace("\r\n", "\n")
