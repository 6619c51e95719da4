"""Text of a .ppt file that office-oxide misses, as it does in about one deck of twenty.

anydoc finds it, but does not say where a slide ends. The text that both find shows the place.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from html import escape

import anydoc

from teachers_aid.reading.converted.anydoc_html import letters, plain


def missed_html(
    blocks: Iterable[anydoc.Block], slides: list[list[str]], hidden: Collection[int]
) -> list[str]:
    """For each slide, given as its paragraphs, what is to be added to it."""
    places: dict[str, list[int]] = defaultdict(list)
    for index, slide in enumerate(slides):
        for key in set(map(letters, slide)) - {""}:
            places[key].append(index)
    known = "".join(letters(text) for slide in slides for text in slide)
    added = [""] * len(slides)
    waiting: list[str] = []
    current = 0

    def settle(following: int) -> None:
        # Of the slides that it could be on, the emptiest is likeliest. None may be hidden.
        possible = range(current, following + 1)
        if not any(index + 1 in hidden for index in possible):
            emptiest = min(possible, key=lambda index: (bool(added[index]), len(slides[index])))
            added[emptiest] += "".join(waiting)
        waiting.clear()

    for text, tag in _paragraphs(blocks, "p") if slides else ():
        key = letters(text)
        found = places.get(key, [])
        following = found[0] if len(found) == 1 else current + 1
        if (
            following >= current
            and following in found
            and (len(found) == 1 or current not in found)
        ):
            settle(following)
            current = following
        elif not found and key not in known:
            waiting.append(f"<{tag}>{escape(text)}</{tag}>")
    if waiting:
        settle(len(slides) - 1)
    return added


def _paragraphs(blocks: Iterable[anydoc.Block], tag: str) -> Iterator[tuple[str, str]]:
    for block in blocks:
        if block.list:
            for item in block.list.items:
                yield from _paragraphs(item.blocks, "li")
        elif block.kind != "block_quote":  # Notes, with the headers of their printed pages.
            yield plain(block.content), tag
