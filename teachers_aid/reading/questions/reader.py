from __future__ import annotations

from statistics import median

from teachers_aid.errors import ReadError
from teachers_aid.reading.contents import ReadFile
from teachers_aid.reading.document import Location
from teachers_aid.reading.grids import Grid, Workbook, is_sheet, read_workbook
from teachers_aid.reading.pipeline import File, admit
from teachers_aid.reading.questions.answers import AnswerReader
from teachers_aid.reading.questions.entry import Entry, UnreadableRow
from teachers_aid.reading.questions.keys import AmbiguousKeys
from teachers_aid.reading.questions.layouts import read_entries
from teachers_aid.reading.questions.sheet import QuestionSheet
from teachers_aid.reading.questions.tables import find_tables

_MAX_SHORT_ANSWER_WORDS = 6
_PROMPT_CHARS_SHOWN = 40


class _NotAQuestionSheet(ReadError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name} is not a question sheet: {cause}.")


def read_questions(file: File | Workbook) -> QuestionSheet:
    """The questions in a spreadsheet or CSV file, and a sentence for each unreadable row."""
    if isinstance(file, ReadFile) and file.sheet is not None:
        return file.sheet
    file = file if isinstance(file, Workbook) else read_workbook(admit(file))
    grids = file.grids
    sheet = QuestionSheet(file.name)
    entries = [entry for grid in grids for entry in _read_grid(grid, sheet, len(grids) > 1)]
    if not entries:
        example = "Question, Option A, Option B, Correct answer"
        raise _NotAQuestionSheet(file.name, f'it has no rows under a header such as "{example}"')
    if not (sheet or any(entry.keys or entry.marked is not None for entry in entries)):
        raise _NotAQuestionSheet(
            file.name,
            'no answer is marked as correct; add a "Correct answer" column, '
            "since colour and bold type are not read",
        )
    return sheet


def find_questions(file: File | Workbook) -> QuestionSheet | None:
    """As `read_questions`, but None for a file that is material to teach from."""
    if isinstance(file, ReadFile):
        return file.sheet
    if not (isinstance(file, Workbook) or is_sheet(file)):
        return None
    try:
        sheet = read_questions(file)
    except _NotAQuestionSheet:
        return None
    return None if _is_faq(sheet) else sheet


def _is_faq(sheet: QuestionSheet) -> bool:
    """Whether the answers are explanations, which no learner could type word for word."""
    if not sheet or any(question.type != "short_answer" for question in sheet):
        return False
    lengths = [len(question.correct[0].split()) for question in sheet]
    return median(lengths) > _MAX_SHORT_ANSWER_WORDS


def _read_grid(grid: Grid, sheet: QuestionSheet, is_one_of_several: bool) -> list[Entry]:
    """Add the grid's questions and problems to the sheet, and return all that was found."""
    where = f' of sheet "{grid.name}"' if is_one_of_several else ""
    found = []
    for table in find_tables(grid.rows):
        entries = read_entries(table)
        found += entries
        try:
            reader = AnswerReader(entries, table.header.keys)
        except AmbiguousKeys as error:
            column = f'The key column "{" ".join(error.column.heading.split())}"{where}'
            raise ReadError(f"{column} in {sheet.name} is ambiguous: {error}.") from None
        for entry in entries:
            try:
                sheet.append(reader.read(entry, Location(sheet=grid.name or None, row=entry.row)))
            except UnreadableRow as cause:
                problem = f"Row {entry.row}{where}{_start_of(entry.prompt)} {cause}."
                sheet.problems.append(" ".join(problem.split()))
    if found:
        sheet.problems += grid.notices  # A hidden row may be a question.
    elif grid.rows:
        sheet.other_sheets.append(grid.name)
    return found


def _start_of(prompt: str) -> str:
    cut = "…" if len(prompt) > _PROMPT_CHARS_SHOWN else ""
    return f' ("{prompt[:_PROMPT_CHARS_SHOWN].rstrip()}{cut}")' if prompt else ""
