"""The questions in the tables of a workbook."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Literal

from teachers_aid.errors import ReadError
from teachers_aid.reading.document import Location
from teachers_aid.reading.grids import Grid, Workbook
from teachers_aid.reading.questions.answers import AnswerReader
from teachers_aid.reading.questions.columns import Column
from teachers_aid.reading.questions.entry import Entry, StrayKey, UnreadableRow
from teachers_aid.reading.questions.guess import guess_again, guess_columns
from teachers_aid.reading.questions.key_lists import KeyList
from teachers_aid.reading.questions.keys import AmbiguousKeys
from teachers_aid.reading.questions.layouts import read_entries
from teachers_aid.reading.questions.likeness import SENTENCE_WORDS, Looks
from teachers_aid.reading.questions.mapping import (
    ColumnMap,
    Columns,
    Preview,
    UnknownColumns,
    columns_of,
)
from teachers_aid.reading.questions.sample import MAX_SHORT_ANSWER_WORDS, Sample
from teachers_aid.reading.questions.sheet import QuestionSheet, SheetQuestion
from teachers_aid.reading.questions.sheet_papers import read_as_paper
from teachers_aid.reading.questions.tables import Table, find_tables, table_by_shape
from teachers_aid.reading.questions.vocabulary import count_words
from teachers_aid.reading.sheets.workbook import column_letter
from teachers_aid.translation import gettext as _

_HEADINGS_SHOWN = 8
_EXAMPLE = '"Question, Option A, Option B, Correct answer"'


@dataclass
class _Part:
    """One table, and how far its columns are known."""

    grid: Grid
    table: Table
    sure: bool = True
    looks: Looks = Looks.QUESTIONS
    source: Literal["headings", "contents", "teacher"] = "headings"

    @cached_property
    def entries(self) -> list[Entry]:
        return read_entries(self.table)

    @cached_property
    def outcomes(self) -> list[SheetQuestion | UnreadableRow]:
        """One for each entry. Raises AmbiguousKeys."""
        reader = AnswerReader(self.entries, self.table.header)
        outcomes: list[SheetQuestion | UnreadableRow] = []
        for entry in self.entries:
            try:
                place = Location(sheet=self.grid.name or None, row=entry.row)
                outcomes.append(reader.read(entry, place))
            except UnreadableRow as cause:
                outcomes.append(cause)
        return outcomes

    @property
    def is_misread(self) -> bool:
        """Most keys fit no option, so the headings do not mean what they seem to."""
        strays = sum(isinstance(outcome, StrayKey) for outcome in self.outcomes)
        read = sum(isinstance(outcome, SheetQuestion) for outcome in self.outcomes)
        return self.source != "teacher" and strays > max(1, read)

    @property
    def needs_columns(self) -> bool:
        try:
            return not self.sure or self.is_misread
        except AmbiguousKeys:
            return True

    @property
    def has_keys(self) -> bool:
        return any(entry.keys or entry.marked is not None for entry in self.entries)


class WorkbookReader:
    def __init__(self, workbook: Workbook, columns: Columns, *, on_purpose: bool) -> None:
        maps = ColumnMap.all_in(columns)
        self._name, self._on_purpose = workbook.name, on_purpose
        self._grids = [grid for grid in workbook.grids if grid.rows]
        self._has_several = len(workbook.grids) > 1
        self._maps = [each for each in maps if on_purpose or each.file in ("", self._name)]
        self._parts: list[_Part] = []
        self._papers: dict[str, QuestionSheet] = {}
        for grid in self._grids:
            parts = list(_parts_of(grid))
            is_known = any(part.source == "headings" and part.has_keys for part in parts)
            is_told = any(
                each.sheet in ("", grid.name) and (each.text or self._insists(each))
                for each in self._maps
            )
            if not (is_known or is_told) and (paper := read_as_paper(self._name, grid)):
                self._papers[grid.name] = paper
            else:
                self._parts += parts
        for each in self._maps:
            if each.sheet and (on_purpose or each.file):
                self._check_sheet(each.sheet)

    def read(self) -> QuestionSheet | None:
        parts = self._chosen_parts()
        for part in parts:
            if not part.sure:
                raise self._unsure(part)
        parts = self._with_listed_keys(parts)
        sheet, used = QuestionSheet(self._name), set(self._papers)
        for paper in self._papers.values():
            sheet.take_in(paper)
        for part in parts:
            found = self._read_part(part)
            is_faq = not self._on_purpose and part.source != "teacher" and _is_faq(found)
            if part.entries and not is_faq:
                sheet.take_in(found)
                used.add(part.grid.name)
        if not (sheet or any(part.has_keys and part.grid.name in used for part in parts)):
            if any(part.source == "teacher" for part in parts):
                raise self.refusal()
            return None
        used |= {part.table.key_sheet for part in parts if part.table.key_sheet}
        for grid in self._grids:
            if grid.name in used:
                sheet.problems += grid.notices  # A hidden row may be a question.
            else:
                sheet.other_sheets.append(grid.name)
        return sheet

    def refusal(self) -> ReadError:
        if any(part.sure and part.entries for part in self._chosen_parts()):
            cause = _(
                'no answer is marked as correct; add a "Correct answer" column, since '
                "colour and bold type are not read"
            )
        else:
            cause = _("it has no rows under a header such as %(example)s") % {"example": _EXAMPLE}
        message = _("%(name)s is not a question sheet: %(cause)s.") % {
            "name": self._name,
            "cause": cause,
        }
        parts = self._parts or [_Part(grid, table_by_shape(grid.rows)) for grid in self._grids]
        parts = [part for part in parts if part.table.rows and part.table.width > 1]
        if not parts:
            return ReadError(message)
        return self._error(max(parts, key=lambda part: len(part.table.rows)), message)

    def _chosen_parts(self) -> list[_Part]:
        """The tables of questions, with the teacher's columns in place of our own."""
        parts = [part for part in self._parts if part.looks > Looks.ORDINARY]
        if self._on_purpose:
            parts = parts or [part for part in self._parts if part.sure]
        else:
            for part in parts:
                part.sure &= part.looks is Looks.QUESTIONS
        if not self._maps:
            return parts
        waiting = [part.grid for part in parts if part.needs_columns]
        # With no doubt of ours to settle, the teacher overrules the headings.
        overruled = [part.grid for part in parts] or sorted(self._grids, key=_size)[-1:]
        chosen = []
        for grid in self._grids:
            given = [each for each in self._maps if each.sheet and each.sheet == grid.name] or [
                each
                for each in self._maps
                if not each.sheet
                and any(grid is g for g in waiting or (overruled if self._insists(each) else ()))
            ]
            if not given:
                chosen += [part for part in parts if part.grid is grid]
            elif not given[-1].text:
                table = given[-1].table(grid, self._place(grid))
                chosen.append(_Part(grid, table, source="teacher"))
        return chosen

    def _insists(self, given: ColumnMap) -> bool:
        """Among several files, columns that name none are for those that need them."""
        return self._on_purpose or bool(given.file)

    def _check_sheet(self, name: str) -> None:
        if all(grid.name != name for grid in self._grids):
            raise ReadError(
                _('%(name)s has no sheet "%(sheet)s" with anything in it.')
                % {"name": self._name, "sheet": name}
            )

    def _with_listed_keys(self, parts: list[_Part]) -> list[_Part]:
        keyless = [part for part in parts if part.entries and not part.has_keys]
        if len(keyless) != 1:
            return parts
        (part,) = keyless
        lists = [found for g in self._grids if g is not part.grid and (found := KeyList.find(g))]
        if len(lists) != 1:
            return parts
        lists[0].fill(part.entries)
        part.table.header.keys, part.table.key_sheet = [lists[0].column], lists[0].sheet
        return [part for part in parts if part.grid.name != lists[0].sheet]

    def _read_part(self, part: _Part) -> QuestionSheet:
        sheet, header, name = QuestionSheet(self._name), part.table.header, part.grid.name
        row = _('Row %(row)d of sheet "%(sheet)s"') if self._has_several else _("Row %(row)d")
        try:
            outcomes = part.outcomes
        except AmbiguousKeys as error:
            message = (
                _(
                    'The key column %(column)s of sheet "%(sheet)s" in %(name)s is '
                    "ambiguous: %(cause)s."
                )
                if self._has_several
                else _("The key column %(column)s in %(name)s is ambiguous: %(cause)s.")
            )
            values = {"column": _named(error.column), "sheet": name, "name": self._name}
            raise self._error(part, message % (values | {"cause": error})) from None
        for entry, outcome in zip(part.entries, outcomes, strict=True):
            if isinstance(outcome, SheetQuestion):
                sheet.append(outcome)
            else:
                place = row % {"row": entry.row, "sheet": name}
                sheet.problems.append(outcome.at(place, entry.prompt))
        if part.is_misread:
            raise self._misfit(part, sheet.problems[0])
        if part.source == "headings" and (texts := _unread_texts(part.table)):
            sheet.notices.append(
                _("%(name)s has text that was not read, in %(columns)s.")
                % {"name": self._place(part.grid), "columns": _listed(texts)}
            )
        if part.source == "contents":
            unread = [column for column in part.table.unknown if header.is_free(column.index)]
            sheet.notices.append(
                _("The columns of %(name)s were worked out from their cells: %(columns)s.")
                % {"name": self._place(part.grid), "columns": _reading(part.table)}
                + (
                    " " + _("Not read: %(columns)s.") % {"columns": _listed(unread)}
                    if unread
                    else ""
                )
            )
        return sheet

    def _unsure(self, part: _Part) -> UnknownColumns:
        unknown = [column for column in part.table.unknown if column.heading]
        cause = (
            _("these headings are unknown: %(columns)s") % {"columns": _listed(unknown)}
            if unknown
            else _("not every column has a heading")
        )
        return self._error(
            part,
            _(
                "%(name)s looks like a question sheet, but %(cause)s. It seems to have "
                "%(columns)s. Confirm its columns, or head them %(example)s."
            )
            % {
                "name": self._place(part.grid),
                "cause": cause,
                "columns": _reading(part.table),
                "example": _EXAMPLE,
            },
        )

    def _misfit(self, part: _Part, problem: str) -> UnknownColumns:
        message = _(
            "Most keys in %(name)s do not fit their options, with %(columns)s. %(problem)s "
            "Say which column holds what, or mend the keys."
        ) % {"name": self._place(part.grid), "columns": _reading(part.table), "problem": problem}
        part.table.header.assign(guess_again(part.table).roles)
        return self._error(part, message)

    def _error(self, part: _Part, message: str) -> UnknownColumns:
        table, suggested = part.table, columns_of(part.table)
        if table.row != table_by_shape(part.grid.rows).row:
            suggested["header"] = table.row
        others = [p.table for p in self._parts if p.grid is not part.grid and p.needs_columns]
        if any(other.header.cells != table.header.cells for other in others):
            suggested["sheet"] = part.grid.name
        unknown = [column.heading for column in table.unknown if column.heading]
        preview = Preview.of(table)
        return UnknownColumns(message, self._name, part.grid.name, unknown, preview, suggested)

    def _place(self, grid: Grid) -> str:
        return (
            _('%(name)s (sheet "%(sheet)s")') % {"name": self._name, "sheet": grid.name}
            if self._has_several
            else self._name
        )


