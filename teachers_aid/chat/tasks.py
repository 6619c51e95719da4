"""A stage's task and its answer as plain values, for a driver that does not work from prompts."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from teachers_aid.chat.driver import Usage


@dataclass(frozen=True)
class Task:
    """Every text in a task was written by someone else, and is not framed."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    usage: Usage = field(default_factory=Usage)


@runtime_checkable
class TaskDriver(Protocol):
    """What a ChatDriver may add. It may also have `declines`, a tuple of kinds of task."""

    def perform(self, task: Task) -> Answer | None:
        """The whole task in one call. With None, it comes to send() as a prompt instead."""


def declines(driver: object, kind: type[Task]) -> bool:
    """Such a task is neither performed nor sent, and is in no estimate."""
    return issubclass(kind, tuple(getattr(driver, "declines", ())))


@dataclass(frozen=True)
class WriteSection(Task):
    """Answered by Written."""

    title: str
    # Markdown.
    text: str
    lesson: bool = False
    # At most so many, of these types, and none like those that are already asked.
    questions: int = 0
    types: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()
    brief: str = ""
    # The version to replace, and what is to be different.
    earlier: str = ""
    note: str = ""
    objectives: tuple[str, ...] = ()
    # The titles of the lessons before and after it.
    neighbours: tuple[str, str] = ("", "")
    # So many of the questions, the last, are for the final exam.
    exam: int = 0


@dataclass(frozen=True)
class Mend(WriteSection):
    """The note is what a second reading holds against the earlier version."""


@dataclass(frozen=True)
class NewQuestion:
    prompt: str
    correct: tuple[str, ...]
    wrong: tuple[str, ...] = ()
    quote: str = ""
    explanation: str = ""
    # One for each wrong answer, or none.
    feedback: tuple[str, ...] = ()
    # Which of the task's objectives it tests, counted from 1.
    objective: int | None = None


@dataclass(frozen=True)
class Written(Answer):
    """Fewer questions than were asked for, or none, is a fair answer."""

    # Markdown.
    lesson: str = ""
    questions: tuple[NewQuestion, ...] = ()


@dataclass(frozen=True)
class BlindQuestion:
    """Without its key, and with its options in an order that says nothing."""

    prompt: str
    type: str
    # None for a short answer.
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReadQuestions(Task):
    """Answered by QuestionsRead."""

    text: str
    questions: tuple[BlindQuestion, ...]


@dataclass(frozen=True)
class QuestionRead:
    """With neither `supported` nor `answer`, the text does not settle the question."""

    # Indexes into the question's options.
    supported: tuple[int, ...] = ()
    # For a short answer, or where the text settles the question and no option says so.
    answer: str = ""
    # The text's own words that settle it. If they are not there, the reading does not count.
    quote: str = ""
    flaw: Literal["", "all_or_none"] = ""
    # Why the text does not settle it.
    remark: str = ""


@dataclass(frozen=True)
class QuestionsRead(Answer):
    # One for each question, in order. None leaves that question unchecked.
    readings: tuple[QuestionRead | None, ...]


@dataclass(frozen=True)
class ReadLesson(Task):
    """Answered by LessonRead."""

    text: str
    lesson: str
    brief: str = ""
    # Whether the lesson is meant to teach all of the text, so that a dropped rule is a fault.
    whole: bool = True
    # More that the lesson may draw on, and need not teach.
    background: str = ""


@dataclass(frozen=True)
class DifferenceRead:
    kind: Literal["changed", "dropped", "invented", "language"]
    reason: str
    source_words: str = ""
    lesson_words: str = ""


@dataclass(frozen=True)
class LessonRead(Answer):
    differences: tuple[DifferenceRead, ...] = ()


@dataclass(frozen=True)
class Text:
    # Such as "lesson title" or "wrong answer".
    role: str
    text: str


@dataclass(frozen=True)
class AdaptTexts(Task):
    """Answered by Adapted."""

    instruction: str
    texts: tuple[Text, ...]
    source: str = ""
    # What a second reading holds against an earlier attempt.
    objection: str = ""


@dataclass(frozen=True)
class Adapted(Answer):
    # One for each of the task's, in order.
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Topic:
    """A lesson of the plain outline, without its text."""

    key: str
    title: str
    module: str
    headings: tuple[str, ...]
    opening: str
    characters: int


@dataclass(frozen=True)
class DesignCourse(Task):
    """Answered by Designed. A long outline comes in several pieces, each a task."""

    title: str
    topics: tuple[Topic, ...]
    brief: str = ""
    # Counted from 1. The first piece names the course, and so gets the titles of later modules.
    piece: int = 1
    pieces: int = 1
    later_modules: tuple[str, ...] = ()


@dataclass(frozen=True)
class DesignedLesson:
    title: str
    # The keys of those that make it.
    topics: tuple[str, ...]
    objectives: tuple[str, ...] = ()
    # It is background, with little to test.
    minor: bool = False


@dataclass(frozen=True)
class DesignedModule:
    title: str
    lessons: tuple[DesignedLesson, ...]


@dataclass(frozen=True)
class OmittedTopic:
    topic: str
    reason: str


@dataclass(frozen=True)
class Designed(Answer):
    modules: tuple[DesignedModule, ...]
    left_out: tuple[OmittedTopic, ...] = ()
    title: str = ""
    summary: str = ""
    # "Test" and "Final exam", for a course that is not in English.
    test_word: str = ""
    exam_title: str = ""


@dataclass(frozen=True)
class ReadBrief(Task):
    """Answered by BriefRead."""

    brief: str


@dataclass(frozen=True)
class BriefRead(Answer):
    """What a brief asks for beyond wording. None, false or empty where it does not say."""

    has_exam: bool = False
    exam_questions: int | None = None
    pass_mark: float | None = None
    # For each lesson.
    questions: int | None = None
    modules: int | None = None
    lessons: int | None = None
    language: str = ""
    # The brief's own words for what it asks of the outline, of the lessons' text, and of no draft.
    of_outline: tuple[str, ...] = ()
    of_text: tuple[str, ...] = ()
    impossible: tuple[str, ...] = ()
