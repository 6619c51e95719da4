"""Cuts text that is too long for one lesson."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import ceil

from teachers_aid.outline.parts import Part, Sources, joined
from teachers_aid.outline.text import cuttable_spans

MIN_LESSON_CHARS = 240
MAX_LESSON_CHARS = 6000
# A lesson that exists already may grow to this, so that a small addition does not split it.
MAX_GROWN_CHARS = 7500


def split(parts: Sequence[Part], sources: Sources) -> list[list[Part]]:
    """Runs of about equal size, cut where the text has its clearest breaks."""
    if sources.size(parts) <= MAX_LESSON_CHARS + MIN_LESSON_CHARS:
        return [list(parts)]
    pieces = [piece for part in parts for piece in _pieces(part, sources)]
    offsets = [0, *accumulate(sources.size([piece]) for piece in pieces)]
    runs, start = [], 0
    while start < len(pieces):
        end = _next_cut(pieces, offsets, start, sources)
        runs.append(joined(pieces[start:end]))
        start = end
    return runs


def _pieces(part: Part, sources: Sources) -> list[Part]:
    if part.is_heading or sources.size([part]) <= MAX_LESSON_CHARS:
        return [part]
    offset = part.span[0] if part.span else 0
    spans = cuttable_spans(sources.passage(part))
    pieces = [part._replace(span=(offset + start, offset + end)) for start, end in spans]
    if part.span:
        pieces[-1] = part._replace(span=(offset + spans[-1][0], part.span[1]))
    return pieces


def _next_cut(pieces: Sequence[Part], offsets: Sequence[int], start: int, sources: Sources) -> int:
    header = sources.table_header(pieces[start])
    room = MAX_LESSON_CHARS - min(sources.size([header] if header else []), MAX_LESSON_CHARS // 2)
    base = offsets[start]
    left = offsets[-1] - base
    if left <= room:
        return len(pieces)
    share = left / ceil(left / room)
    first_text = next((i for i in range(start, len(pieces)) if not pieces[i].in_title), start)
    last = max(bisect_right(offsets, base + room) - 1, first_text + 1)
    if last == len(pieces):
        return last
    first = min(bisect_left(offsets, base + share * 0.6), last)
    return max(
        range(first, last + 1),
        key=lambda cut: (
            offsets[-1] - offsets[cut] > share * 0.4,
            _break_quality(pieces[cut - 1], pieces[cut], sources),
            -abs(offsets[cut] - base - share),
        ),
    )


def _break_quality(before: Part, after: Part, sources: Sources) -> int:
    ending, opening = sources.passage(before), sources.passage(after)
    if before.is_heading or ending.kind == "table_header":
        return 0
    if after.is_heading:
        return 5
    if before[:3] == after[:3] or ending.text.endswith(":") or _is_caption(before, sources):
        return 1
    if opening.kind in ("list_item", "table_row", "note"):
        return 1 if opening.text.startswith(" ") else 2
    return 4 if _is_caption(after, sources) else 3


def _is_caption(part: Part, sources: Sources) -> bool:
    """A short line that is no sentence: in a file without styles, what authors use as headings."""
    passage = sources.passage(part)
    text = passage.text.rstrip("*_")
    return passage.kind == "paragraph" and not part.span and len(text) < 80 and text[-1:].isalnum()
