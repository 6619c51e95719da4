"""Which heading stands under which."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from teachers_aid.reading.headings.contents import names_contents
from teachers_aid.reading.headings.looks import BOLD, CAPITALS, CENTRED, Paragraph

_DEEPEST = 9


class _Open(NamedTuple):
    heading: Paragraph
    is_stated: bool
    # Whether another heading follows it at once.
    is_bare: bool
    weight: tuple[bool, ...]


def assign_levels(
    paragraphs: Sequence[Paragraph], typed: Collection[Paragraph], body: float
) -> None:
    stated: dict[Hashable, int] = {}
    for each in (each for each in paragraphs if each.level):
        for likeness in _likenesses(each, body):
            stated.setdefault(likeness, each.level)
    path: list[_Open] = []
    for each, after in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        if not (each.level or each in typed):
            continue
        if not each.level:
            each.level = next((stated[k] for k in _likenesses(each, body) if k in stated), 0)
        is_bare = after is not None and after in typed
        new = _Open(each, bool(each.level), is_bare, _weight(each, after if is_bare else None))
        if each.level:
            path = [above for above in path if above.heading.level < each.level]
        else:
            del path[_depth(new, path) :]
            each.level = min(path[-1].heading.level + 1, _DEEPEST) if path else 1
        path.append(new)
    # What heads nothing was only emphasis.
    for each, after in pairwise(paragraphs):
        is_empty = each in typed and 0 < after.level <= each.level
        if is_empty and not (each.number or names_contents(each.text)):
            each.level = 0


def _likenesses(heading: Paragraph, body: float) -> list[Hashable]:
    """What ties a typed heading to the stated ones of its level."""
    found: list[Hashable] = [id(heading.series)] if len(heading.series) > 1 else []
    if heading.size > body:
        found.append((round(heading.size), heading.marks & BOLD))
    return found


def _weight(heading: Paragraph, under: Paragraph | None) -> tuple[bool, ...]:
    """Among headings of one size, the heavier stands above."""
    is_stacked = under is not None and under.look == heading.look and not under.number
    return (
        bool(heading.number and heading.number.is_division and heading.number.family != "step"),
        bool(heading.marks & BOLD),
        bool(heading.marks & CENTRED),
        bool(heading.marks & CAPITALS),
        is_stacked and not heading.number,
    )


def _depth(new: _Open, path: list[_Open]) -> int:
    """How many of the open headings stay open above this one."""
    heading = new.heading
    for depth in reversed(range(len(path))):
        other = path[depth].heading
        if heading.series and other.series is heading.series:
            return depth
        if heading.number and other.number and heading.number.extends(other.number):
            return depth + 1
    for depth in reversed(range(len(path))):
        above = path[depth]
        is_child = _holds(above, new)
        # Of two looks that nothing ranks, the one that came first stays the outer.
        has_peer = any(
            _is_peer(each, new) or (each.heading.look == heading.look and not heading.number)
            for each in path[:depth]
        )
        if is_child or (is_child is None and not has_peer):
            return depth + 1
    return 0


def _is_peer(one: _Open, other: _Open) -> bool:
    kinds = [
        (each.look, each.number and (each.number.family, len(each.number.path)))
        for each in (one.heading, other.heading)
    ]
    return kinds[0] == kinds[1] and one.weight == other.weight and not one.is_stated


def _holds(above: _Open, new: _Open) -> bool | None:
    """None where nothing but their order speaks for it."""
    upper, lower = above.heading, new.heading
    if above.is_stated:
        return lower.size <= upper.size or not upper.size
    if round(upper.size) != round(lower.size):
        return upper.size > lower.size
    is_unfinished = bool(upper.series) and upper.series[-1] is not upper
    if is_unfinished and not new.weight[0] and (upper.marks & BOLD or not lower.marks & BOLD):
        is_rival = lower.marks & ~upper.marks & (CAPITALS | CENTRED)
        if not is_rival:
            return True
    count = -1 if upper.number or lower.number else None
    if above.weight[:count] != new.weight[:count]:
        return above.weight > new.weight
    if _is_peer(above, new):
        return False
    if upper.marks == lower.marks and not (upper.number and lower.number):
        # "Procedure" holds the numbered steps that follow it at once.
        return above.is_bare and (
            bool(upper.number) or not lower.series or lower.series[0] is lower
        )
    return None
