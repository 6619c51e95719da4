"""Gives a figure a paragraph of its own, above its caption. No word changes its place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from teachers_aid.reading.document import Passage
from teachers_aid.reading.pictures.descriptions import captions_in, is_caption
from teachers_aid.reading.pictures.source import STAND_IN
from teachers_aid.text.escaping import guard_start
from teachers_aid.text.markdown import plain

_GAP = r"(?: |\\\n)*"
_OPENING = re.compile(STAND_IN.pattern + _GAP)
_CLOSING = re.compile(rf"(?<! ){_GAP}{STAND_IN.pattern}\Z")


def arranged(passages: Sequence[Passage], is_figure: Callable[[int], bool]) -> list[Passage]:
    """`is_figure` says of a stand-in's number whether it is too large for a line of text."""
    parts = [part for passage in passages for part in _parted(passage, is_figure)]
    floating = [passage for passage, was_among_words in parts if was_among_words]
    return list(_interleaved(_beside_captions([passage for passage, _ in parts], floating)))


def _parted(passage: Passage, is_figure: Callable[[int], bool]) -> list[tuple[Passage, bool]]:
    """A picture that the text flows around is only anchored in its paragraph."""
    text, before, after = passage.text, list[str](), list[str]()
    if passage.kind != "paragraph" or not STAND_IN.sub("", text).strip("\\\n "):
        return [(passage, False)]
    while (found := _OPENING.match(text)) and is_figure(int(found[1])):
        before.append(found[0].rstrip("\\\n "))
        text = guard_start(text[found.end() :])
    while (found := _CLOSING.search(text)) and is_figure(int(found[1])):
        after.insert(0, found[0].lstrip("\\\n "))
        text = text[: found.start()]
    if is_caption(plain(text)):
        before, after = before + after, []
    figures = [
        [(replace(passage, text=s, kind="picture"), True) for s in side] for side in (before, after)
    ]
    return [*figures[0], (replace(passage, text=text), False), *figures[1]]


def _beside_captions(passages: list[Passage], floating: Sequence[Passage]) -> list[Passage]:
    """Such a picture's caption floats too, in a box that may be anchored paragraphs away."""
    if not floating:
        return passages
    pictures = {at for at, each in enumerate(passages) if STAND_IN.search(each.text)}
    captions = {at for at, each in enumerate(passages) if _is_caption(each)}
    bare = [at for at in sorted(pictures) if captions.isdisjoint((at - 1, at + 1))]
    loose = [at for at in sorted(captions) if pictures.isdisjoint((at - 1, at, at + 1))]
    bare = [at for at in bare if passages[at] in floating]
    if len(bare) != len(loose):
        return passages
    places = {picture: caption - 0.5 for picture, caption in zip(bare, loose, strict=True)}
    return [passages[at] for at in sorted(range(len(passages)), key=lambda at: places.get(at, at))]


def _interleaved(passages: Sequence[Passage]) -> Iterator[Passage]:
    """Figures that stand side by side have their captions on one line."""
    waiting: list[Passage] = []
    for passage in passages:
        if passage.kind == "picture":
            waiting.append(passage)
            continue
        captions = captions_in(passage.text) if waiting and _is_caption(passage) else []
        if not 1 < len(captions) <= len(waiting):
            yield from (*waiting, passage)
        else:
            yield from waiting[: -len(captions)]
            for picture, caption in zip(waiting[-len(captions) :], captions, strict=True):
                yield from (picture, replace(passage, text=caption))
        waiting = []
    yield from waiting


def _is_caption(passage: Passage) -> bool:
    return passage.kind == "paragraph" and is_caption(plain(passage.text))
