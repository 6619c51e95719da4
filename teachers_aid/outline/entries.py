"""The modules and lessons of an outline."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from teachers_aid.outline.parts import Part, dump_parts, load_parts


@dataclass(frozen=True)
class Design:
    """What a model's design leaves with an outline, beside its titles and objectives."""

    brief: str
    # "Test" and "Final exam", for a course that is not in English.
    test_word: str = ""
    exam_title: str = ""


@dataclass
class OutlineLesson:
    key: str
    title: str
    parts: list[Part] = field(repr=False)
    gets_questions: bool = True
    left_out: bool = False
    # What the teacher decided holds against later versions of the source.
    fixed_title: bool = False
    fixed_place: bool = False
    # A sentence that says why we left it out. There is none where the teacher did.
    reason: str = ""
    # What a learner can do after it.
    objectives: tuple[str, ...] = ()
    # A design found it to be background, so it gets few questions, and none in the exam.
    is_minor: bool = False

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"parts": dump_parts(self.parts), "objectives": list(self.objectives)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> OutlineLesson:
        loaded: dict[str, Any] = {"parts": load_parts(data["parts"])}
        loaded["objectives"] = tuple(data.get("objectives", ()))
        return cls(**data | loaded)


@dataclass
class OutlineModule:
    key: str
    title: str
    all_lessons: list[OutlineLesson] = field(default_factory=list)
    # The heading that it was made from, if any, then those of the modules merged into it.
    headings: list[Part] = field(default_factory=list, repr=False)
    left_out: bool = False
    fixed_title: bool = False
    fixed_place: bool = False

    @property
    def lessons(self) -> tuple[OutlineLesson, ...]:
        return tuple(lesson for lesson in self.all_lessons if not lesson.left_out)

    def to_dict(self) -> dict[str, Any]:
        lessons = [lesson.to_dict() for lesson in self.all_lessons]
        return vars(self) | {"headings": dump_parts(self.headings), "all_lessons": lessons}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> OutlineModule:
        lessons = [OutlineLesson.from_dict(lesson) for lesson in data["all_lessons"]]
        loaded: dict[str, Any] = {"all_lessons": lessons, "headings": load_parts(data["headings"])}
        return cls(**data | loaded)
