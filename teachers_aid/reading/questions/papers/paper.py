"""The questions in some lines, and whether they make a paper or only stand in a handbook."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from teachers_aid.pictures.links import PICTURE_LINK
from teachers_aid.reading.questions.papers import answers, marks
from teachers_aid.reading.questions.papers.aiken import read_aiken
from teachers_aid.reading.questions.papers.grammar import DIGITS, FURNITURE
from teachers_aid.reading.questions.papers.items import Item
from teachers_aid.reading.questions.papers.layout import one_to_a_line
from teachers_aid.reading.questions.papers.lines import Line
from teachers_aid.reading.questions.papers.parser import Parser
from teachers_aid.reading.questions.vocabulary import simplify
from teachers_aid.translation import gettext as _
from teachers_aid.translation import ngettext

_EXAM = re.compile(
    r"(?<![a-z])(?:exam(?:en|ination)?|esame|quiz|test|midterm|mcqs?|qcm|klausur|prufung|prova"
    r"|prueba|toets|sprawdzian|question (?:bank|pool|paper)|answer key|тест)(?![a-z])"
    r"|试卷|試験|시험"
)
_HANDBOOK = re.compile(r"handbook|manual|guide|faq|polic|procedure|notes|chapter|lesson|handbuch")
_FEW = 6
_LINES_SHOWN = 3
_LONGEST_EXPLANATION = 2000


class Paper:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines, self._look = lines, ""
        self._other: list[Line] = []
        self._stray_keys: list[str] = []
        self._listed: list[Line] = []
        self.items = read_aiken(lines) or self._parse()

    def _parse(self) -> list[Item]:
        self._lines = one_to_a_line(self._lines)
        parser = Parser(self._lines)
        self._other, self._stray_keys, self._listed = parser.other, parser.stray_keys, parser.listed
        bare = [item for item in parser.items if not (item.options or item.type)]
        for item in parser.items:
            item.options.sort(key=lambda option: option.label.index)
        answers.take_keys_from_prompts(parser.items)
        for item in bare:
            item.options = marks.find_unlabelled(item)
        marks.take_signs(parser.items)
        self._look = marks.take_looks(parser.items)
        # Lines with no labels are options only where a key says so.
        for item in bare:
            if item.options and (item.ticked or answers.names_an_option(item)):
                item.prompt = [line for line in item.prompt if line.text][: -len(item.options)]
            else:
                item.options = []
        items = self._without_instructions(answers.without_echoes(parser.items))
        self._take_explanations(items)
        return items

    def _take_explanations(self, items: list[Item]) -> None:
        """Text after a key explains it where most keys have some, and else leads the next part."""
        answered = [item for item in items if item.options and item.key_lines]
        followed = [item for item in answered if item.after]
        size = sum(_size(item.after) for item in followed)
        is_habit = len(followed) >= max(0.7 * len(answered), 3)
        if not is_habit or size > _LONGEST_EXPLANATION * len(followed):
            return
        loose = set(map(id, self._other))
        for item in followed:
            own = [line for line in dropwhile(_is_about, item.after) if id(line) in loose]
            item.explanation += own
            loose -= set(map(id, own))
        self._other = [line for line in self._other if id(line) in loose]

    def _without_instructions(self, items: list[Item]) -> list[Item]:
        """Those are numbered too, but the count starts again after them. So are closing notes."""
        first = next((n for n, item in enumerate(items) if item.options or item.has_key), 0)
        restart = max((n for n, i in enumerate(items[: first + 1]) if i.number == "1"), default=0)
        is_numbered = 2 * sum(bool(item.start) for item in items) > len(items)
        # In a handbook, a sentence over some bullets is no question that lacks its key.
        has_prose = 2 * _size(self._other) > sum(_size(item.lines()) for item in items)
        kept = []
        for place, item in enumerate(items):
            is_bare = not (item.options or item.has_key or item.type)
            is_aside = (place < restart or item.follows_list) and not item.asks
            is_a_list = has_prose and not (
                item.start or item.asks or item.has_key or item.is_lettered
            )
            if is_a_list or (is_bare and (is_aside or (is_numbered and not item.start))):
                self._other += item.lines()
            else:
                kept.append(item)
        return kept

    @property
    def needs_looks(self) -> bool:
        return sum(item.asks and not item.has_key for item in self.items) * 2 > len(self.items)

    @property
    def has_questions(self) -> bool:
        return any(item.options or item.has_key for item in self.items)

    def telling_lines(self) -> Iterator[Sequence[Line]]:
        """Each list of keys, and each question with options that shows its own key."""
        chosen = [item for item in self.items if item.options]
        many_ask = 3 * sum(item.asks for item in chosen) >= len(chosen)
        keyed = [item for item in chosen if _is_keyed_question(item, False, many_ask)]
        yield from ([line] for line in self._listed if keyed)
        for item in keyed:
            if not item.is_listed and (keyed[1:] or not item.is_marked_by_look):
                yield [item.first, *item.lines(), *item.key_lines]
            elif item.key_lines:
                yield item.key_lines

    def is_mainly_questions(self, name: str) -> bool:
        title = simplify(" ".join([name, *(line.text[:100] for line in self._lines[:2])]))
        is_exam = bool(_EXAM.search(title)) and not _HANDBOOK.search(title)
        many_ask = 3 * sum(item.asks for item in self.items) >= len(self.items)
        keyed = [item for item in self.items if _is_keyed_question(item, is_exam, many_ask)]
        sure = keyed + _keyless_questions(self.items)
        if not sure:
            return False
        ids = set(map(id, sure))
        # Essays and the like count too, unless a long text answers them, as in an FAQ.
        rest = [i for i in self.items if id(i) not in ids]
        prose = [
            i
            for i in rest
            if not (i.type or (i.start and not i.keys and len(i.lines()) == 1 and i.asks))
        ]
        # "Difficulty: easy" and the like are a paper's own.
        other = [line for line in self._other if not _is_about(line)]
        text = _size(other) + sum(_size(i.lines()) + sum(map(len, i.keys)) for i in prose)
        share = 1 - text / max(_size(self._lines), 1)
        if is_exam and len(keyed) > 1:
            return share > 0.15
        if len(sure) == 1:
            return share > 0.85
        return share > (0.7 if len(sure) < _FEW and text > 200 else 0.5)

    def notices(self) -> list[str]:
        notices = []
        if self._look:
            notices.append(
                _("%(look)s was taken to mark the correct answers.") % {"look": self._look}
            )
        if self._stray_keys:
            numbers = ", ".join(self._stray_keys[:20])
            notices.append(
                _("the list of keys names questions that were not found: %(numbers)s.")
                % {"numbers": numbers}
            )
        other = [line for line in self._other if PICTURE_LINK.sub("", line.text).strip()]
        if count := sum(len(PICTURE_LINK.findall(line.text)) for line in self._other):
            notices.append(
                ngettext(
                    "%(count)d picture stands in no question; add any that a question speaks of.",
                    "%(count)d pictures stand in no question; add any that a question speaks of.",
                    count,
                )
                % {"count": count}
            )
        if other:
            texts = dict.fromkeys(PICTURE_LINK.sub("", line.text) for line in other)
            longest = sorted(texts, key=len, reverse=True)[:_LINES_SHOWN]
            shown = ", ".join(f'"{text[:50]}{"…" * (len(text) > 50)}"' for text in longest)
            notices.append(
                ngettext(
                    "%(count)d line is part of no question and not imported, such as %(lines)s.",
                    "%(count)d lines are part of no question and not imported, such as %(lines)s.",
                    len(other),
                )
                % {"count": len(other), "lines": shown}
            )
        return notices


def _is_keyed_question(item: Item, is_exam: bool, many_ask: bool) -> bool:
    if not item.options:
        return bool(item.keys) and (is_exam or answers.is_short(item.keys[0].partition(". ")[0]))
    if item.keys:
        return is_exam or item.asks or answers.names_an_option(item)
    # A checklist has ticks too, a procedure has bold steps, and an FAQ has bold lines.
    first = item.options[0]
    if not item.ticked or (not first.head.text and _size(item.lines()) > 100 * len(item.options)):
        return False
    is_starred = any("*" in option.head.text for option in item.options)
    if is_exam or (item.start and item.start.is_named) or (item.is_lettered and is_starred):
        return True
    is_laid_out = item.is_lettered or bool(item.start) or not item.is_marked_by_look
    # A procedure's steps are sentences.
    is_terse = len(item.ticked) == 1 and not any(o.text.endswith(".") for o in item.options)
    is_choice = item.asks and is_terse and first.label.alphabet == DIGITS
    return is_choice or (is_laid_out and (item.asks or many_ask))


def _is_about(line: Line) -> bool:
    is_field = len(line.text) < 80 and re.match(r"[^:?]{1,20}: .*[^.]$", line.text)
    return bool(is_field or FURNITURE.fullmatch(line.text))


def _keyless_questions(items: Sequence[Item]) -> list[Item]:
    """A paper's questions have the same number of options, as an FAQ's steps do not."""
    lettered = [item for item in items if item.is_lettered]
    counts = Counter(len(item.options) for item in lettered)
    is_regular = max(counts.values(), default=0) >= max(0.7 * len(lettered), 2)
    if not is_regular or 2 * sum(item.asks for item in lettered) < len(lettered):
        return []
    return [item for item in lettered if not item.has_key]


def _size(lines: Sequence[Line]) -> int:
    return sum(len(line.text) for line in lines)