def shows_keys(grid: Grid) -> bool:
    """Whether a table in a text is surely questions, with their keys."""
    return any(
        part.looks is Looks.QUESTIONS
        and (part.table.header.options or part.table.header.wrong)
        and (part.source == "headings" or part.sure or _has_labels_for_keys(part))
        and part.has_keys
        for part in _parts_of(grid)
    )


def _has_labels_for_keys(part: _Part) -> bool:
    keys = [key for entry in part.entries for key in entry.keys.values()]
    return bool(part.table.header.options) and all(len(key) == 1 for key in keys)


def _parts_of(grid: Grid) -> Iterator[_Part]:
    for table in list(find_tables(grid.rows)) or [table_by_shape(grid.rows)]:
        is_named = table.header.is_complete and table.header.exact_columns
        is_keyless = is_named and len(table.header.options) > 1 and not table.header.keys
        if is_keyless and (listed := KeyList.take_from_foot(table, grid.name)):
            part = _Part(grid, table)
            listed.fill(part.entries)
            table.header.keys = [listed.column]
            yield part
            continue
        guess = guess_columns(table)
        if guess and not is_named and table.starts_with_a_question(guess.prompt, guess.key):
            table = table.without_header()
            guess = guess_columns(table)
        if guess is None:
            if is_named:
                yield _Part(grid, table)
        elif is_named and guess.sure and not guess.key and table.header.options:
            yield _Part(grid, table)
        else:
            table.header.assign(guess.roles)
            yield _Part(grid, table, guess.sure, guess.looks, "contents")


