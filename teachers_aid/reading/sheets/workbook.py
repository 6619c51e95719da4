"""What all spreadsheet formats share: hidden and merged cells, and the limits on size."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from teachers_aid.reading import refusals
from teachers_aid.reading.wording import ranges
from teachers_aid.storable import UNFIT, storable
from teachers_aid.translation import gettext as _

# Shared strings, repeats and merges let a small file stand for a vast one.
MAX_CELLS = 5_000_000
MAX_CHARACTERS = 50_000_000
MAX_COLUMNS = 16_384
# What a row costs at the least, even an empty one.
_CELLS_PER_ROW = 4


@dataclass(slots=True)
class Row:
    """`cells[0]` is column A. The list ends at the row's last cell with text."""

    number: int
    cells: list[str]


@dataclass
class Grid:
    """A sheet's visible rows that hold text. A CSV file's one grid has no name."""

    name: str
    rows: list[Row]
    # Sentences about what was left out of this sheet.
    notices: list[str] = field(default_factory=list)
    # The descriptions of the pictures, and the text of the boxes, that float over the cells.
    pictures: list[str] = field(default_factory=list)
    text_boxes: list[str] = field(default_factory=list)
    # Where cells link to, by row and column.
    links: dict[tuple[int, int], str] = field(default_factory=dict)
    # What is left to see of each cell whose look hides text. `rows` has it all, for a hidden key.
    seen: dict[tuple[int, int], str] = field(default_factory=dict)

    def seen_rows(self) -> list[Row]:
        if not self.seen:
            return self.rows
        rows = (
            Row(
                row.number,
                [
                    text and self.seen.get((row.number, at), text)
                    for at, text in enumerate(row.cells)
                ],
            )
            for row in self.rows
        )
        return [row for row in rows if _trimmed(row.cells)]


@dataclass
class Workbook:
    name: str
    grids: list[Grid] = field(default_factory=list)
    hidden_sheets: list[str] = field(default_factory=list)
    _cells: int = 0
    _characters: int = 0

    def spend(self, cells: int, characters: int = 0) -> None:
        self._cells += cells
        self._characters += characters
        if self._cells > MAX_CELLS:
            raise refusals.too_large(self.name, _("%(limit)s cells") % {"limit": f"{MAX_CELLS:,}"})
        if self._characters > MAX_CHARACTERS:
            raise refusals.too_large(
                self.name, _("%(limit)s characters") % {"limit": f"{MAX_CHARACTERS:,}"}
            )


class GridBuilder:
    """Adds one sheet to a workbook. Rows count from 1 and columns from 0."""

    def __init__(self, workbook: Workbook, name: str) -> None:
        self.grid = Grid(storable(name), [])
        self.hidden_columns: set[int] = set()
        self._workbook = workbook
        self._hidden_rows: list[int] = []
        self._merges: list[tuple[range, range]] = []

    def add_row(self, number: int, cells: list[str], hidden: bool = False) -> None:
        text = "".join(cells)
        self._workbook.spend(max(len(cells), _CELLS_PER_ROW), len(text))
        if UNFIT.search(text):
            cells = [storable(cell) for cell in cells]
        if not _trimmed(cells):
            return
        if hidden:
            self._hidden_rows.append(number)
        else:
            self.grid.rows.append(Row(number, cells))

    def hide_columns(self, columns: range) -> None:
        columns = columns[:MAX_COLUMNS]
        self._workbook.spend(len(columns))
        self.hidden_columns.update(columns)

    def merge(self, rows: range, columns: range) -> None:
        self._merges.append((rows, columns))

    def notice(self, what: str) -> None:
        self.grid.notices.append(
            _('%(name)s, sheet "%(sheet)s": %(what)s.')
            % {"name": self._workbook.name, "sheet": self.grid.name, "what": what}
        )

    def finish(self) -> None:
        for rows, columns in self._merges:
            self._fill_down(rows, columns)
        if self._hidden_rows:
            self.notice(
                _("hidden rows were left out (%(numbers)s)")
                % {"numbers": ranges(self._hidden_rows)}
            )
        if self.hidden_columns and (blanked := self._blank_hidden_columns()):
            self.notice(
                _("hidden columns were left out (%(letters)s)") % {"letters": _letters(blanked)}
            )
        if self._merges or self.hidden_columns:
            self.grid.rows = [row for row in self.grid.rows if _trimmed(row.cells)]
        self._workbook.grids.append(self.grid)

    def _fill_down(self, numbers: range, columns: range) -> None:
        """Each row that a merged cell spans gets its text, so that a row can be read alone."""
        number = attrgetter("number")
        first = bisect_left(self.grid.rows, numbers.start, key=number)
        rows = self.grid.rows[first : bisect_right(self.grid.rows, numbers.stop - 1, key=number)]
        left, text = columns.start, ""
        if rows and rows[0].number == numbers.start and left < len(rows[0].cells):
            text = rows[0].cells[left]
        seen = self.grid.seen.get((numbers.start, left))
        for row in rows:
            if seen is not None:
                self.grid.seen[row.number, left] = seen
            if text:
                row.cells += [""] * (left + 1 - len(row.cells))
            covered = len(row.cells[left : columns.stop])
            self._workbook.spend(covered + 1, len(text))
            if covered:
                row.cells[left : columns.stop] = [text] + [""] * (covered - 1)

    def _blank_hidden_columns(self) -> set[int]:
        blanked = set()
        for row in self.grid.rows:
            for column, cell in enumerate(row.cells):
                if cell and column in self.hidden_columns:
                    row.cells[column] = ""
                    blanked.add(column)
        return blanked


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _letters(columns: Iterable[int]) -> str:
    return ", ".join(column_letter(column) for column in sorted(columns))


def column_letter(column: int) -> str:
    rest, last = divmod(column, 26)
    return (column_letter(rest - 1) if rest else "") + chr(ord("A") + last)
