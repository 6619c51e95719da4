"""Keeps a lesson's pictures when a model writes it again, whatever the model does with them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from teachers_aid.markup import html_to_plain, is_html
from teachers_aid.pictures import links
from teachers_aid.pictures.links import Shown
from teachers_aid.reading.pictures.descriptions import is_caption
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import WordIndex

_BLOCK_TAG = re.compile(r"<(/?)(?:p|h[1-6]|[uod]l|pre|table|blockquote|figure)\b[^<>]*>")
_ITEM_LABEL = re.compile(r" *(?:(?:[-*+]|\d+[.)]) +)*")
_NUMBER = re.compile(r"\d+(?:[-.]\d+)*")


class _Block(NamedTuple):
    start: int
    end: int
    words: str
    # What a line needs in order to stay in the same list item.
    indent: str = ""


def with_pictures_of(earlier: str, written: str, source: str = "") -> str:
    """`written` with each picture that `earlier` has, and no other unless `source` has it."""
    wanted, shown = links.shown_in(earlier), links.shown_in(written)
    known = {each.address for each in (*wanted, *links.shown_in(source))}
    kept = {each.address for each in shown}
    lost = {each.address: each for each in reversed(wanted) if each.address not in kept}

    def checked(picture: Shown) -> str:
        if picture.address in known:
            return picture.markup
        # It may only have been copied wrongly.
        twins = [each.address for each in lost.values() if each.description == picture.description]
        for address in get_close_matches(picture.address, lost, 1, 0.8) or twins[-1:]:
            meant = lost.pop(address)
            return spelled_like(picture, picture.description or meant.description, address)
        return ""

    written = links.exchanged(written, checked)
    return put_back(lost.values(), earlier, written)


def put_back(pictures: Iterable[Shown], source: str, text: str) -> str:
    """Each of the source's pictures goes beside the words that are most like those it stood by."""
    if not (ordered := sorted(pictures)):
        return text
    had, blocks = _blocks(source), _blocks(text)
    index, as_html = WordIndex(enumerate(block.words for block in blocks)), is_html(text)
    captions = {_number(b.words): at for at, b in enumerate(blocks) if is_caption(b.words)}
    additions: dict[int, list[str]] = {}
    for picture in ordered:
        place, caption = _place(picture, had, index, captions, len(blocks))
        if as_html:
            addition = f"<p>{links.as_html(picture.description, picture.address)}</p>"
        else:
            addition = links.as_markdown(picture.description, picture.address)
            addition = picture.markup if picture.markup[0] == "!" else addition
        additions.setdefault(place, []).append(addition)
        if caption and is_html(source) == as_html:
            additions[place].append(source[caption.start : caption.end].strip())
    return "".join(_merged(text, blocks, additions, "\n" if as_html else "\n\n"))


def spelled_like(picture: Shown, description: str, address: str) -> str:
    spell = links.as_markdown if picture.markup[0] == "!" else links.as_html
    return spell(description, address)


def _place(
    picture: Shown,
    had: Sequence[_Block],
    index: WordIndex[int],
    captions: dict[str, int],
    count: int,
) -> tuple[int, _Block | None]:
    """How many blocks come before it, and its caption if that was lost with it."""
    before = [block for block in had if block.start <= picture.start and block.words]
    after = next((block for block in had if block.start > picture.start), None)
    caption = after if after and is_caption(after.words) else None
    if caption and _number(caption.words) in captions:
        return captions[_number(caption.words)], None
    if not before:
        return 0, None
    usual = round(count * len(before) / sum(bool(block.words) for block in had))
    if matches := index.matches(before[-1].words):
        return 1 + max(matches, key=lambda at: (matches[at].score, -abs(at + 1 - usual))), caption
    # As in a translation, where the caption would be in the wrong language.
    return usual, None


def _merged(
    text: str, blocks: Sequence[_Block], additions: dict[int, list[str]], gap: str
) -> Iterator[str]:
    yield from (each + gap for each in additions.pop(0, ()))
    at = 0
    for place in sorted(additions):
        block = blocks[place - 1]
        yield text[at : block.end]
        yield from (gap + block.indent + each for each in additions[place])
        at = block.end
        if not text.startswith(gap, at) and text[at:].strip():
            yield "\n"
    yield text[at:]


def _blocks(text: str) -> list[_Block]:
    return list(_html_blocks(text) if is_html(text) else _markdown_blocks(text))


def _markdown_blocks(text: str) -> Iterator[_Block]:
    from markdown_it import MarkdownIt

    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text)), len(text)]
    for token in MarkdownIt().enable("table").parse(text):
        if token.map and token.type in ("paragraph_open", "heading_open", "table_open", "fence"):
            start, end = (starts[line] for line in token.map)
            own = text[start:end].rstrip()
            label = _ITEM_LABEL.match(own)
            indent = " " * label.end() if label and token.level else ""
            yield _Block(start, start + len(own), plain(own), indent)


def _html_blocks(text: str) -> Iterator[_Block]:
    depth = start = 0
    for tag in _BLOCK_TAG.finditer(text):
        start = start if depth else tag.start()
        depth = max(depth - 1, 0) if tag[1] else depth + 1
        if not depth:
            yield _Block(start, tag.end(), plain(html_to_plain(text[start : tag.end()])))


def _number(caption: str) -> str:
    """The same in every language."""
    return "".join(_NUMBER.findall(caption)[:1])
