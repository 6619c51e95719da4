"""Which reader a file's questions go to."""

from __future__ import annotations

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import formats, refusals
from teachers_aid.reading.contents import ReadFile
from teachers_aid.reading.extraction import extract
from teachers_aid.reading.grids import Workbook, is_sheet, read_workbook
from teachers_aid.reading.isolation import isolated
from teachers_aid.reading.pipeline import File, admit, read_file
from teachers_aid.reading.questions.banks import read_bank
from teachers_aid.reading.questions.mapping import Columns
from teachers_aid.reading.questions.sheet import QuestionSheet
from teachers_aid.reading.questions.workbooks import WorkbookReader
from teachers_aid.translation import gettext as _


def read_questions(file: File | Workbook, columns: Columns = None) -> QuestionSheet:
    """The questions in a sheet, a bank or a paper, and a sentence for each that is unreadable."""
    if isinstance(file, ReadFile) and file.sheet is not None and not columns:
        return file.sheet
    if not isinstance(file, Workbook):
        file = admit(file)
        if (sheet := isolated(_unless_tabular, file, bool(columns))) is not None:
            return sheet
        file = read_workbook(file)
    reader = WorkbookReader(file, columns, on_purpose=True)
    if (sheet := reader.read()) is None:
        raise reader.refusal()
    return sheet


def find_questions(file: File | Workbook, columns: Columns = None) -> QuestionSheet | None:
    """As `read_questions`, but None for a file that is material to teach from."""
    if isinstance(file, Workbook):
        return WorkbookReader(file, columns, on_purpose=False).read()
    try:
        return read_file(file, columns or None).sheet
    except ReadError:
        if is_sheet(file):
            raise
        return None


def _unless_tabular(file: Attachment, has_columns: bool) -> QuestionSheet | None:
    with refusals.explaining(file.name):
        kind = formats.identify(file)
        if kind in formats.BANKS:
            return read_bank(file, kind)
        if kind in formats.SHEETS or (kind == "txt" and (has_columns or _is_tabbed(file))):
            return None
        from teachers_aid.reading.questions.papers.reader import read_paper  # It imports lxml.

        document = file.document if isinstance(file, ReadFile) else extract(file)
        sheet = read_paper(file, kind, document, on_purpose=True)
    if sheet is None and kind != "txt":
        raise ReadError(
            _(
                "%(name)s has no questions that can be read. Number each question, "
                'letter its options, and add a line such as "Answer: B".'
            )
            % {"name": file.name}
        )
    return sheet


def _is_tabbed(file: Attachment) -> bool:
    """Excel saves a sheet as .txt, with the same tabs in every line."""
    tabs = {line.count(b"\t") for line in file.data.splitlines()[:20] if len(line) > 1}
    return len(tabs) == 1 and tabs != {0}
