"""List items as Markdown that, once rendered, shows the labels that Office shows."""

from __future__ import annotations

import re
from typing import NamedTuple

from teachers_aid.reading.ooxml.blocks import BULLET, Paragraph
from teachers_aid.reading.spans import LINE_BREAK
from teachers_aid.text import escaping

_NUMBER = re.compile(r"(0|[1-9][0-9]{0,8})([.)])")
_MAX_DEPTH = 9


class _Item(NamedTuple):
    depth: tuple[int, ...]
    # The column at which the item's text starts, and so the indent of its children.
    column: int
    marker: str


class ListWriter:
    """Markdown only counts 1, 2, 3. Any other label is written as text after a bullet."""

    def __init__(self) -> None:
        self._open: list[_Item] = []

    def close(self) -> None:
        self._open.clear()

    def add(self, item: Paragraph, lines: list[str]) -> str:
        previous = ""
        while self._open and (self._open[-1].depth >= item.depth or len(self._open) >= _MAX_DEPTH):
            previous = self._open.pop().marker
        marker = self._marker(item.label, previous)
        if marker == BULLET != item.label:
            lines = [escaping.guard_start(f"{escaping.escape(item.label)} {lines[0]}"), *lines[1:]]
        indent = self._open[-1].column if self._open else 0
        column = indent + len(marker) + 1
        self._open.append(_Item(item.depth, column, marker))
        return f"{' ' * indent}{marker} " + (LINE_BREAK + " " * column).join(lines)

    def _marker(self, label: str, previous: str) -> str:
        number, last = _NUMBER.fullmatch(label), _NUMBER.fullmatch(previous)
        if number is None:
            return BULLET
        if last is None:
            # Straight under an item's text, only a list that starts at 1 is seen as a list.
            return BULLET if self._open and not previous and number[1] != "1" else label
        # Markdown would count on over a jump. A change of delimiter starts a new list.
        counts_on = int(number[1]) == int(last[1]) + 1
        return number[1] + (last[2] if counts_on else ")" if last[2] == "." else ".")
