"""A teacher's files, sorted into text to teach and questions to import, and how to draft them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import PurePath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt, ValidationError

from teachers_aid.agent.drafting.exam import MAX_EXAM
from teachers_aid.agent.drafting.quotas import MAX_QUESTIONS, fitting_count, spread
from teachers_aid.chat import Attachment
from teachers_aid.errors import TeachersAidError
from teachers_aid.outline import Outline, OutlineLesson, make_outline
from teachers_aid.reading import Document, read_file
from teachers_aid.reading.grids import is_sheet
from teachers_aid.reading.pipeline import File, admit
from teachers_aid.reading.questions import Columns, QuestionSheet
from teachers_aid.reading.questions.mapping import for_file
from teachers_aid.storable import storable
from teachers_aid.translation import gettext as _

MAX_FILES = 100


class Choices(BaseModel, frozen=True):
    """Stored with the course, so that a revision drafts new sections in the same way."""

    brief: Annotated[str, Field(max_length=10_000), AfterValidator(storable)] = ""
    lessons: Literal["rewritten", "verbatim"] = "rewritten"
    questions: Annotated[int, Field(ge=0, le=MAX_QUESTIONS)] | Literal["auto"] = "auto"
    exam: Annotated[int, Field(ge=0, le=MAX_EXAM)] = 0
    # Per cent: of the exam, or where there is none, of every test.
    pass_mark: Annotated[float, Field(ge=1, le=100)] | None = None
    # Whether lessons may draw on the speaker notes of slides.
    notes: bool = False
    max_questions: NonNegativeInt | None = None
    # Values for every new row of an entity, such as {"course": {"subject_id": 3}}.
    values: dict[str, dict[str, Any]] = {}

    @classmethod
    def of(cls, **choices: Any) -> Choices:
        try:
            return cls(**choices)
        except ValidationError as error:
            fault = error.errors()[0]
            other = ', or "auto"' * (fault["loc"][0] == "questions")
            raise TeachersAidError(f"{fault['loc'][0]}: {fault['msg']}{other}.") from None

    def quotas(
        self,
        outline: Outline,
        lessons: Sequence[OutlineLesson],
        already: int,
        most: Callable[[OutlineLesson], int],
    ) -> dict[str, int]:
        """How many questions each lesson gets. Under a cap they are spread over the course."""
        wanted = {
            lesson.key: fitting_count(outline, lesson)
            if self.questions == "auto"
            else self.questions
            for lesson in lessons
            if lesson.gets_questions
        }
        if self.max_questions is None:
            return wanted
        wanted = {key: min(count, most(outline.lesson(key))) for key, count in wanted.items()}
        return spread(min(sum(wanted.values()), max(self.max_questions - already, 0)), wanted)


@dataclass(frozen=True)
class Material:
    documents: list[Document]
    sheets: list[QuestionSheet]

    @classmethod
    def read(
        cls, files: File | Iterable[File | Document], notes: bool = False, columns: Columns = None
    ) -> Material:
        given = [files] if isinstance(files, Attachment | str | PathLike) else list(files)
        if not 1 <= len(given) <= MAX_FILES:
            raise TeachersAidError(_("Give from 1 to %(limit)s files.") % {"limit": MAX_FILES})
        material = cls([], [])
        given = _with_columns(given, columns) if columns else given
        for each in given:
            if isinstance(each, Document):
                document, sheet = each, None
            else:
                file = read_file(each)
                document, sheet = file.document, file.sheet
            if sheet is None:
                material.documents.append(document if notes else document.without_speaker_notes())
                continue
            material.sheets.append(sheet)
            if sheet.other_sheets:
                rest = [s for s in document.sections if s.location.sheet in sheet.other_sheets]
                material.documents.append(replace(document, sections=tuple(rest)))
        return material

    def why_empty(self) -> str:
        problems = [problem for sheet in self.sheets for problem in sheet.problems]
        if not problems:
            return _("the outline has no lessons.")
        names = ", ".join(sheet.name for sheet in self.sheets)
        told = [_("no question in %(names)s can be imported.") % {"names": names}, *problems[:3]]
        if problems[3:]:
            told.append(_("And %(count)d more.") % {"count": len(problems) - 3})
        return " ".join(told)

    def outline(self) -> Outline:
        outline = make_outline(self.documents)
        if not self.documents:
            outline.title = PurePath(self.sheets[0].name).stem
        return outline

    def is_plain(self, outline: Outline) -> bool:
        """Whether neither a teacher nor a design has changed this outline of the files."""
        return outline.design is None and outline == self.outline()


def _with_columns(files: Sequence[File | Document], columns: Columns) -> list[File | Document]:
    """Among several spreadsheets, columns that name no file are for those that need them."""
    read = {n: admit(file) for n, file in enumerate(files) if not isinstance(file, Document)}
    meant = [file for file in read.values() if is_sheet(file)] or list(read.values())
    if len(meant) == 1:
        columns = for_file(meant[0].name, columns)
    return [read_file(read[n], columns) if n in read else file for n, file in enumerate(files)]
