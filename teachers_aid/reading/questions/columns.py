"""What a header row says about its columns."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from teachers_aid.reading.questions.labels import LETTERS, ORDINALS
from teachers_aid.reading.questions.vocabulary import (
    HEADER_WORDS,
    TRUTHS,
    UNSPACED,
    meaning_of,
    simplify,
)

Role = Literal[
    "prompt",
    "item",
    "option",
    "answer",
    "key",
    "solution",
    "wrong",
    "type",
    "explanation",
    "feedback",
    "if_wrong",
    "number",
    "unrelated",
]
KeyStyle = Literal["letter", "number", "number from 0", "text"]

_MAX_HEADING_CHARS = 300
_REMARK = re.compile(r"\((?!\w\)|correct\))[^()]*\)|\[[^\[\]]{2,}\]|\s[-–—]\s(?!\w$).*|:\s.{3,}")
_ORDINALS = ORDINALS | {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_WORD = re.compile(rf"[{UNSPACED}]+|[\u1100-\u11ff]+|[^\W\d_{UNSPACED}]+|\d+|#")


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    heading: str
    role: Role | None = None
    label: int | None = None  # 2 for "Option 2" and for "Option B".
    exact: bool = True  # Every word of the heading is known.
    bare: bool = False  # The heading is only a label.


def read_heading(index: int, heading: str) -> Column:
    if not heading or len(heading) > _MAX_HEADING_CHARS:
        return Column(index, heading)
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|[A-Z]$)", " ", heading)
    column = _read_words(index, heading, spaced)
    return column if column.exact and column.role else _read_words(index, heading, heading)


def _read_words(index: int, heading: str, text: str) -> Column:
    found = _WORD.findall(_REMARK.sub(" ", simplify(text)))
    words = [_ORDINALS.get(part, part) for word in found for part in _parts(word)]
    if words == ["question", "title"]:  # The prompt in Google Forms, and elsewhere only a name.
        return Column(index, heading, "prompt", exact=False)
    ends = [TRUTHS.get(word) for word in (*words[:1], *words[-1:])]
    if words == ["t", "f"] or (len(words) < 4 and ends == [True, False]):
        return Column(index, heading, "answer")
    labels = [label for word in words if (label := _label(word)) is not None]
    meanings = [meaning_of(word) for word in words if _label(word) is None]
    # A heading is known by its start: "Answer 1 max 75 characters", not "Who gave the answer".
    if "unrelated" in meanings:
        return Column(index, heading, "unrelated", exact=False)
    if not any(meanings[:2] or labels):
        return Column(index, heading)
    label = labels[0] if labels else None
    role = _role({meaning for meaning in meanings if meaning}, label) if meanings else "option"
    return Column(index, heading, role, label, exact=None not in meanings, bare=not meanings)


def _parts(word: str) -> list[str]:
    """Exports run two words together: "questiontext", "optionb"."""
    for cut in range(2, len(word)) if word not in HEADER_WORDS and len(word) < 25 else ():
        start, end = word[:cut], word[cut:]
        is_labelled = (
            end in LETTERS[:6] and len(end) == 1 and start in ("option", "choice", "answer")
        )
        if start in HEADER_WORDS and (is_labelled or (len(end) > 3 and end in HEADER_WORDS)):
            return [start, end]
    return [word]


def _label(word: str) -> int | None:
    if word.isdecimal() and len(word) < 3:
        return int(word)
    return LETTERS.index(word) + 1 if len(word) == 1 and word in LETTERS else None


def _role(meanings: set[str], label: int | None) -> Role | None:
    if "explanation" in meanings:
        if label is not None:
            return "feedback"
        return "if_wrong" if "wrong" in meanings else "explanation"
    if "type" in meanings:
        return "type"
    if "wrong" in meanings and "correct" not in meanings:
        return "wrong"
    if "correct" in meanings:
        return "key"
    if "further" in meanings and "option" in meanings:
        return "wrong"
    if meanings & {"option", "answer"} and label is not None:
        return "option"
    if "option" in meanings:
        return None if "number" in meanings else "option"
    if "answer" in meanings:
        return "answer"
    if "solution" in meanings:
        return "solution"
    if "number" in meanings:
        return "number"
    if label is None and "question" in meanings:
        return "prompt"
    return "item" if label is None and "item" in meanings else None


def _may_be_a_tally(key: Column) -> bool:
    """Unlike "Correct answer", "Number correct" or "Key words" does not overrule "Answer"."""
    meanings = {meaning_of(word) for word in _WORD.findall(simplify(key.heading))}
    return not meanings & {"answer", "option"} and (not key.exact or "number" in meanings)


class Header:
    """The columns of one table of questions."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = list(cells)
        self._columns = [read_heading(index, cell) for index, cell in enumerate(cells)]
        self.prompts = self._having("prompt")
        self.wrong = self._having("wrong", loosely=True)
        self.types = self._having("type")
        self.numbers = self._having("number")
        self.explanations = self._having("explanation")
        self.if_wrong = self._having("if_wrong")
        self.key_style: KeyStyle | None = None
        self.options = self._option_columns()
        self.keys = self._having("key")
        self._take_numbered_keys()
        self._place_plain_answers()
        if self.keys and {1, 2} <= {option.label for option in self.options}:
            self.wrong = []  # Beside a full set of options: "Times wrong", "Common wrong answer".
        if len(self.answers) > 2:  # Any list has items, so the word counts only beside options.
            self.prompts = self.prompts or self._having("item")
        self._take_misspelt_options()
        self.feedback = self._pair_feedback()

    def assign(self, roles: Mapping[str, Sequence[int]], key_style: KeyStyle | None = None) -> None:
        """Give the columns these uses. Headings still name an explanation or a type."""
        taken = {index for indexes in roles.values() for index in indexes}

        def columns(role: str, headed: Sequence[Column] = ()) -> list[Column]:
            given = [self.column(index) for index in roles.get(role, ())]
            return given or [column for column in headed if column.index not in taken]

        self.prompts, self.options = columns("prompt"), columns("options")
        self.keys, self.wrong, self.key_style = columns("key"), columns("wrong"), key_style
        if not all(column.role == "option" for column in self.options):
            self.options = [replace(column, label=None) for column in self.options]
        self.types = columns("type", self.types)
        self.explanations = columns("explanation", self.explanations)
        given = zip(self.options, columns("feedback"), strict=False)
        self.feedback = {option.index: column for option, column in given} or {
            index: column
            for index, column in self._pair_feedback().items()
            if column.index not in taken
        }

    def column(self, index: int) -> Column:
        return self._columns[index] if index < len(self._columns) else Column(index, "")

    def is_free(self, index: int) -> bool:
        """Whether the column has no use so far, nor a heading that rules one out."""
        role, exact = self.column(index).role, self.column(index).exact
        is_open = role in (None, "item", "option", "answer") or not (exact or role == "unrelated")
        used = (*self.prompts, *self.answers, *self.types, *self.explanations)
        used += tuple(self.feedback.values())
        return is_open and all(column.index != index for column in used)

    @property
    def is_complete(self) -> bool:
        return bool(self.prompts and (self.keys or self.options))

    @property
    def exact_columns(self) -> int:
        return sum(bool(column.role and column.exact) for column in self._columns)

    @property
    def answers(self) -> list[Column]:
        return sorted([*self.options, *self.keys, *self.wrong], key=lambda column: column.index)

    def is_unheaded(self, index: int) -> bool:
        headed = index < len(self.cells) and self.cells[index]
        return not headed and self.is_free(index)

    def _having(self, role: Role, *, loosely: bool = False) -> list[Column]:
        columns = [column for column in self._columns if column.role == role]
        exact = [column for column in columns if column.exact]
        return exact if exact and not loosely else columns

    def _option_columns(self) -> list[Column]:
        options = self._having("option", loosely=True)
        options = [column for column in options if not column.bare] or options
        # "Option" beside "Option text" is the column of letters.
        texts = [column for column in options if "text" in column.heading.lower()]
        if len(options) == 2 and len(texts) == 1 and texts[0].label is None:
            return texts
        if len(options) == 1 and not options[0].bare:
            # One heading over several columns, as when its cells are merged.
            following = self._columns[options[0].index + 1 :]
            options += takewhile(lambda column: not column.heading, following)
        return options

    def _take_misspelt_options(self) -> None:
        """Beside "Option A" and "Option B", "Opton C" is one more."""
        labels = {option.label for option in self.options}
        for column in self._columns if len(labels - {None}) > 1 else ():
            label = _label(simplify(column.heading).rpartition(" ")[2])
            if column.role is None and label is not None and label not in labels:
                step = label - column.index
                if any(o.label is not None and o.label - o.index == step for o in self.options):
                    self.options.append(replace(column, role="option", label=label))
                    self.options.sort(key=lambda option: option.index)

    def _pair_feedback(self) -> dict[int, Column]:
        """By the index of the answer that it is on: the one just before it, or of its label."""
        answers = {column.index for column in self.answers}
        labelled = self._having("feedback", loosely=True)
        beside = [c for c in (*labelled, *self.explanations) if c.index - 1 in answers]
        if len(beside) > 1 and len(beside) >= len(labelled):
            self.explanations = [column for column in self.explanations if column not in beside]
            return {column.index - 1: column for column in beside}
        options = self.options or self.wrong
        places = {o.label or place: o.index for place, o in enumerate(options, 1)}
        return {places[column.label]: column for column in labelled if column.label in places}

    def _take_numbered_keys(self) -> None:
        """After the options "A" to "D", Moodle's "Answer 1" and "Answer 2" are the keys."""
        lettered = [column for column in self._having("option") if column.bare]
        if len(lettered) > len(self.options) > 0 and len(lettered) > 2:
            has_key = self.keys or any(column.exact for column in self._having("answer"))
            if not has_key:
                self.options, self.keys = lettered, self.options
            elif all(option.label is None for option in self.options):
                self.options = lettered

    def _place_plain_answers(self) -> None:
        """A column called "Answer" is the key, unless another one is."""
        answers = self._having("answer")
        if len(self.options) == 1 and self.options[0].bare:  # "Q" and "A"
            is_a = simplify(self.options[0].heading).strip(".:") == "a"
            answers += [replace(self.options[0], label=None)] if is_a else []
            self.options = []
        if not (self.options or self.wrong) and (self.keys or len(answers) > 1):
            self.options = answers
        elif self.options and all(map(_may_be_a_tally, self.keys)):
            self.keys = [*self.keys, *(c for c in answers if c.exact or not self.keys)]
        else:
            self.keys = self.keys or answers
        solutions = self._having("solution")
        if self.keys:
            self.explanations += solutions
        else:
            self.keys = solutions
