"""The labels that Word shows on list items and numbered headings, which it never stores."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from teachers_aid.reading.elements import Element
from teachers_aid.reading.numerals import numeral
from teachers_aid.reading.ooxml.blocks import BULLET
from teachers_aid.reading.ooxml.fonts import as_shown
from teachers_aid.reading.ooxml.names import VAL, W, attribute, integer, is_on
from teachers_aid.reading.ooxml.word_styles import ParagraphFormat, Styles, left_indent

_PLACEHOLDER = re.compile(r"%([1-9])")
_MAX_PATTERN = 100
# Indents are compared in quarters of an inch, so that a slight nudge makes no new level.
_INDENT_STEP = 360
_TICKS = frozenset("☐☑☒✓✔✗✘")


class Level(NamedTuple):
    start: int = 1
    style: str = "decimal"
    pattern: str = ""
    # The count restarts after an item of a level numbered below this. None means any above it.
    restart: int | None = None
    legal: bool = False
    paragraph_style: str | None = None
    indent: int | None = None


_COUNTED, _BULLETED = Level(), Level(style="bullet", pattern=BULLET)


class Definition(NamedTuple):
    # Lists made from one abstract definition share a count.
    counter: str | None
    levels: dict[int, Level]
    # Starts that apply once, when the list is first used at that level.
    restarts: dict[int, int]


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        abstracts = [] if root is None else root.findall(W + "abstractNum")
        lists = [] if root is None else root.findall(W + "num")
        self._abstracts = {item.get(W + "abstractNumId"): item for item in abstracts}
        self._lists = {item.get(W + "numId"): item for item in lists}
        self._definitions: dict[str, Definition] = {}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def next_label(self, paragraph: ParagraphFormat, style: str) -> tuple[str, tuple[int, int]]:
        """Count a paragraph, and give its label and its depth."""
        if paragraph.list_id in (None, "0") or paragraph.list_id not in self._lists:
            return "", (0, round((paragraph.indent or 0) / _INDENT_STEP))
        definition = self._definition(paragraph.list_id or "")
        index = paragraph.list_level
        if index is None:
            index = self._linked_level(definition, style)
        level = definition.levels.get(index, _BULLETED)
        indent = level.indent if paragraph.indent is None else paragraph.indent
        counts = self._count(definition, index)
        return _label(level, definition, counts), (index, round((indent or 0) / _INDENT_STEP))

    def _linked_level(self, definition: Definition, style: str) -> int:
        linked = {level.paragraph_style: index for index, level in definition.levels.items()}
        if len(linked) == 1:
            return 0
        return next((linked[name] for name in self._styles.lineage(style) if name in linked), 0)

    def _count(self, definition: Definition, index: int) -> dict[int, int]:
        counts = self._counts[definition.counter]
        for other, level in definition.levels.items():
            if other < index and other not in counts:
                counts[other] = definition.restarts.pop(other, level.start)
            elif other == index and index in definition.restarts:
                counts[index] = definition.restarts.pop(index)
            elif other == index:
                counts[index] = counts.get(index, level.start - 1) + 1
            elif other > index and (level.restart is None or index < level.restart):
                counts.pop(other, None)
        return counts

    def _definition(self, list_id: str) -> Definition:
        if list_id not in self._definitions:
            counter = self._abstract_id(list_id)
            abstract = self._abstracts.get(counter)
            elements = [] if abstract is None else abstract.findall(W + "lvl")[:9]
            levels = {integer(element.get(W + "ilvl")): _level(element) for element in elements}
            restarts = {}
            for override in self._lists[list_id].findall(W + "lvlOverride")[:9]:
                index = integer(override.get(W + "ilvl"))
                if (element := override.find(W + "lvl")) is not None:
                    levels[index] = _level(element)
                if (start := attribute(override, W + "startOverride")) and index in levels:
                    restarts[index] = integer(start)
                    levels[index] = levels[index]._replace(start=integer(start))
            self._definitions[list_id] = Definition(counter, levels, restarts)
        return self._definitions[list_id]

    def _abstract_id(self, list_id: str) -> str | None:
        """A list's definition, which may only point to a list style that holds the real one."""
        identifier = attribute(self._lists[list_id], W + "abstractNumId")
        if style := attribute(self._abstracts.get(identifier), W + "numStyleLink"):
            linked = self._lists.get(self._styles.paragraph(style).list_id)
            return attribute(linked, W + "abstractNumId") or identifier
        return identifier


def _level(element: Element) -> Level:
    restart = element.find(W + "lvlRestart")
    font = attribute(element, f"{W}rPr/{W}rFonts", W + "ascii") or ""
    style = attribute(element, W + "numFmt") or "decimal"
    pattern = (attribute(element, W + "lvlText") or "")[:_MAX_PATTERN]
    return Level(
        start=integer(attribute(element, W + "start")),
        style=style,
        pattern=as_shown(pattern, font) if style == "bullet" else pattern,
        restart=None if restart is None else integer(restart.get(VAL)),
        legal=is_on(element.find(W + "isLgl")),
        paragraph_style=attribute(element, W + "pStyle"),
        indent=left_indent(element.find(f"{W}pPr/{W}ind")),
    )


def _label(level: Level, definition: Definition, counts: dict[int, int]) -> str:
    if level.style == "bullet":
        # A box or a tick says something. A blank bullet marks an item's further paragraph.
        if level.pattern in _TICKS:
            return level.pattern
        return "" if level.pattern.isspace() else BULLET

    def number(match: re.Match[str]) -> str:
        index = int(match[1]) - 1
        source = definition.levels.get(index, _COUNTED)
        in_digits = level.legal and source.style != "decimalZero"
        return numeral(counts.get(index, source.start), "decimal" if in_digits else source.style)

    return " ".join(_PLACEHOLDER.sub(number, level.pattern).split())
