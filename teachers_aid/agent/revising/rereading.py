"""Tells a new edition from a better reading of the same words.

A stored source may come from older readers. What only today's read otherwise keeps its stored
form, so that the lessons, bases and outline which were made from it still fit.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import PurePath
from typing import NamedTuple

from teachers_aid.agent.revising.links import addresses
from teachers_aid.outline.text import unlabelled
from teachers_aid.pictures.links import PICTURE_LINK
from teachers_aid.reading import Document, Passage, visibility
from teachers_aid.reading.characters import shifted
from teachers_aid.reading.document import Section
from teachers_aid.reading.headings.numbers import number_of
from teachers_aid.reading.wording import some_of
from teachers_aid.text.markdown import plain
from teachers_aid.text.words import UNSPACED, excerpt
from teachers_aid.translation import gettext as _

_PICTURE = re.compile(rf"{PICTURE_LINK.pattern}|\\?\[Picture(?:: (?:[^\[\]]|\[[^\]]*\])*)?\\?\]")
# The marks of a figure and of a comparison count. Other marks are a reader's to get wrong.
_MISREAD = r"\u2e80-\u2fdf\ue000-\uf8ff\ufffd"
_TOKEN = re.compile(
    rf"(?:(?<!\S)-)?\d+(?:[.,]\d+)*|[{UNSPACED}]|[^\W\d_{UNSPACED}]+|[<>≤≥%{_MISREAD}]"
)
_LABEL = re.compile(r"(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5})(?:\.\w{1,3}){0,3}")
_LIGATURE = re.compile(r"ff[il]?|f[il]|t[it]")
# Where a reader has to guess the order of the text, and which of it is only a page's furniture.
_LAID_OUT = (".pdf", ".pptx", ".ppt", ".odp")
_SENTENCE_WORDS = 5
_SENTENCE_LETTERS = 40
_MAX_EXACT_WORDS = 5_000


@dataclass(frozen=True)
class Reread:
    document: Document
    notice: str = ""


@dataclass(frozen=True, eq=False)
class _Unit:
    """A heading or a passage."""

    section: Section
    passage: Passage | None
    words: tuple[str, ...]


class _Difference(NamedTuple):
    old: list[str]
    new: list[str]
    # It stands within a passage, between words that do not differ.
    is_inside: bool

    @property
    def is_a_label(self) -> bool:
        """Such as "3.1" or "IV", which is among a heading's words and not among a list item's."""
        is_one_sided = not (self.is_inside or (self.old and self.new))
        return is_one_sided and bool(_LABEL.fullmatch(".".join(self.old or self.new)))

    @property
    def is_of_figures(self) -> bool:
        has_figures = all(any(word[-1].isdigit() for word in side) for side in (self.old, self.new))
        return has_figures and len(self.old) == len(self.new)


@dataclass
class _Stretch:
    """As few old and new units as start and end at the same words."""

    old: Sequence[_Unit]
    new: Sequence[_Unit]
    differences: list[_Difference] = field(default_factory=list)

    @property
    def passages(self) -> list[Passage]:
        return [unit.passage for unit in (*self.old, *self.new) if unit.passage and unit.words]

    @property
    def is_a_new_table(self) -> bool:
        """What was read as lines is now read as cells, or the other way round."""
        old, new = _kinds(self.old), _kinds(self.new)
        return bool(old and new and old != new and {"table_row", "table_header"} & (old | new))


def reread(stored: Document, new: Document) -> Reread:
    """The document to revise against."""
    as_stored = replace(stored, name=new.name, notices=new.notices)
    if stored.file_digest and stored.file_digest == new.file_digest:
        return Reread(as_stored)
    suffix = PurePath(new.name).suffix.lower()
    if stored.reader == new.reader or suffix != PurePath(stored.name).suffix.lower():
        return Reread(new)
    stretches = list(_stretches(_units(stored), _units(new)))
    # Older readers took the speaker notes of a Markdown file for its text.
    has_lost_notes = new.notes_left_out > 0 and suffix not in _LAID_OUT
    hides_text = has_lost_notes or visibility.NOTICE in new.notices
    judge = _Judge(stretches, suffix in _LAID_OUT, hides_text)
    differing = [each for each in stretches if judge.differs(each)]
    if not any(map(judge.is_an_edit, differing)):
        return Reread(
            as_stored, _notice(new.name, [d for s in differing for d in judge.unexplained(s)])
        )
    sections = tuple(_merged(stretches, {id(each) for each in differing}))
    if sections == new.sections:
        return Reread(new)
    has_title = new.title and stored.title and stored.title not in new.text
    title = new.title if has_title and new.title not in stored.text else stored.title
    return Reread(
        replace(new, sections=sections, title=title, kind=stored.kind, reader=stored.reader)
    )


class _Judge:
    def __init__(self, stretches: Sequence[_Stretch], is_laid_out: bool, hides_text: bool) -> None:
        self._is_laid_out = is_laid_out
        self._hides_text = hides_text
        differences = [each for stretch in stretches for each in stretch.differences]
        self._lost = {_loose(word) for each in differences for word in each.old}
        self._gained = {_loose(word) for each in differences for word in each.new}
        gone = {_run_together(each.old) for each in differences}
        come = {_run_together(each.new) for each in differences}
        self._moved_whole = {text for text in gone & come if len(text) > _SENTENCE_LETTERS}
        units = (unit for stretch in stretches for unit in stretch.old)
        self._letters = _letters(word for unit in units for word in unit.words)
        headings = (unit for stretch in stretches for unit in stretch.new if unit.passage is None)
        self._headings = {_letters(map(_loose, unit.words)) for unit in headings}

    def differs(self, stretch: _Stretch) -> bool:
        """In more than what readers are known to differ in."""
        return self._has_other_links(stretch) or bool(self.unexplained(stretch))

    def is_an_edit(self, stretch: _Stretch) -> bool:
        """In a way that no reader would bring about."""
        if any(passage.mark for passage in stretch.passages):
            return False
        doubts = (self._may_be_a_readers(stretch, each) for each in self.unexplained(stretch))
        return self._has_other_links(stretch) or not all(doubts)

    def unexplained(self, stretch: _Stretch) -> list[_Difference]:
        if stretch.passages and all(map(_is_beside_the_text, stretch.passages)):
            return []
        may_move = self._is_laid_out or stretch.is_a_new_table
        return [
            each
            for each in stretch.differences
            if not self._is_respelled("".join(each.old), "".join(each.new))
            and not (each.is_a_label and _kinds(stretch.old) != _kinds(stretch.new))
            and not (may_move and self._has_moved(each, stretch))
            and not (self._is_laid_out and self._is_furniture(each))
        ]

    def _may_be_a_readers(self, stretch: _Stretch, difference: _Difference) -> bool:
        old, new, is_inside = difference
        if not new and self._hides_text and (len(old) > 1 or not is_inside):
            return True
        if not self._is_laid_out:
            return False
        if stretch.is_a_new_table or any(_PICTURE.search(each.text) for each in stretch.passages):
            # Cells are read in another order, and a formula or a diagram has become a picture.
            return not difference.is_of_figures
        return not (old and new) and not is_inside and len(old or new) < _SENTENCE_WORDS

    def _is_respelled(self, old: str, new: str) -> bool:
        if old == new or re.search(f"[{_MISREAD}]", old):
            return True
        # A ligature was lost, or came out as some other sign.
        pattern = r"\D{0,3}".join(map(re.escape, _LIGATURE.split(new)))
        return self._is_laid_out and len(new) < 100 and bool(re.fullmatch(pattern, old))

    def _has_moved(self, difference: _Difference, stretch: _Stretch) -> bool:
        old, new, is_inside = difference
        if not (old and new) and _run_together(old or new) in self._moved_whole:
            return True
        if not old and len(new) == 1 and new[0].isdigit() and new[0] in self._lost:
            # A footnote's mark, which stood on a line of its own.
            mark = shifted(new[0], raised=True)
            if any(mark in passage.text for passage in stretch.passages):
                return True
        # Two figures that change places, or a "not" that does, are no less of an edit.
        is_slight = difference.is_of_figures or (is_inside and max(len(old), len(new)) == 1)
        if is_slight and not stretch.is_a_new_table:
            return False
        return self._gained >= set(map(_loose, old)) and self._lost >= set(map(_loose, new))

    def _is_furniture(self, difference: _Difference) -> bool:
        """A running header or footer stands on page after page, but for its number."""
        old, new, is_inside = difference
        letters = _letters(old or new)
        if not new and not is_inside and _letters(map(_loose, old)) in self._headings - {""}:
            # It stood there twice: as a bookmark, and as a line.
            return True
        return (
            not (is_inside or (old and new))
            and len(letters) > 4
            and self._letters.count(letters) > 2
        )

    def _has_other_links(self, stretch: _Stretch) -> bool:
        # What is read as a heading loses its links.
        if self._is_laid_out or _kinds(stretch.old) != _kinds(stretch.new):
            return False
        old, new = (
            [_PICTURE.sub("", unit.passage.text) for unit in side if unit.passage]
            for side in (stretch.old, stretch.new)
        )
        return set(addresses(" ".join(old))) != set(addresses(" ".join(new)))


def _is_beside_the_text(passage: Passage) -> bool:
    is_address = passage.kind == "note" and re.search(r"https?://\S+$", passage.text)
    return passage.kind == "margin" or bool(is_address)


def _loose(word: str) -> str:
    """The same for a word whose ligatures were misread."""
    return re.sub(r"[filt]|[^ -~]", "", word) if re.search("[a-z]", word) else word


def _run_together(words: Iterable[str]) -> str:
    """The same wherever a line's end broke a word."""
    return _loose("".join(words))


