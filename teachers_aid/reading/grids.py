"""Spreadsheets as rows of the text that the teacher sees in each cell."""

from __future__ import annotations

from django.utils.module_loading import import_string

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import formats, refusals
from teachers_aid.reading.isolation import isolated
from teachers_aid.reading.pipeline import File, admit
from teachers_aid.reading.sheets.protection import unprotected
from teachers_aid.reading.sheets.workbook import Grid, Row, Workbook
from teachers_aid.translation import gettext as _

__all__ = ["Grid", "Row", "Workbook", "is_sheet", "read_grids", "read_workbook"]

_READERS = {
    "xlsx": "xlsx.read_xlsx",
    "xls": "xls.read_xls",
    "ods": "ods.read_ods",
    "csv": "delimited.read_delimited",
}


def is_sheet(file: File) -> bool:
    """Whether the file is a spreadsheet. One that cannot be opened is not."""
    try:
        return isolated(_is_sheet, admit(file))
    except ReadError:
        return False


def _is_sheet(file: Attachment) -> bool:
    with refusals.explaining(file.name):
        return formats.identify(file) in formats.SHEETS


def read_grids(file: File) -> list[Grid]:
    """Every visible sheet, in order."""
    return read_workbook(admit(file)).grids


def read_workbook(file: Attachment) -> Workbook:
    return isolated(_read_workbook, file)


def _read_workbook(file: Attachment) -> Workbook:
    with refusals.explaining(file.name):
        file = unprotected(file)
        kind = formats.identify(file)
        if not kind:
            raise formats.unsupported(file, kind)
        # Excel saves tab-separated text as .txt.
        reader = _READERS.get("csv" if kind == "txt" else kind)
        if reader is None:
            raise ReadError(
                _("%(name)s is not a spreadsheet; save it as .xlsx or .csv.") % {"name": file.name}
            )
        if kind in ("xlsx", "ods"):
            from teachers_aid.reading.archive import MAX_SHEET_TAGS, Archive

            Archive(file).check_tags(MAX_SHEET_TAGS)
        workbook = Workbook(file.name)
        import_string(f"{__package__}.sheets.{reader}")(file, workbook)
        return workbook
