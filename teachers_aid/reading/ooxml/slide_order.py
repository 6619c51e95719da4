"""The order in which a person reads the shapes of a slide: by position, not as drawn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from teachers_aid.reading.ooxml.blocks import Block

# Boxes often overlap a little where their text does not, so this share of each edge is ignored.
_SLACK = 0.08
_MAX_CUTS = 12


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


@dataclass(slots=True)
class Shape:
    box: Box
    blocks: list[Block]


Extent = Callable[[Shape], tuple[float, float]]


def reading_order(shapes: list[Shape], cuts: int = _MAX_CUTS) -> list[Shape]:
    """Cut the slide along its empty strips, into rows or columns, and each piece again."""
    pieces = _pieces(shapes) if len(shapes) > 1 and cuts else []
    if len(pieces) < 2:
        return sorted(shapes, key=lambda shape: (shape.box.top, shape.box.left))
    return [shape for piece in pieces for shape in reading_order(piece, cuts - 1)]


def _pieces(shapes: list[Shape]) -> list[list[Shape]]:
    rows, columns = _split(shapes, _down), _split(shapes, _across)
    if len(columns) > 1:
        return columns if len(rows) == 1 or _reads_in_columns(rows, columns) else rows
    # Something wide blocks a cut into columns. The rows above and below it may still form some.
    pieces = []
    for divided, group in groupby(rows, key=lambda row: len(_split(row, _across)) > 1):
        run = list(group)
        pieces += [[shape for row in run for shape in row]] if divided else run
    return pieces if len(pieces) > 1 else rows


def _reads_in_columns(rows: list[list[Shape]], columns: list[list[Shape]]) -> bool:
    if len(rows[0]) < len(columns):
        return False  # Columns start side by side.
    if len(columns) == 2 and len(rows) > 2 and all(len(row) == 2 for row in rows):
        # Terms with their meanings, unless the lower rows are the lists under two headings.
        return any(len(row[0].blocks) > 1 and len(row[1].blocks) > 1 for row in rows)
    return _narrowest_gap(rows, _down) <= _narrowest_gap(columns, _across)


def _narrowest_gap(pieces: list[list[Shape]], extent: Extent) -> float:
    return min(
        min(extent(shape)[0] for shape in second) - max(extent(shape)[1] for shape in first)
        for first, second in pairwise(pieces)
    )


def _split(shapes: list[Shape], extent: Extent) -> list[list[Shape]]:
    pieces: list[list[Shape]] = []
    reach = float("-inf")
    for shape in sorted(shapes, key=extent):
        start, end = extent(shape)
        if start > reach or not pieces:
            pieces.append([])
        pieces[-1].append(shape)
        reach = max(reach, end)
    return pieces


def _down(shape: Shape) -> tuple[float, float]:
    return _extent(shape.box.top, shape.box.height)


def _across(shape: Shape) -> tuple[float, float]:
    return _extent(shape.box.left, shape.box.width)


def _extent(start: int, length: int) -> tuple[float, float]:
    return start + length * _SLACK, start + length * (1 - _SLACK)