def _letters(words: Iterable[str]) -> str:
    return "".join(word for word in words if not word[-1:].isdigit())


def _kinds(units: Sequence[_Unit]) -> set[str]:
    return {unit.passage.kind if unit.passage else "heading" for unit in units if unit.words}


def _units(document: Document) -> list[_Unit]:
    units = []
    for section in document.sections:
        units.append(_Unit(section, None, _words(section.heading)))
        units += (_Unit(section, each, _words(unlabelled(each))) for each in section.passages)
    return units


def _words(markdown: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", plain(_PICTURE.sub(" ", markdown).replace("<br>", " ")))
    # The same number is a list's label to one reader, and part of a heading to another.
    if (number := number_of(text)) and not number.is_division:
        is_label = number.is_sure or (number.path[1:] and text[number.end :][:1].isupper())
        text = text[number.end :] if is_label else text
    return tuple(_TOKEN.findall(text))


def _stretches(old: list[_Unit], new: list[_Unit]) -> Iterator[_Stretch]:
    was, now = (["".join(unit.words) for unit in side] for side in (old, new))
    for tag, a, b, c, d in SequenceMatcher(None, was, now).get_opcodes():
        if tag == "equal":
            yield from (_Stretch([one], [two]) for one, two in zip(old[a:b], new[c:d], strict=True))
        else:
            yield from _by_words(old[a:b], new[c:d])


def _by_words(old: list[_Unit], new: list[_Unit]) -> Iterator[_Stretch]:
    was, now = ([word for unit in side for word in unit.words] for side in (old, new))
    # For each place among the words where a unit ends, how many units have ended by then.
    old_ends, new_ends = (
        {end: n for n, end in enumerate(accumulate((len(u.words) for u in side), initial=0))}
        for side in (old, new)
    )
    matcher = SequenceMatcher(None, was, now, autojunk=len(now) > _MAX_EXACT_WORDS)
    differences: list[_Difference] = []
    done = (0, 0)
    for tag, a, b, c, d in matcher.get_opcodes():
        for i, j in _stops(tag, a, b, c, d, old_ends, new_ends):
            if tag != "equal":
                is_inside = not (a in old_ends or i in old_ends or c in new_ends or j in new_ends)
                differences.append(_Difference(was[a:i], now[c:j], is_inside))
            a, c = i, j
            if i in old_ends and j in new_ends:
                ends = old_ends[i], new_ends[j]
                yield _Stretch(old[done[0] : ends[0]], new[done[1] : ends[1]], differences)
                done, differences = ends, []
    if done != (len(old), len(new)):
        yield _Stretch(old[done[0] :], new[done[1] :])


def _stops(
    tag: str, a: int, b: int, c: int, d: int, old_ends: dict[int, int], new_ends: dict[int, int]
) -> list[tuple[int, int]]:
    """Within a run of words, the places where a stretch may end, and then the run's own end."""
    if tag == "equal":
        inner = [(i, c + i - a) for i in range(a + 1, b) if i in old_ends]
    elif tag == "delete":
        inner = [(i, c) for i in range(a + 1, b) if i in old_ends]
    else:
        inner = [(a, j) for j in range(c + 1, d) if j in new_ends and tag == "insert"]
    return [*inner, (b, d)]


def _merged(stretches: Sequence[_Stretch], differing: set[int]) -> Iterator[Section]:
    opened: Section | None = None
    passages: list[Passage] = []
    for stretch in stretches:
        levels = [unit.section.level for unit in stretch.old if unit.passage is None]
        for unit in stretch.new if id(stretch) in differing else stretch.old:
            if unit.passage is None or opened is None:
                yield from [replace(opened, passages=tuple(passages))] if opened else []
                opened, passages = unit.section, []
                if id(stretch) in differing and levels:
                    opened = replace(opened, level=levels.pop(0))
            if unit.passage:
                at = next((e.passage.location for e in stretch.new if e.passage), None)
                at = (
                    at
                    if at and len(stretch.old) == len(stretch.new) == 1
                    else unit.passage.location
                )
                at = replace(at, headings=opened.location.headings)
                passages.append(replace(unit.passage, location=at))
    if opened:
        yield replace(opened, passages=tuple(passages))


def _notice(name: str, doubtful: Sequence[_Difference]) -> str:
    """For a file that shows no edit, and still does not read quite as it did."""
    longest = sorted((" ".join(each.old or each.new) for each in doubtful), key=len, reverse=True)
    if not longest:
        return ""
    words = some_of([excerpt(each) for each in longest], 3)
    return _(
        "%(name)s is taken to be unchanged, though some words read differently "
        "now, as hidden text and tables do: %(words)s. If those were edited, "
        "or should not be in a lesson, correct the lesson by hand."
    ) % {"name": name, "words": words}
