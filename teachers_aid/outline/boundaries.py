"""Finds where the lessons of a split section begin and end in its new version."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from teachers_aid.outline.parts import Part, Sources, joined
from teachers_aid.outline.sequences import aligned
from teachers_aid.outline.splitting import MAX_LESSON_CHARS
from teachers_aid.outline.text import cuttable_spans, passage_fingerprint


class _Sentence(NamedTuple):
    part: Part
    words: str


def share_out(
    held: Sequence[tuple[Part, str]], old: Sources, text: Sequence[Part], new: Sources
) -> dict[str, list[Part]]:
    """Give each sentence of the new `text` to the lesson that `held` it, or held its place."""
    keys = {key for _, key in held}
    if len(keys) == 1:
        return {keys.pop(): list(text)}
    before, holders = [], []
    for part, key in sorted(held, key=lambda item: item[0].position):
        found = list(_sentences(part, old))
        before += found
        holders += [key] * len(found)
    after = [sentence for part in text for sentence in _sentences(part, new)]
    pairs = aligned([s.words for s in before], [s.words for s in after])
    owners = _owners(pairs, before, holders, after)
    matched = {position for _, position in pairs}
    shares: dict[str, list[Part]] = defaultdict(list)
    for _, group in groupby(range(len(after)), key=lambda at: after[at].part.passage):
        positions = list(group)
        whole = after[positions[0]].part._replace(span=None)
        kept = {owners[at] for at in positions if at in matched}
        # Only a passage that is too long, or that joins two lessons' passages, may be cut.
        if len(kept) <= 1 and new.size([whole]) <= MAX_LESSON_CHARS:
            shares[kept.pop() if kept else owners[positions[len(positions) // 2]]].append(whole)
        else:
            for at in positions:
                shares[owners[at]].append(after[at].part)
    return {key: joined(parts) for key, parts in shares.items()}


def _sentences(part: Part, sources: Sources) -> Iterator[_Sentence]:
    offset = part.span[0] if part.span else 0
    whole = sources.passage(part._replace(span=None))
    spans = cuttable_spans(sources.passage(part)) if part.span else cuttable_spans(whole)
    for start, end in spans:
        piece = part._replace(span=(offset + start, offset + end))
        yield _Sentence(piece, passage_fingerprint(sources.passage(piece)))


def _owners(
    pairs: Sequence[tuple[int, int]],
    before: Sequence[_Sentence],
    holders: Sequence[str],
    after: Sequence[_Sentence],
) -> list[str]:
    owners: list[str] = []
    start = 0
    for old_at, new_at in [*pairs, (len(before), len(after))]:
        added = after[len(owners) : new_at]
        if start < old_at:
            # Rewritten text is shared out in the proportions of the text that it replaces.
            ends = list(accumulate(len(s.words) + 1 for s in before[start:old_at]))
            sizes = [len(sentence.words) + 1 for sentence in added]
            scale = ends[-1] / max(sum(sizes), 1)
            for size, end in zip(sizes, accumulate(sizes), strict=True):
                owners.append(holders[start + bisect_right(ends, (end - size / 2) * scale)])
        else:
            owners += [holders[max(start - 1, 0)]] * len(added)
        owners += holders[old_at : old_at + 1]
        start = old_at + 1
    return owners
