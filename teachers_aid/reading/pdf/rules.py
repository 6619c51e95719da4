"""The ruled lines of a page, and the grids that they form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from teachers_aid.reading.pdf import objects
from teachers_aid.reading.pdf.objects import PATH, Box, Drawn

# In points: how thick a rule may be, and how far apart the pieces of one may lie.
SLACK = 3
_SHORTEST = 8
_TALLEST_WHITE_ROW = 150
_MOST_PATHS = 5000
_MOST_RULES = 400


class Rule(NamedTuple):
    # Where it lies, and from where to where it runs along the other axis.
    at: float
    start: float
    end: float

    def reaches(self, place: float) -> bool:
        return self.start - SLACK <= place <= self.end + SLACK


class Rules(NamedTuple):
    across: list[Rule]
    down: list[Rule]
    shaded: tuple[Box, ...] = ()

    def grids(self) -> Iterator[Rules]:
        """The sets of rules that cross one another."""
        found: list[Rules] = []
        for upright in self.down:
            crossed = {r for r in self.across if r.reaches(upright.at) and upright.reaches(r.at)}
            joined = [grid for grid in found if not crossed.isdisjoint(grid.across)]
            found = [grid for grid in found if grid not in joined]
            across = crossed.union(*(grid.across for grid in joined))
            found.append(Rules([*across], [upright, *(r for grid in joined for r in grid.down)]))
        return (grid for grid in found if len(grid.across) > 1)


def rules_of(drawn: list[Drawn], pictures: list[Box]) -> Rules:
    paths = [item for item in drawn if item.kind == PATH]
    paths = [path for path in paths if not any(box.holds(path.box) for box in pictures)]
    if len(paths) > _MOST_PATHS:
        return Rules([], [])
    sides = [side for path in paths for side in _sides(path)]
    shaded = [path.box for path in paths if min(path.box.width, path.box.height) > 2 * SLACK]
    sides += _sides_of_cells(shaded, sides)
    rules = Rules(
        _joined(Rule((b + t) / 2, left, r) for left, b, r, t in sides if t - b <= SLACK < r - left),
        _joined(Rule((left + r) / 2, b, t) for left, b, r, t in sides if r - left <= SLACK < t - b),
        tuple(shaded),
    )
    return rules if max(map(len, rules[:2])) <= _MOST_RULES else Rules([], [])


def distinct(places: Iterable[float]) -> list[float]:
    """In rising order, less those that lie within the slack of another."""
    found: list[float] = []
    for place in sorted(places):
        if not found or place - found[-1] > SLACK:
            found.append(place)
    return found


def _sides(path: Drawn) -> Iterable[Box]:
    if min(path.box.width, path.box.height) <= SLACK:
        return [path.box]
    return objects.straight_sides(path) if objects.painting(path)[1] else ()


def _sides_of_cells(shaded: list[Box], ruled: list[Box]) -> list[Box]:
    """A table may have no rules, only cells of colour. Every other row may be left white."""
    levels = defaultdict(set)
    for box in shaded:
        levels[round(box.top), round(box.bottom)].add((round(box.left), round(box.right)))
    rows = defaultdict(list)
    for level, cells in sorted(levels.items(), reverse=True):
        ordered = sorted(cells)
        if len(cells) > 1 and all(abs(a[1] - b[0]) <= SLACK for a, b in pairwise(ordered)):
            rows[ordered[0][0], *(right for _, right in ordered)].append(level)
    sides = []
    for xs, heights in rows.items():
        has_rule = any(abs(s.left - xs[0]) <= SLACK and s.height <= SLACK for s in ruled)
        above = None
        # One such row alone is a banner.
        for top, bottom in heights if has_rule or len(heights) > 1 else ():
            reach = above if above and above - top < _TALLEST_WHITE_ROW else top
            sides += [Box(xs[0], y, xs[-1], y) for y in (top, bottom)]
            sides += [Box(x, bottom, x, reach) for x in xs]
            above = bottom
    return sides


def _joined(pieces: Iterable[Rule]) -> list[Rule]:
    """Most programs draw each side of each cell by itself."""
    levelled: list[Rule] = []
    for piece in sorted(pieces):
        is_level = levelled and piece.at - levelled[-1].at <= SLACK
        levelled.append(piece._replace(at=levelled[-1].at) if is_level else piece)
    found: list[Rule] = []
    for _, level in groupby(sorted(levelled), key=lambda piece: piece.at):
        first, *others = level
        found.append(first)
        for piece in others:
            if found[-1].reaches(piece.start):
                found[-1] = found[-1]._replace(end=max(found[-1].end, piece.end))
            else:
                found.append(piece)
    return [rule for rule in found if rule.end - rule.start >= _SHORTEST]
