"""Order-keeping matches between two sequences, in n log n time."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

_REFINEMENTS = 4


def longest_rising(numbers: Sequence[int]) -> list[int]:
    """The positions of a longest increasing subsequence."""
    tails: list[int] = []
    before: list[int] = []
    for position, number in enumerate(numbers):
        length = bisect_left(tails, number, key=numbers.__getitem__)
        before.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [position]
    chain = tails[-1:]
    while chain and before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return chain[::-1]


def fewest_moved(old: Iterable[str], new: Iterable[str]) -> set[str]:
    """The fewest of the keys in both orders that must move to turn one into the other."""
    ranks = {key: rank for rank, key in enumerate(old)}
    common = [key for key in new if key in ranks]
    return set(common) - {common[at] for at in longest_rising([ranks[key] for key in common])}


def woven(current: Sequence[str], loose: Collection[str], guide: Sequence[str]) -> list[str]:
    """`current`, with each loose key put after the settled key that precedes it in `guide`."""
    settled = [key for key in current if key not in loose]
    anchors = set(settled)
    after: dict[str | None, list[str]] = defaultdict(list)
    anchor = first = None
    for key in guide:
        if key in loose:
            after[anchor].append(key)
        elif key in anchors:
            anchor, first = key, first or key
    result = []
    for key in settled:
        result += [*(after.pop(None, ()) if key == first else ()), key, *after[key]]
    return result + after[None]


def aligned(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Rising pairs of positions that hold equal items, anchored on the items that are unique."""
    return _align(old, new, range(len(old)), range(len(new)), _REFINEMENTS)


def _align(
    old: Sequence[str], new: Sequence[str], left: range, right: range, depth: int
) -> list[tuple[int, int]]:
    head, tail = [], []
    while left and right and old[left[0]] == new[right[0]]:
        head.append((left[0], right[0]))
        left, right = left[1:], right[1:]
    while left and right and old[left[-1]] == new[right[-1]]:
        tail.append((left[-1], right[-1]))
        left, right = left[:-1], right[:-1]
    if depth and left and right:
        mine, theirs = Counter(old[i] for i in left), Counter(new[j] for j in right)
        unique = {old[i]: i for i in left if mine[old[i]] == theirs[old[i]] == 1}
        pairs = [(unique[new[j]], j) for j in right if new[j] in unique]
        for at in longest_rising([i for i, _ in pairs]):
            i, j = pairs[at]
            head += _align(old, new, range(left.start, i), range(right.start, j), depth - 1)
            head.append((i, j))
            left, right = range(i + 1, left.stop), range(j + 1, right.stop)
        if pairs:
            head += _align(old, new, left, right, depth - 1)
    return head + tail[::-1]
