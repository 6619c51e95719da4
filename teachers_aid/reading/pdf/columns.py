"""Columns of prose that a file draws across the page, a line of each in turn."""

from __future__ import annotations

from collections import Counter
from itertools import groupby, pairwise

from teachers_aid.reading import typed
from teachers_aid.reading.pdf.lines import NARROWEST_COLUMN, Line
from teachers_aid.reading.pdf.objects import Box

_FEWEST_LINES = 4
_MOST_COLUMNS = 4
# In multiples of the type size.
_WIDEST_GUTTER = 5


def down_the_columns(
    lines: list[Line], pictures: list[Box], columns: int = _MOST_COLUMNS
) -> list[Line]:
    starts = Counter(map(round, _jumps(_pieces(lines))))
    if columns < 2 or starts.total() < _FEWEST_LINES:
        return lines
    gutter = starts.most_common(1)[0][0] - 2
    ordered: list[Line] = []
    for is_wide, group in groupby(lines, key=lambda line: _crosses(line, gutter)):
        run = list(group)
        pieces = _pieces(run)
        sides = [p for p in pieces if p.left < gutter], [p for p in pieces if p.left >= gutter]
        if is_wide or len(_jumps(pieces)) < _FEWEST_LINES or not _are_columns(*sides, pictures):
            ordered += run
        else:
            ordered += [
                line for side in sides for line in down_the_columns(side, pictures, columns - 1)
            ]
    return ordered


def _pieces(lines: list[Line]) -> list[Line]:
    return [piece for line in lines for piece in line.parts or (line,)]


def _crosses(line: Line, gutter: float) -> bool:
    return any(piece.left < gutter < piece.right for piece in line.parts or (line,))


def _jumps(pieces: list[Line]) -> list[float]:
    """Where each piece starts that stands beside the one drawn before it."""
    return [
        piece.left
        for before, piece in pairwise(pieces)
        if piece.left > before.right
        and abs(piece.y - before.y) < 1.2 * piece.size
        and before.right - before.left > NARROWEST_COLUMN * piece.size
    ]


def _are_columns(left: list[Line], right: list[Line], pictures: list[Box]) -> bool:
    """Text that flows round both sides of a picture is read across."""
    if not (left and right and _is_prose(left) and _is_prose(right)):
        return False
    start, end = max(line.right for line in left), min(line.left for line in right)
    low, high = min(line.y for line in left), max(line.y for line in left)
    reach = end - _WIDEST_GUTTER * right[0].size
    return start > reach and not any(
        box[0] < end and box[2] > reach and box[1] < high and box[3] > low for box in pictures
    )


def _is_prose(lines: list[Line]) -> bool:
    """Its sentences run on from line to line, as the rows of a table do not."""
    ends = sum(typed.ends_sentence(line.text) for line in lines)
    run_on = sum(line.text[0].islower() for line in lines)
    is_mixed = any(not line.text.islower() for line in lines)
    return is_mixed and run_on >= len(lines) / 2 >= ends
