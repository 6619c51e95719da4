"""A teacher's word on which column holds what, and the error that asks for it."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, NonNegativeInt, ValidationError

from teachers_aid.errors import ReadError
from teachers_aid.reading.questions.columns import KeyStyle
from teachers_aid.reading.questions.tables import Table, cell, table_at, table_by_shape
from teachers_aid.reading.questions.vocabulary import simplify
from teachers_aid.reading.sheets.workbook import Grid, column_letter
from teachers_aid.translation import gettext as _

Columns = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
Names = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v or [])]

ROLES = ("prompt", "options", "key", "wrong", "explanation", "feedback", "type")
_EXAMPLE = '{"prompt": "A", "options": ["B", "C"], "key": "D"}'
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARS = 5, 40, 120


class ColumnMap(BaseModel, frozen=True, extra="forbid"):
    """Each column is named by its letter in the spreadsheet, or else by its heading."""

    prompt: Names = []
    options: Names = []
    key: Names = []
    wrong: Names = []
    explanation: Names = []
    feedback: Names = []
    type: Names = []
    key_style: KeyStyle | None = None
    header: NonNegativeInt | None = None  # The row of the headings, or 0 for none.
    text: bool = False  # The sheet holds no questions.
    file: str = ""
    sheet: str = ""

    @classmethod
    def all_in(cls, columns: Columns) -> list[ColumnMap]:
        given = columns if isinstance(columns, list | tuple) else [columns]
        try:
            maps = [cls.model_validate(each) for each in given if each]
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"]])
            raise ReadError(
                _("The columns are not understood (%(cause)s). Write %(example)s.")
                % {"cause": cause, "example": _EXAMPLE}
            ) from None
        if any(not each.text and len(each.prompt) != 1 for each in maps):
            raise ReadError(
                _("The columns must name one prompt, as in %(example)s.") % {"example": _EXAMPLE}
            )
        return maps

    def table(self, grid: Grid, where: str) -> Table:
        table = (
            table_by_shape(grid.rows) if self.header is None else table_at(grid.rows, self.header)
        )
        roles = {
            role: [_index(name, table, where) for name in getattr(self, role)] for role in ROLES
        }
        used = [index for indexes in roles.values() for index in indexes]
        if twice := next((column_letter(index) for index in used if used.count(index) > 1), ""):
            raise ReadError(
                _("Column %(twice)s of %(where)s is given twice; give it one use.")
                % {"twice": twice, "where": where}
            )
        if self.feedback and len(self.feedback) != len(self.options):
            raise ReadError(
                _("Give as many feedback columns as options for %(where)s, or none.")
                % {"where": where}
            )
        if self.header is None and table.starts_with_a_question(roles["prompt"][0], roles["key"]):
            table = table.without_header()
        table.header.assign(roles, self.key_style)
        return table


def _index(name: str, table: Table, where: str) -> int:
    letters = [column_letter(index) for index in range(table.width)]
    headings = [simplify(text) for text in table.header.cells]
    if name.strip().upper() in letters:
        return letters.index(name.strip().upper())
    if name.strip() and headings.count(simplify(name)) == 1:
        return headings.index(simplify(name))
    raise ReadError(
        _('%(where)s has no column "%(name)s"; give a letter from A to %(letters)s.')
        % {"where": where, "name": name, "letters": letters[-1]}
    )


def for_file(name: str, columns: Columns) -> Columns:
    """The columns as meant for this file, even if we would read it without them."""
    maps = ColumnMap.all_in(columns)
    return [each.model_dump(exclude_unset=True) | {"file": each.file or name} for each in maps]


def parse_columns(text: str) -> dict[str, Any]:
    """Columns as typed on a command line: `prompt=A options=B,C key=D`, `text`, or JSON."""
    if text.lstrip().startswith("{"):
        try:
            return dict(json.loads(text))
        except ValueError as error:
            raise ReadError(
                _("The columns are not valid JSON: %(cause)s.") % {"cause": error}
            ) from None
    columns: dict[str, Any] = {}
    for part in re.split(r"[\s,;]+(?=\w+=)", text.strip()):
        name, equals, value = part.partition("=")
        columns[name] = value.split(",") if name in ROLES else value if equals else True
    return columns


def format_columns(columns: Mapping[str, Any]) -> str:
    return " ".join(
        f"{name}={','.join(value) if isinstance(value, list) else value}"
        for name, value in columns.items()
    )


@dataclass(frozen=True)
class Preview:
    """The top of a table. Each row has a cell for each of `letters`."""

    letters: list[str]
    headings: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, table: Table) -> Preview:
        indexes = range(min(table.width, _PREVIEW_COLUMNS))
        return cls(
            [column_letter(index) for index in indexes],
            [_shortened(table.header.column(index).heading) for index in indexes],
            [[_shortened(cell(row, i)) for i in indexes] for row in table.rows[:_PREVIEW_ROWS]],
        )


def _shortened(text: str) -> str:
    return text if len(text) <= _PREVIEW_CHARS else f"{text[:_PREVIEW_CHARS]}…"


class UnknownColumns(ReadError):
    """A sheet cannot be read until someone says which column holds what.

    `suggested` is a guess, fit to pass as `columns=` once a person has checked it.
    """

    def __init__(
        self,
        message: str,
        file: str,
        sheet: str,
        unknown: list[str],
        preview: Preview,
        suggested: dict[str, Any],
    ) -> None:
        super().__init__(message, file, sheet, unknown, preview, suggested)
        self.file, self.sheet, self.unknown = file, sheet, unknown
        self.preview, self.suggested = preview, suggested

    def __str__(self) -> str:
        return str(self.args[0])

    def to_dict(self) -> dict[str, Any]:
        about = {"message": str(self), "file": self.file, "sheet": self.sheet}
        return about | {"unknown": self.unknown, "suggested": self.suggested} | asdict(self.preview)


def columns_of(table: Table) -> dict[str, Any]:
    """How the table is being read, as `columns=` would say it."""
    header = table.header
    feedback = [header.feedback[o.index] for o in header.options if o.index in header.feedback]
    found = {
        "prompt": [table.prompt_column()] if header.prompts else [],
        "options": header.options,
        "key": header.keys,
        "wrong": header.wrong,
        "explanation": header.explanations,
        "feedback": feedback if len(feedback) == len(header.options) else [],
        "type": header.types,
    }
    columns: dict[str, Any] = {}
    for role, having in found.items():
        if letters := [column_letter(column.index) for column in having]:
            columns[role] = letters if letters[1:] or role in ("options", "wrong") else letters[0]
    return columns
