"""The positions that put new and moved rows in their places, and change few others."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def arrange(
    stored: Mapping[Key, int],
    wanted: Sequence[Key],
    placed: Collection[Key],
    leaving: Collection[Key],
    *,
    unique: bool,
) -> dict[Key, int]:
    """The new position of each row that needs one, in an order in which they can be written.

    `stored` has every sibling, with those that people added. Of the `wanted` order, only the
    rows that are `placed` are put anywhere new: a teacher's own order of the others stands.
    """
    order = [key for key in stored if key not in placed and key not in leaving]
    previous = None
    for key in wanted:
        if key in placed:
            order.insert(0 if previous is None else order.index(previous) + 1, key)
        if key in placed or key in stored:
            previous = key
    blocked = {stored[key] for key in leaving if key in stored} if unique else set()
    positions, last = {}, min([*stored.values(), 1]) - 1
    for key in order:
        # Where positions are unique they only ever rise, so no two rows have to swap.
        keeps = key in stored and stored[key] > last and (unique or key not in placed)
        last = stored[key] if keeps else last + 1
        while last in blocked:
            last += 1
        if stored.get(key) != last:
            positions[key] = last
    return dict(reversed(positions.items())) if unique else positions
