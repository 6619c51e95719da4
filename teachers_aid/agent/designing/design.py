"""One call in which a model groups and titles a piece of the outline, and states objectives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from pydantic import TypeAdapter

from teachers_aid.agent.designing.form import Form
from teachers_aid.agent.second_reading.reader import NO_ORDERS
from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.chat.framing import untrusted
from teachers_aid.chat.tasks import (
    DesignCourse,
    Designed,
    DesignedLesson,
    DesignedModule,
    OmittedTopic,
    Topic,
)
from teachers_aid.course.columns import shorten
from teachers_aid.errors import Refusal
from teachers_aid.outline.model import MAX_OBJECTIVE_CHARS, MAX_SUMMARY_CHARS
from teachers_aid.outline.splitting import MAX_LESSON_CHARS
from teachers_aid.outline.titles import MAX_TITLE_CHARS
from teachers_aid.tools import schema

_MAX_OBJECTIVES = 4
_TOKENS_PER_TOPIC = 70
_PROMPT = (
    "You design a course from the topics of a teacher's files. Each line gives a topic's id, size "
    "in characters, headings and opening words. Put each topic in exactly one lesson. Join small "
    f"topics that belong together, up to {MAX_LESSON_CHARS} characters a lesson, and keep the "
    "author's order unless learners need another. Leave out only what teaches nothing, such as "
    "contents, credits and forms, or what the brief excludes. Titles are short, say what is "
    "taught, and have no numbering. Give each lesson 1 to 3 objectives: what a learner can do "
    "after it, each starting with a verb. You see only openings, so state no fact or figure. "
    f"Write in the topics' language, unless the brief asks for another. {NO_ORDERS} Make one call."
)
_TEXTS = {"type": "array", "items": schema.text()}
_LESSON = {"title": schema.text(), "topics": _TEXTS | {"description": "Ids."}, "objectives": _TEXTS}
_MINOR = {
    "type": "boolean",
    "description": "Background that learners need not act on, such as history or a list of laws. "
    "Give it one objective.",
}
_MODULE = {
    "title": schema.text(),
    "lessons": {"type": "array", "items": schema.arguments(_LESSON | {"minor": _MINOR}, _LESSON)},
}
_OMITTED = {"topic": schema.text("Its id."), "reason": schema.text("A sentence for the teacher.")}
_OF_PIECE = {
    "modules": {"type": "array", "items": schema.arguments(_MODULE, _MODULE)},
    "left_out": {"type": "array", "items": schema.arguments(_OMITTED, _OMITTED)},
}
_OF_COURSE = {
    "title": schema.text("Of the course."),
    "summary": schema.text("Two sentences for learners: who it is for, and what they will learn."),
    "test_word": schema.text("Unless the course is in English, its word for 'Test'."),
    "exam_title": schema.text("Likewise for 'Final exam'."),
}


@dataclass(frozen=True)
class Designing(Form[Designed]):
    task: DesignCourse

    answers = TypeAdapter(Designed)

    @property
    def reply_tokens(self) -> int:
        return _TOKENS_PER_TOPIC * (len(self.task.topics) + 1)

    def tool(self) -> ToolDefinition:
        arguments = schema.arguments(_OF_PIECE, ["modules"])
        if self.task.piece == 1:
            arguments = schema.arguments(_OF_COURSE | _OF_PIECE, ["title", "summary", "modules"])
        return ToolDefinition("design_course", "The whole design.", arguments)

    def opening(self) -> list[Message]:
        task, lines = self.task, [f"# {self.task.title}", ""]
        for module, topics in groupby(task.topics, lambda topic: topic.module):
            lines += [f"## {module}", *map(_line, topics)]
        parts = [untrusted("\n".join(lines), "the outline")]
        if task.pieces > 1:
            parts.append(f"This is piece {task.piece} of {task.pieces}. Design only its topics.")
        if task.later_modules:
            later = untrusted("\n".join(task.later_modules), "later modules")
            parts.append(f"The title and the summary also cover:\n{later}")
        if task.brief:
            parts.append(f"The teacher's brief: {task.brief}")
        return [Message.system(_PROMPT), Message.user("\n\n".join(parts))]

    def mended(self, answer: Designed) -> tuple[Designed, list[str]]:
        """No topic stands twice in it. One that it forgets stays as the plain outline has it."""
        allotment = _Allotment(self.task.topics)
        modules = [
            DesignedModule(_tidy(module.title), tuple(allotment.lessons(module.lessons)))
            for module in answer.modules
        ]
        left_out = [
            OmittedTopic(topic.key, reason)
            for each in answer.left_out
            if (reason := _tidy(each.reason, MAX_OBJECTIVE_CHARS))
            for topic in allotment.take([each.topic])
        ]
        advice = allotment.advice()
        if 2 * len(allotment.free) > len(self.task.topics):
            raise Refusal(f"{' '.join(advice)} Send all of it again.")
        mended = Designed(
            tuple(module for module in modules if module.lessons),
            tuple(left_out),
            _tidy(answer.title),
            _tidy(answer.summary, MAX_SUMMARY_CHARS),
            _tidy(answer.test_word),
            _tidy(answer.exam_title),
        )
        return mended, advice


class _Allotment:
    """Hands out each topic once."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self.free = {topic.key: topic for topic in topics}
        self._places = {topic.key: place for place, topic in enumerate(topics)}
        self._twice: list[str] = []
        self._too_long: list[str] = []

    def take(self, keys: Sequence[str]) -> list[Topic]:
        """In the source's order."""
        known = {key.strip().lower() for key in keys} & self._places.keys()
        ordered = sorted(known, key=self._places.__getitem__)
        self._twice += [key for key in ordered if key not in self.free]
        return [self.free.pop(key) for key in ordered if key in self.free]

    def lessons(self, designed: Sequence[DesignedLesson]) -> Iterator[DesignedLesson]:
        for lesson in designed:
            topics = self.take(lesson.topics)
            keys = tuple(topic.key for topic in topics)
            if topics[1:] and sum(topic.characters for topic in topics) > MAX_LESSON_CHARS:
                # Its objectives cannot be shared out, so the topics stay apart and have none.
                self._too_long.append("+".join(keys))
                yield from (DesignedLesson(_tidy(lesson.title), (key,)) for key in keys)
            elif topics:
                stated = filter(None, (_tidy(o, MAX_OBJECTIVE_CHARS) for o in lesson.objectives))
                objectives = tuple(stated)[:_MAX_OBJECTIVES]
                yield DesignedLesson(_tidy(lesson.title), keys, objectives, lesson.minor)

    def advice(self) -> list[str]:
        faults = {
            "In no lesson, and not left out with a reason": list(self.free),
            "Used twice": self._twice,
            f"Over {MAX_LESSON_CHARS} characters": self._too_long,
        }
        return [f"{fault}: {', '.join(keys)}." for fault, keys in faults.items() if keys]


def _line(topic: Topic) -> str:
    headings = "; ".join([topic.title, *topic.headings])
    return f"{topic.key} | {topic.characters} | {headings} | {topic.opening}"


def _tidy(text: str, limit: int = MAX_TITLE_CHARS) -> str:
    return shorten(" ".join(text.split()), limit)
