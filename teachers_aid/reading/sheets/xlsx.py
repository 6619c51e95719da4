"""Excel workbooks, streamed from their XML.

The libraries lose what matters here: number formats, real row numbers, raised text, what is
hidden, or strict files.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.archive import Archive
from teachers_aid.reading.characters import shifted
from teachers_aid.reading.elements import Element, all_text, local_name
from teachers_aid.reading.sheets.date_format import day_number
from teachers_aid.reading.sheets.number_format import BUILT_IN, hides_text, sets_colour, show_number
from teachers_aid.reading.sheets.workbook import MAX_COLUMNS, GridBuilder, Workbook
from teachers_aid.reading.sheets.xlsx_looks import Font, Looks
from teachers_aid.reading.wording import ranges
from teachers_aid.translation import gettext as _

# Each text with its font, or with None for the cell's own.
_Runs = list[tuple[str, Font | None]]
_SHEET_PARTS = ("row", "col", "mergeCell", "hyperlink", "conditionalFormatting", "picture")
_TRUE = ("1", "true")
_WHOLE_SHEET = "A1:XFD1048576"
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
        self.looks = Looks(archive, parts.get("styles", ""), parts.get("theme", ""))
        self.strings: list[str] = []
        # Of the strings whose parts have fonts of their own, by number.
        self.runs: dict[int, _Runs] = {}
        for item in archive.elements(parts.get("sharedStrings", ""), "si"):
            if runs := self._runs(item):
                self.runs[len(self.strings)] = runs
            self.strings.append(_rich_text(item))
        self.codes = self._format_codes(parts.get("styles", ""))
        self.hiding_styles = {
            style
            for style, (font, ground) in self.looks.styles.items()
            if hides_text(code := self.codes.get(style, ""))
            or (font.is_lost_on(ground) and not sets_colour(code))
        }
        self.may_hide = bool(self.hiding_styles or self.runs)
        self.struck_styles = {s for s, look in self.looks.styles.items() if look[0].is_struck}
        # The rows that have lost struck words, and those that have a cell struck whole.
        self.corrected: set[int] = set()
        self.struck: set[int] = set()
        self.from_1904 = False
        self.uncomputed: list[int] = []
        # The cells that a number format hides, whatever their colours.
        self.blanked: set[tuple[int, int]] = set()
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
        self.uncomputed, self.blanked = [], set()
        self.corrected, self.struck = set(), set()
        number = 0
        addresses = self.archive.addresses(path)
        # Where a rule, a table's style or a picture may give cells other colours than their own.
        restyled: list[str] = []
        for element in self.archive.elements(path, *_SHEET_PARTS):
            hidden = element.get("hidden") in _TRUE
            if (kind := local_name(element)) == "row" and local_name(
                element.getparent()
            ) == "sheetData":
                number = int(element.get("r") or number + 1)
                sheet.add_row(number, self._cells(element, number), hidden)
                if self.may_hide and not hidden:
                    sheet.grid.seen.update(self._partly_seen(element, number))
            elif kind == "conditionalFormatting":
                restyled += (element.get("sqref") or element.findtext("{*}sqref") or "").split()
            elif kind == "picture":
                restyled.append(_WHOLE_SHEET)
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
        for numbers, notice in (
            (self.corrected, _("struck-through words were left out (rows %(numbers)s)")),
            (self.struck, _("struck-through cells were read like any other (rows %(numbers)s)")),
        ):
            if numbers:
                sheet.notice(notice % {"numbers": ranges(sorted(numbers))})
        for link in self.archive.links(path).values():
            if link.kind == "drawing":
                self._read_drawing(link.path, sheet)
            elif link.kind == "table" and sheet.grid.seen:
                restyled += (
                    each.get("ref", "") for each in self.archive.elements(link.path, "table")
                )
            elif link.kind == "comments":
                sheet.notice(_("comments were left out"))
        self._show_again(sheet, restyled)
        sheet.finish()

    def _partly_seen(self, row: Element, number: int) -> Iterator[tuple[tuple[int, int], str]]:
        column = -1
        for cell in row:
            address, style, kind = cell.get("r"), cell.get("s", "0"), cell.get("t")
            column = _column(address.rstrip(_DIGITS)) if address else column + 1
            if not len(cell) or not all_text(cell[-1]):
                continue
            runs = self._runs_of(cell)
            if not runs and style not in self.hiding_styles:
                continue
            own, ground = self.looks.styles.get(style, (Font(), None))
            text = self._text(cell, number)
            if hides_text(self.codes.get(style, "")):
                if kind in ("s", "str", "inlineStr") or not text:
                    self.blanked.add((number, column))
                    yield (number, column), ""
            elif any(
                part.strip() and (font or own).is_lost_on(ground)
                for part, font in runs or [(text, own)]
            ):
                seen = (" " if (font or own).is_lost_on(ground) else part for part, font in runs)
                yield (number, column), "".join(seen).strip()

    def _show_again(self, sheet: GridBuilder, references: list[str]) -> None:
        coloured = sheet.grid.seen.keys() - self.blanked
        for rows, columns in map(_area, references) if coloured else ():
            self.workbook.spend(len(coloured) // 100)
            for cell in [cell for cell in coloured if cell[0] in rows and cell[1] in columns]:
                coloured.remove(cell)
                del sheet.grid.seen[cell]

    def _runs(self, item: Element) -> _Runs:
        if not len(item) or (len(item) == 1 and item[0].tag.endswith("}t")):
            return []
        runs: _Runs = []
        for child in item.iterchildren("{*}t", "{*}r"):
            stated = child.find("{*}rPr")
            text = _rich_text([child])
            runs.append((text, None if stated is None else self.looks.font(stated)))
        return runs

    def _cells(self, row: Element, number: int) -> list[str]:
        cells: list[str] = []
        column = -1
        for cell in row:
            address = cell.get("r")
            column = _column(address.rstrip(_DIGITS)) if address else column + 1
            if len(cell) and (text := self._text(cell, number)):
                if self.may_hide or self.struck_styles:
                    text = self._unstruck(cell, number, text)
                if column == len(cells):
                    cells.append(text)
                else:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
        return cells

    def _unstruck(self, cell: Element, row: int, text: str) -> str:
        """Struck words are a correction. A cell struck whole may be a wrong option, so it stays."""
        is_struck = cell.get("s", "0") in self.struck_styles
        runs = self._runs_of(cell) or [(text, None)]
        kept = [part for part, font in runs if not (font.is_struck if font else is_struck)]
        if len(kept) == len(runs):
            return text
        rest = re.sub(" {2,}", " ", "".join(kept)).strip()
        (self.corrected if rest else self.struck).add(row)
        return rest or text

    def _runs_of(self, cell: Element) -> _Runs:
        if cell.get("t") == "s":
            return self.runs.get(int(cell.findtext("{*}v") or -1), [])
        return self._runs(cell[-1]) if cell.get("t") == "inlineStr" else []

    def _text(self, cell: Element, row: int) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            item = cell[-1]
            if len(item) == 1 and (only := item[0]).tag.endswith("}t"):
                return _unescaped(only.text or "")
            self.may_hide = True
            return _rich_text(item)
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


def _rich_text(item: Element | list[Element]) -> str:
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
