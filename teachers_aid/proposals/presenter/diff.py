"""Two versions of a text, with the words that differ marked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=\n)")
_WORD = re.compile(r"\w+|\s+|.", re.DOTALL)
# Matching takes up to this many steps. A larger change is shown as one replacement.
_MAX_PAIRS = 250_000
_CONTEXT_CHARS = 160

Piece = tuple[str, str]


def word_diff(old: str, new: str) -> SafeString:
    """Long stretches that are the same are shortened."""
    pieces = list(_joined(_pieces(old, new)))
    shown = []
    for index, (before, after) in enumerate(pieces):
        if before == after:
            shown.append(_shortened(before, index > 0, index < len(pieces) - 1))
            continue
        shown += [
            f"<{tag}>{escape(text)}</{tag}>"
            for tag, text in (("del", before), ("ins", after))
            if text
        ]
    return mark_safe("".join(shown))


def _pieces(old: str, new: str) -> Iterator[Piece]:
    for before, after in _aligned(_SENTENCE_END.split(old), _SENTENCE_END.split(new)):
        lines = before.splitlines(keepends=True), after.splitlines(keepends=True)
        # As many lines as before are each taken for the same line, such as a table's rows.
        pairs = zip(*lines, strict=True) if len(lines[0]) == len(lines[1]) else [(before, after)]
        for left, right in pairs:
            yield from _aligned(_WORD.findall(left), _WORD.findall(right))


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[Piece]:
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    left, right = old[start : len(old) - end], new[start : len(new) - end]
    yield "".join(old[:start]), "".join(old[:start])
    if len(left) * len(right) > _MAX_PAIRS:
        yield "".join(left), "".join(right)
    else:
        for _, a, b, c, d in SequenceMatcher(str.isspace, left, right).get_opcodes():
            yield "".join(left[a:b]), "".join(right[c:d])
    yield "".join(old[len(old) - end :]), "".join(old[len(old) - end :])


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _joined(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Changes with only a space between them read better as one."""
    runs: list[list[Piece]] = []
    for piece in (piece for piece in pieces if any(piece)):
        is_change = piece[0] != piece[1]
        if is_change and len(runs) > 1 and runs[-1] == [(" ", " ")]:
            runs[-2:] = [runs[-2] + runs[-1]]
        if runs and is_change == (runs[-1][0][0] != runs[-1][0][1]):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    for run in runs:
        yield "".join(before for before, _ in run), "".join(after for _, after in run)


def _shortened(text: str, follows_change: bool, leads_to_change: bool) -> str:
    if len(text) <= 3 * _CONTEXT_CHARS or not (follows_change or leads_to_change):
        return escape(text)
    head = text[:_CONTEXT_CHARS].rpartition(" ")[0] if follows_change else ""
    tail = text[-_CONTEXT_CHARS:].partition(" ")[2] if leads_to_change else ""
    return f'{escape(head)}<span class="gap"> … </span>{escape(tail)}'
