"""Keys that are kept apart from their questions, on a sheet of their own or below them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from teachers_aid.reading.questions.columns import Column
from teachers_aid.reading.questions.entry import Entry
from teachers_aid.reading.questions.tables import Table, cell, table_by_shape
from teachers_aid.reading.questions.vocabulary import meaning_of, simplify
from teachers_aid.reading.sheets.workbook import Grid, Row
from teachers_aid.translation import gettext as _

_NUMBER = re.compile(r"[^\W\d]{0,10}[ #]?(\d{1,5})[.)]?")
_NUMBERED_PROMPT = re.compile(r"(\d{1,5})[.)]\s")
_PAIR = re.compile(r"Q?(\d{1,4})[ .):=-]{0,3}([A-Ja-j](?:, ?[A-Ja-j])*)\b")
_KEYS_ONLY = re.compile(rf"(?:\w+(?: \w+)?: )?(?:{_PAIR.pattern}[ ,;]{{0,3}})+")


@dataclass
class KeyList:
    sheet: str
    column: Column
    keys: dict[int, str]

    @classmethod
    def find(cls, grid: Grid) -> KeyList | None:
        """A table of question numbers, each with its key."""
        keys, start = _keys_at_foot(grid.rows)
        meanings = set(map(meaning_of, simplify(grid.name).split()))
        if keys and start < 3 and meanings & {"answer", "correct", "solution"}:
            return cls(grid.name, Column(1, ""), keys)
        table = table_by_shape(grid.rows)
        header = table.header
        if len(header.keys) != 1 or header.options or not table.rows:
            return None
        column = header.keys[0]
        for index in range(column.index):
            if all(numbers := [_NUMBER.fullmatch(cell(row, index)) for row in table.rows]):
                rows = zip(numbers, table.rows, strict=True)
                keys = {int(number[1]): cell(row, column.index) for number, row in rows if number}
                return cls(grid.name, column, keys) if len(keys) == len(numbers) else None
        return None

    @classmethod
    def take_from_foot(cls, table: Table, sheet: str) -> KeyList | None:
        """Numbers with their letters under the last question. Their rows leave the table."""
        keys, end = _keys_at_foot(table.rows)
        if not keys:
            return None
        options = [column.index for column in table.header.options]
        while end and sum(bool(cell(table.rows[end - 1], index)) for index in options) < 2:
            end -= 1  # The list's own heading.
        del table.rows[end:]
        return cls(sheet, Column(table.width, ""), keys)

    def fill(self, entries: Sequence[Entry]) -> None:
        """By the questions' numbers, or by their order if they have none and the counts agree."""
        stated = [_NUMBER.fullmatch(e.number) or _NUMBERED_PROMPT.match(e.prompt) for e in entries]
        numbers = [int(number[1]) if number else None for number in stated]
        if not any(stated) and len(entries) == len(self.keys):
            numbers = list(range(1, len(entries) + 1))
        is_unique = len(set(numbers) - {None}) == len(numbers) - numbers.count(None)
        for entry, number in zip(entries, numbers, strict=True):
            if number is None or not is_unique:
                entry.fault = _('has no number of its own to find its key by in "%(sheet)s"') % {
                    "sheet": self.sheet
                }
            elif key := self.keys.get(number):
                entry.keys = {self.column: key}


def _keys_at_foot(rows: Sequence[Row]) -> tuple[dict[int, str], int]:
    """The keys in the last rows, as "1, B" or "1-B 2-A", and where those rows start."""
    keys: dict[int, str] = {}
    start = len(rows)
    for row in reversed(rows):
        text = " ".join(filter(None, map(str.strip, row.cells)))
        if not _KEYS_ONLY.fullmatch(text):
            break
        start -= 1
        for number, key in _PAIR.findall(text):
            if keys.setdefault(int(number), key) != key:
                return {}, len(rows)
    return keys if len(keys) > 1 else {}, start
