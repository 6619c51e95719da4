"""The modules and lessons of an outline."""

from __future__ import annotations

from dataclasses import dataclass, field

from teachers_aid.outline.parts import Part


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