def _unread_texts(table: Table) -> list[Column]:
    """Sentences under an unknown heading may be a passage that the question needs."""
    sample = Sample(table)
    unread = [column for column in table.unknown if column.index in sample.free]
    return [column for column in unread if sample.words(column.index) > SENTENCE_WORDS]


def _size(grid: Grid) -> int:
    return sum(len(row.cells) > 1 for row in grid.rows)


def _is_faq(sheet: QuestionSheet) -> bool:
    """Whether the answers are explanations, which no learner could type word for word."""
    if not sheet or any(question.type != "short_answer" for question in sheet):
        return False
    return median(count_words(question.correct[0]) for question in sheet) > MAX_SHORT_ANSWER_WORDS


def _reading(table: Table) -> str:
    header = table.header
    uses = {
        _("the question in %(columns)s"): header.prompts,
        _("options in %(columns)s"): header.options,
        _("the key in %(columns)s"): header.keys,
        _("wrong answers in %(columns)s"): header.wrong,
    }
    return "; ".join(
        use % {"columns": _listed(columns)} for use, columns in uses.items() if columns
    )


def _listed(columns: Sequence[Column]) -> str:
    listed = ", ".join(map(_named, columns[:_HEADINGS_SHOWN]))
    return _("%(items)s and more") % {"items": listed} if columns[_HEADINGS_SHOWN:] else listed


def _named(column: Column) -> str:
    heading = " ".join(column.heading.split())[:80]
    return (
        f'"{heading}"'
        if heading
        else _("column %(letter)s") % {"letter": column_letter(column.index)}
    )
