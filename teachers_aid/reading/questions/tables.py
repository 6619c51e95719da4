"""Finding the tables of questions in a sheet, under titles and instructions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from statistics import median

from teachers_aid.reading.grids import Row
from teachers_aid.reading.questions.columns import Column, Header, read_heading
from teachers_aid.reading.questions.labels import find_series
from teachers_aid.reading.questions.vocabulary import ASKS, simplify

_MAX_ROWS_ABOVE_HEADER = 50
_ROWS_JUDGED = 200
_MAX_LINES_ABOVE = 5
_MAX_COLUMNS = 40
_NUMBERING = re.compile(r"(?:\w{0,10}[ #-]{0,2}\d{1,5}[.)]?)?")
_INSTRUCTION = re.compile(
    r"\b(?:required|optional|mandatory|max(?:imum)?|characters|default|leave (?:it )?blank|e\.g"
    r"|here|enter|type|write|choose|text (?:of|for)|the (?:correct|right|question|answer|letter))\b"
)


def cell(row: Row, index: int) -> str:
    return row.cells[index].strip() if index < len(row.cells) else ""


@dataclass
class Table:
    header: Header
    row: int  # That of the header, or 0 if there is none.
    rows: list[Row] = field(default_factory=list)
    key_sheet: str = ""  # The sheet that lists the keys, if they are kept apart.

    @cached_property
    def width(self) -> int:
        return max([len(self.header.cells), *(len(row.cells) for row in self.rows)])

    @property
    def unknown(self) -> list[Column]:
        """The columns that hold something, and whose headings say nothing to us."""
        used = {i for row in self.rows[:_ROWS_JUDGED] for i, text in enumerate(row.cells) if text}
        return [column for i in sorted(used) if (column := self.header.column(i)).role is None]

    def starts_with_a_question(self, prompt: int, keys: Sequence[int]) -> bool:
        """Whether what was taken for the header is the first question of a table without one."""
        top = Row(self.row, self.header.cells)
        if self.header.column(prompt).role == "prompt" and self.header.column(prompt).exact:
            return False
        text = cell(top, prompt)
        if ASKS.search(text) or (text.endswith((".", "。")) and len(text) > 10):
            return True
        below = {cell(row, key) for row in self.rows[:_ROWS_JUDGED] for key in keys}
        return any(
            text in below or top.cells.count(text) > 1 or re.fullmatch("[A-Fa-f1-6]", text)
            for key in (keys if len(keys) == 1 else ())
            if (text := cell(top, key))
        )

    def without_header(self) -> Table:
        top = [Row(self.row, self.header.cells)] if self.row else []
        return Table(Header([]), 0, [*top, *self.rows])

    def prompt_column(self) -> Column:
        """The first that holds sentences: "Question" beside "Question text" holds numbers."""
        for column in self.header.prompts:
            if not all(_NUMBERING.fullmatch(cell(row, column.index)) for row in self.rows):
                return column
        return self.header.prompts[0]


def find_tables(rows: Sequence[Row]) -> Iterator[Table]:
    filled = [row for row in rows if any(text.strip() for text in row.cells)]
    table = None
    for position, row in enumerate(filled):
        cells = [text.strip() for text in row.cells]
        if table is None:
            if position > _MAX_ROWS_ABOVE_HEADER:
                return
            table = Table(header, row.number) if (header := _header_in(cells)) else None
        elif not table.rows and (header := _better_header(table.header, cells)):
            table.header, table.row = header, row.number
        elif not table.rows and _is_instructions(table.header, row):
            continue
        elif table.rows and (header := _next_header(table.header, row)):
            yield table
            table = Table(header, row.number)
        else:
            table.rows.append(row)
    if table:
        yield table


def table_by_shape(rows: Sequence[Row]) -> Table:
    """The table under a header that we know, or else under the first row as wide as most."""
    top = rows[:_ROWS_JUDGED]
    if known := next(find_tables(top), None):
        return table_at(rows, known.row, known.header)
    widths = [len(set(map(str.strip, row.cells)) - {""}) for row in top]
    least = max(2, 0.7 * median(widths))
    first = next((place for place, width in enumerate(widths) if width >= least), 0)
    # A line such as "Name, Ada, Class, 7B" may stand over a wider header.
    for place in range(first, min(first + _MAX_LINES_ABOVE, len(top))):
        is_wider = place == first or widths[place] > widths[first]
        headings = {i: text for i, text in enumerate(top[place].cells[:_MAX_COLUMNS]) if text}
        if is_wider and not any(map(ASKS.search, headings.values())) and any(find_series(headings)):
            return table_at(rows, top[place].number)
    return table_at(rows, top[first].number)


def table_at(rows: Sequence[Row], number: int, header: Header | None = None) -> Table:
    top = next((row.cells for row in rows if row.number == number), [])
    below = [row for row in rows if row.number > number and row.cells != top]
    header = header or Header([text.strip() for text in top])
    if below and header.prompts and _is_instructions(header, below[0]):
        del below[0]
    return Table(header, number, below)


def _header_in(cells: list[str]) -> Header | None:
    # A merged title repeats one text across the row.
    if len(set(cells) - {""}) < 2:
        return None
    header = Header(cells)
    return header if header.is_complete and header.exact_columns else None


def _better_header(header: Header, cells: list[str]) -> Header | None:
    """The row itself if the one above was only a title, or both if the header has two rows."""
    below = Header(cells)
    if _is_plainly_a_header(below) and below.exact_columns > header.exact_columns:
        return below
    pairs = list(zip_longest(header.cells, cells, fillvalue=""))
    above_prompt, below_prompt = pairs[header.prompts[0].index]
    labels = [column.label for column in below.options if column.exact]
    unlabelled = all(column.label is None for column in header.options)
    if unlabelled and below_prompt in ("", above_prompt) and labels[:2] == [1, 2]:
        return Header([under or over for over, under in pairs])
    return None


def _next_header(header: Header, row: Row) -> Header | None:
    """A header further down: the same one repeated, or that of another table."""
    text = cell(row, header.prompts[0].index)
    column = read_heading(0, text)
    if text and not (column.role and column.exact):
        return None
    found = Header([text.strip() for text in row.cells])
    return found if found.cells == header.cells or _is_plainly_a_header(found) else None


def _is_plainly_a_header(header: Header) -> bool:
    """Under another header, a row such as "Q?, a, b, c, A" is a question."""
    if not header.is_complete or all(column.bare for column in header.answers):
        return False
    return header.prompts[0].exact and "?" not in header.prompts[0].heading


def _is_instructions(header: Header, row: Row) -> bool:
    """Whether the row tells the teacher how to fill in each column, as templates do."""
    prompt = simplify(cell(row, header.prompts[0].index))
    if "?" in prompt or not re.search(r"\bquestions?\b|^\(?required\b", prompt):
        return False
    texts = [prompt, *(simplify(cell(row, column.index)) for column in header.answers)]
    instructive = [bool(_INSTRUCTION.search(text)) for text in texts if text]
    return instructive[0] and sum(instructive) > len(instructive) / 2
