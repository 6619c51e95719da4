"""A teacher's questions, from a sheet, a bank or a paper, exactly as typed and with no model."""

from teachers_aid.reading.questions.mapping import Columns, UnknownColumns
from teachers_aid.reading.questions.reader import find_questions, read_questions
from teachers_aid.reading.questions.sheet import QuestionSheet, SheetQuestion

__all__ = [
    "Columns",
    "QuestionSheet",
    "SheetQuestion",
    "UnknownColumns",
    "find_questions",
    "read_questions",
]
