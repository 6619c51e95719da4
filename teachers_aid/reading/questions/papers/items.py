"""A question as it stands in a paper, before its key is understood."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from teachers_aid.reading.questions.papers.grammar import (
    BULLETS,
    DIGITS,
    Label,
    Start,
    label_of_option,
    narrow,
    role_of,
)
from teachers_aid.reading.questions.papers.lines import Line, joined
from teachers_aid.reading.questions.vocabulary import ASKS


@dataclass
class Option:
    label: Label
    # The label as it was typed, and the text after it.
    head: Line
    lines: list[Line]
    feedback: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return joined(self.lines)


@dataclass
class Item:
    start: Start | None
    first: Line
    prompt: list[Line]
    type: str = ""
    # The heading that it stands under.
    part: str = ""
    options: list[Option] = field(default_factory=list)
    # What the paper says is the key: in the heading, on a line of its own, or in a list.
    keys: list[str] = field(default_factory=list)
    explanation: list[Line] = field(default_factory=list)
    # How many of those lines came before the first that calls itself an explanation.
    explained_from: int | None = None
    pictures: list[Line] = field(default_factory=list)
    # The lines that say what its key is, and those after them that are in no question.
    key_lines: list[Line] = field(default_factory=list)
    after: list[Line] = field(default_factory=list)
    is_answered: bool = False
    is_marked_by_look: bool = False
    # Its "Answer:" has nothing after it, so the key is on the next line.
    awaits_key: bool = False
    # A list of keys has its key, or came before it.
    is_listed: bool = False
    follows_list: bool = False
    fault: str = ""

    @property
    def number(self) -> str:
        return self.start.number if self.start else ""

    @property
    def asks(self) -> bool:
        return any(ASKS.search(line.text) for line in self.prompt)

    @property
    def is_lettered(self) -> bool:
        return bool(self.options) and self.options[0].label.alphabet not in (BULLETS, DIGITS)

    @property
    def has_labels(self) -> bool:
        """In its prompt, as a question in parts has."""
        labels = (label_of_option(narrow(line.text)) for line in self.prompt)
        return any(label and label.alphabet not in (BULLETS, DIGITS) for label in labels)

    @property
    def ticked(self) -> frozenset[int]:
        return frozenset(n for n, option in enumerate(self.options) if option.label.is_ticked)

    @property
    def has_key(self) -> bool:
        return bool(self.keys or self.ticked)

    def explain(self, line: Line) -> list[Line]:
        """Take a line such as "Explanation: …" or "Feedback B: …". Returns where it went."""
        text, notes = narrow(line.text), self.explanation
        if self.explained_from is None:
            self.explained_from = len(notes)
        role = role_of(text)
        start = role[1] if role and role[0] == "explanation" else 0
        if named := re.search(r" ([A-J]) ?: *$", text[:start]):
            place = ord(named[1]) - ord("A")
            notes = self.options[place].feedback if place < len(self.options) else notes
        elif text.startswith(("@", "...")) and self.options and not self.is_answered:
            notes = self.options[-1].feedback
        notes.append(replace(line.part(start), after_gap=False))
        return notes

    def lines(self) -> list[Line]:
        own = (line for option in self.options for line in (*option.lines, *option.feedback))
        return [*self.prompt, *own, *self.explanation]
