"""Excel 97-2003 workbooks. xlrd gives each cell's format, its row and what is hidden."""

from __future__ import annotations

from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd  # type: ignore[import-untyped]

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.characters import shifted
from teachers_aid.reading.sheets.number_format import BUILT_IN, hides_text, sets_colour, show_number
from teachers_aid.reading.sheets.workbook import GridBuilder, Workbook
from teachers_aid.reading.visibility import SMALLEST_POINTS, WHITE, blends
from teachers_aid.translation import gettext


def read_xls(file: Attachment, workbook: Workbook) -> None:
    try:
        book = xlrd.open_workbook(
            file_contents=file.data,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            ignore_workbook_corruption=True,
            logfile=StringIO(),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise refusals.locked(file.name) from error
        raise
    codes = [_code(book, style.format_key) for style in book.xf_list]
    for index in range(book.nsheets):
        source = book.sheet_by_index(index)
        if source.visibility:
            workbook.hidden_sheets.append(source.name)
        else:
            _read_sheet(source, GridBuilder(workbook, source.name), codes, bool(book.datemode))
        book.unload_sheet(index)


def _code(book: Any, key: int) -> str:
    stored = book.format_map[key].format_str if key in book.format_map else ""
    # Of the built-in codes, a file states only those with its own currency.
    is_currency = key in (5, 6, 7, 8, 42, 44)
    return (stored if is_currency else "") or BUILT_IN.get(key) or stored or ""


def _read_sheet(source: Any, sheet: GridBuilder, codes: list[str], from_1904: bool) -> None:
    blank = {style for style, code in enumerate(codes) if hides_text(code)}
    faint = {
        style
        for style, code in enumerate(codes)
        if _is_faint(source.book, source.book.xf_list[style]) and not sets_colour(code)
    }
    for index in range(source.nrows):
        cells = [_text(cell, codes, from_1904) for cell in source.row(index)]
        for column in range(len(cells)) if source.rich_text_runlist_map else ():
            if runs := source.rich_text_runlist_map.get((index, column)):
                cells[column] = _with_shifts(cells[column], runs, source.book.font_list)
        hidden = index in source.rowinfo_map and source.rowinfo_map[index].hidden
        sheet.add_row(index + 1, cells, bool(hidden))
        for column, cell in enumerate(source.row(index)) if (blank or faint) and not hidden else ():
            is_blanked = cell.xf_index in blank and cell.ctype == xlrd.XL_CELL_TEXT
            is_faint = (
                cell.xf_index in faint and (index, column) not in source.rich_text_runlist_map
            )
            if cell.value != "" and (is_blanked or is_faint):
                sheet.grid.seen[index + 1, column] = ""
    for link in source.hyperlink_list:
        if link.type == "url":
            sheet.grid.links[link.frowx + 1, link.fcolx] = link.url_or_path
    if source.cell_note_map:
        sheet.notice(gettext("comments were left out"))
    sheet.hidden_columns.update(key for key, info in source.colinfo_map.items() if info.hidden)
    for top, bottom, left, right in source.merged_cells:
        sheet.merge(range(top + 1, bottom + 1), range(left, right))
    sheet.finish()


def _is_faint(book: Any, style: Any) -> bool:
    if style.font_index >= len(book.font_list):
        return False
    font, fill = book.font_list[style.font_index], style.background
    grounds = {0: WHITE, 1: book.colour_map.get(fill.pattern_colour_index)}  # Bare, and solid.
    ink = book.colour_map.get(font.colour_index)
    return 0 < font.height < 20 * SMALLEST_POINTS or blends(ink, grounds.get(fill.fill_pattern))


def _with_shifts(text: str, runs: list[tuple[int, int]], fonts: list[Any]) -> str:
    parts = [text[: runs[0][0]]]
    for (start, font), (end, _) in pairwise([*runs, (len(text), 0)]):
        escapement = fonts[font].escapement if font < len(fonts) else 0
        parts.append(shifted(text[start:end], escapement == 1) if escapement else text[start:end])
    return "".join(parts)


def _text(cell: Any, codes: list[str], from_1904: bool) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return show_number(cell.value, codes[cell.xf_index], from_1904)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return str(cell.value)
