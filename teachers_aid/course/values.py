"""A course and its parts as plain values. Their words are plain text, and a body is Markdown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from teachers_aid.course.question import Question
from teachers_aid.pictures.links import key_in, shown_in


@dataclass(frozen=True)
class Picture:
    address: str
    description: str = ""

    @property
    def key(self) -> str:
        """What images_of() takes. Empty for a picture that a person has linked from elsewhere."""
        return key_in(self.address)


@dataclass(frozen=True)
class Part:
    title: str
    summary: str = field(default="", kw_only=True)
    # A stored row's id, the "$ref" of a proposed one, or None where no row stands for it.
    id: Any = field(default=None, compare=False, kw_only=True)
    # The host's further fields, such as a duration. Only the mapping looks inside.
    extras: Mapping[str, Any] = field(default_factory=dict, compare=False, kw_only=True)


@dataclass(frozen=True)
class Test(Part):
    questions: tuple[Question, ...] = ()
    # A percentage.
    pass_mark: float | None = None

    # Not a class of tests, whatever pytest makes of its name.
    __test__ = False


@dataclass(frozen=True)
class Lesson(Part):
    body: str = ""
    tests: tuple[Test, ...] = ()

    @property
    def pictures(self) -> list[Picture]:
        return [Picture(each.address, each.description) for each in shown_in(self.body)]


@dataclass(frozen=True)
class Module(Part):
    lessons: tuple[Lesson, ...] = ()
    tests: tuple[Test, ...] = ()


@dataclass(frozen=True)
class Course(Part):
    """A level that the host lacks is still here, once and without an id."""

    modules: tuple[Module, ...] = ()
    # Those on the whole course, such as a final exam.
    tests: tuple[Test, ...] = ()

    def all_lessons(self) -> Iterator[Lesson]:
        for module in self.modules:
            yield from module.lessons

    def all_tests(self) -> Iterator[Test]:
        """In the order in which a learner meets them."""
        for module in self.modules:
            for lesson in module.lessons:
                yield from lesson.tests
            yield from module.tests
        yield from self.tests

    def all_questions(self) -> Iterator[Question]:
        """Each once, though several tests may share it."""
        seen = set()
        for test in self.all_tests():
            for question in test.questions:
                if question.id is None or question.id not in seen:
                    seen.add(question.id)
                    yield question
