"""A workbook with a sheet for each test, in a layout that `read_questions` takes back."""

from __future__ import annotations

import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from django.utils.translation import gettext_lazy as _
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, NamedStyle
from openpyxl.utils import get_column_letter as letter

from teachers_aid.course import Question
from teachers_aid.course.pictures import texts_of
from teachers_aid.exchange.bundle import Bundle, unlike
from teachers_aid.pictures.links import keys_in
from teachers_aid.reading.questions.labels import LETTERS

_TYPES = {
    "multiple_choice": "Multiple choice",
    "multiple_select": "Multiple select",
    "true_false": "True/False",
    "short_answer": "Short answer",
}
_MAX_CELL_CHARS = 32_767
_MAX_NAME_CHARS = 31
_LEAST_OPTIONS = 4
# A spreadsheet reads `_x0041_` as "A".
_READS_AS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def write(bundle: Bundle) -> bytes:
    workbook = Workbook(write_only=True)
    top = Alignment(wrap_text=True, vertical="top")
    # The format "@" keeps a cell as text when it is edited, too.
    for name, is_bold in (("Question text", False), ("Question heading", True)):
        font = Font("Calibri", 11, bold=is_bold)
        workbook.add_named_style(NamedStyle(name, font, alignment=top, number_format="@"))
    # Excel keeps this name for itself.
    taken = {"history"}
    for test, questions in bundle.banks():
        if test.summary:
            bundle.omitted.add(_("The descriptions of tests are left out: %(names)s."), test)
        fitting = [question for question in questions if _fits(bundle, question)]
        _fill(workbook.create_sheet(_name(test.title, taken)), fitting)
    workbook.save(stream := BytesIO())
    return stream.getvalue()


def _fits(bundle: Bundle, question: Question) -> bool:
    texts = texts_of(question)
    if max(map(len, texts)) > _MAX_CELL_CHARS:
        bundle.omitted.add(_("Questions too long for a cell are left out: %(names)s."), question)
        return False
    if keys_in(texts):
        # Without its link, the question would come back as another one.
        bundle.omitted.add(
            _("Pictures are only links, which this site alone can follow: %(names)s."), question
        )
    return True


def _fill(sheet: Any, questions: Sequence[Question]) -> None:
    """The headings stay in English, which the reader is sure to know."""
    width = max([_LEAST_OPTIONS, *(len(question.options) for question in questions)])
    is_lettered = width <= len(LETTERS)
    labels = [letter(number) if is_lettered else str(number) for number in range(1, width + 1)]
    columns = {"Question": 50, "Type": 16, **{f"Option {each}": 24 for each in labels}}
    columns |= {f"Correct answer {'letter' if is_lettered else 'number'}": 14, "Explanation": 50}
    if any(question.feedback for question in questions):
        columns |= {f"Feedback {each}": 30 for each in labels}
    for number, size in enumerate(columns.values(), 1):
        column = sheet.column_dimensions[letter(number)]
        column.width, column.number_format = size, "@"
    sheet.freeze_panes = "B2"
    sheet.append([_cell(sheet, heading, "Question heading") for heading in columns])
    for question in questions:
        texts = [text for text, _is_key in question.options]
        texts += [""] * (width - len(texts))
        keys = (each for each, option in zip(labels, question.options, strict=False) if option[1])
        # Beside a typed answer, the key would be read as one more that is accepted.
        key = "" if question.type == "short_answer" else ", ".join(keys)
        row = [question.prompt, _TYPES[question.type], *texts, key]
        row += [question.explanation, *(question.feedback.get(text, "") for text in texts)]
        sheet.append([_cell(sheet, text, "Question text") if text else None for text in row])


def _cell(sheet: Any, text: str, style: str) -> Any:
    cell = WriteOnlyCell(sheet, _READS_AS_ESCAPE.sub("_x005F_", text))
    # Or "=1+1" would be a formula, and "#N/A" an error.
    cell.data_type, cell.style = "s", style
    return cell


def _name(title: str, taken: set[str]) -> str:
    words = " ".join(re.sub(r"[\\/*?:\[\]\U00010000-\U0010ffff]", " ", title).split())
    return unlike(taken, words[:_MAX_NAME_CHARS].strip("' ") or "Questions", _MAX_NAME_CHARS)
