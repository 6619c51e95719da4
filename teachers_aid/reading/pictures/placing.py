"""Puts pictures into a document's text, once the whole file has shown which of them are logos."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from teachers_aid.pictures.image import Image
from teachers_aid.reading import isolation
from teachers_aid.reading.document import Location, Passage, Picture, Section
from teachers_aid.reading.pictures.arrangement import arranged
from teachers_aid.reading.pictures.decoration import Decoration
from teachers_aid.reading.pictures.descriptions import is_caption, real_description
from teachers_aid.reading.pictures.source import STAND_IN, PictureSource
from teachers_aid.storable import storable
from teachers_aid.text.markdown import plain
from teachers_aid.translation import gettext_noop

MAX_TOTAL_BYTES = 40 * 2**20
# In points: what is no higher can stand in a line of text, and what is no larger is a symbol.
_LINE, _SYMBOL = 40, 100
_GONE = "\ufddc"
_GAP = re.compile(rf"\[{_GONE}\]\([^()]*\) ?|{_GONE} ?")
_WORD = re.compile(r"[^\W\d_]")


class Found(NamedTuple):
    description: str
    source: PictureSource
    location: Location


class Placer:
    def __init__(self, found: Sequence[Found], page_count: int) -> None:
        self.pictures: list[Picture] = []
        self._found = found
        self._decoration = Decoration(((each.source, each.location) for each in found), page_count)
        self._converted: dict[Hashable, Image | str | None] = {}
        self._images: dict[str, Image] = {}
        self._room = MAX_TOTAL_BYTES

    def section(self, section: Section) -> Section:
        if not any(STAND_IN.search(passage.text) for passage in section.passages):
            return section
        passages = arranged(section.passages, self._is_figure)
        return replace(section, passages=tuple(self._passages(passages)))

    def _is_figure(self, index: int) -> bool:
        size = self._found[index].source.size if index < len(self._found) else None
        return size is not None and size[1] > _LINE

    def _passages(self, passages: Sequence[Passage]) -> Iterator[Passage]:
        for index, passage in enumerate(passages):
            if not STAND_IN.search(passage.text):
                yield passage
                continue
            text = self._text(passage, _caption(passages, index))
            if passage.kind == "table_header" or text.strip("-|> \n"):
                yield replace(passage, text=text)

    def _text(self, passage: Passage, caption: str) -> str:
        first_word = _WORD.search(passage.text)
        in_table = passage.kind in ("table_header", "table_row")

        def markdown(match: re.Match[str]) -> str:
            if int(match[1]) >= len(self._found) or passage.kind == "margin":
                return _GONE
            found = self._found[int(match[1])]
            found.source.caption = found.source.caption or caption
            among_words = in_table or bool(first_word and first_word.start() < match.start())
            picture = self._picture(found, among_words, is_private=passage.mark == "speaker")
            if picture is None:
                return _GONE
            self.pictures.append(picture)
            return picture.markdown

        text = STAND_IN.sub(markdown, passage.text)
        return _GAP.sub("", text).rstrip() if _GONE in text else text

    def _picture(self, found: Found, among_words: bool, is_private: bool) -> Picture | None:
        stated, source, location = found
        if self._decoration.includes(source, stated, among_words):
            return None
        caption = storable(source.caption)
        description = real_description(storable(stated))
        if source.size and max(source.size) <= _SYMBOL:
            # A lesson shows a picture at the size of its pixels, and a symbol must not fill a page.
            source.framing = source.framing._replace(longest=max(round(2 * max(source.size)), 32))
        key = source.identity, source.framing
        if is_private:
            return Picture(
                description, location, caption, reason=gettext_noop("It is in the speaker's notes.")
            )
        if key not in self._converted or source.is_rendered:
            self._converted[key] = self.convert(source)
        image = self._converted[key]
        if isinstance(image, str):
            return Picture(description, location, caption, reason=image)
        # To a screen reader, no description means that there is nothing to see.
        heading = "".join(location.headings[-1:]).removeprefix(f"Slide {location.slide}")
        description = description or caption or real_description(heading)
        return Picture(description, location, caption, image) if image else None

    def convert(self, source: PictureSource) -> Image | str | None:
        """The image, or why there is none."""
        from teachers_aid.reading.pictures.conversion import Unconvertible, convert

        if source.load is None:
            return gettext_noop(
                "It is only linked, is cut to a shape, or is in a format that gives no pixels."
            )
        # The text is worth more than the remaining pictures.
        if self._room <= 0 or isolation.is_short_of_time():
            return gettext_noop(
                "The file has more pictures than can be carried; split it into smaller files."
            )
        try:
            image = convert(source.load(), source.framing)
        except Unconvertible as cause:
            return str(cause)
        if image and image.key not in self._images:
            self._room -= len(image.data)
        return image and self._images.setdefault(image.key, image)


def _caption(passages: Sequence[Passage], index: int) -> str:
    """In the picture's own paragraph, under it, or over it where no other picture claims that."""
    places = [index, index + 1]
    if index and not (index > 1 and STAND_IN.search(passages[index - 2].text)):
        places.append(index - 1)
    for at in places:
        if at < len(passages) and passages[at].kind == "paragraph":
            own = at == index or not STAND_IN.search(passages[at].text)
            if own and is_caption(text := plain(STAND_IN.sub("", passages[at].text))):
                return text
    return ""
