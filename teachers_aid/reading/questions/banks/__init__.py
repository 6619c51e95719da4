"""Question banks as other systems export them."""

from __future__ import annotations

from django.utils.module_loading import import_string

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.pictures.links import PICTURE_LINK
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document
from teachers_aid.reading.questions.sheet import QuestionSheet
from teachers_aid.text import escaping
from teachers_aid.translation import gettext as _


def read_bank(file: Attachment, kind: str) -> QuestionSheet:
    sheet: QuestionSheet = import_string(f"{__package__}.{kind}.read_{kind}")(file)
    if not (sheet or sheet.problems):
        raise ReadError(
            " ".join([_("%(name)s holds no questions.") % {"name": file.name}, *sheet.notices])
        )
    return sheet


def as_document(sheet: QuestionSheet) -> Document:
    """A bank as a model in a chat reads it."""
    builder = DocumentBuilder(sheet.name, "sheet")
    for number, question in enumerate(sheet, 1):
        options = (f"{'☒' if o in question.correct else '☐'} {o}" for o in question.options)
        lines = [f"{number}. {question.prompt}", *options, question.explanation]
        builder.add(escaping.paragraph(PICTURE_LINK.sub("[Picture]", "\n".join(lines))))
    for problem in sheet.problems:
        builder.add(escaping.paragraph(problem))
    return builder.build()
