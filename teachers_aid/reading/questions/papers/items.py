"""A question as it stands in a paper, before its key is understood."""

from __future__ import annotations

from dataclasses import dataclass, field

from teachers_aid.reading.questions.papers.grammar import Label, Start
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
    options: list[Option] = field(default_factory=list)
    # What the paper says is the key: in the heading, on a line of its own, or in a list.
    keys: list[str] = field(default_factory=list)
    explanation: list[Line] = field(default_factory=list)
    is_answered: bool = False
    fault: str = ""

    @property
    def number(self) -> str:
        return self.start.number if self.start else ""

    @property
    def asks(self) -> bool:
        return any(ASKS.search(line.text) for line in self.prompt)

    def lines(self) -> list[Line]:
        own = (line for option in self.options for line in (*option.lines, *option.feedback))
        return [*self.prompt, *own, *self.explanation]
