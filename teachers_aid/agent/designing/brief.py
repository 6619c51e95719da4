"""One call in which a model says what a brief asks for, so that code can do it or own up."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from teachers_aid.agent.designing.form import Form
from teachers_aid.agent.second_reading.reader import said
from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.chat.tasks import BriefRead, ReadBrief
from teachers_aid.tools import schema

_MAX_WISHES = 20
_PROMPT = (
    "A teacher's brief is for an app that drafts a course from their files: modules, text lessons "
    "with the files' own pictures, objectives, a test for each module and a final exam, with a "
    "pass mark. It can follow any wish on audience, tone, language, emphasis or kind of question. "
    "Report what the brief asks for. Leave out each argument that it does not state. Make one call."
)


def _number(description: str) -> schema.Schema:
    return {"type": "integer", "description": description}


def _quotes(description: str) -> schema.Schema:
    return {"type": "array", "items": schema.text(), "description": f"Its words {description}"}


_ARGUMENTS = {
    "has_exam": {"type": "boolean", "description": "It asks for a final exam."},
    "exam_questions": _number("In that exam."),
    "pass_mark": {"type": "number", "description": "Per cent."},
    "questions": _number("For each lesson. -1 if it wants lessons to have none."),
    "modules": _number("In the course."),
    "lessons": _number("In the course."),
    "language": schema.text("The English name of the language that it asks for."),
    "of_outline": _quotes("on what to include, leave out, group, order or call."),
    "of_text": _quotes("on how lessons are worded: audience, level, tone, length."),
    "impossible": _quotes(
        "for each wish that the app cannot meet, such as a video, a certificate, a time limit, "
        "enrolment, publishing, facts from elsewhere, or a number that no argument here takes."
    ),
}
_TOOL = ToolDefinition(
    "report_brief", "What it asks for.", schema.arguments(_ARGUMENTS, ["has_exam", "impossible"])
)


@dataclass(frozen=True)
class BriefReading(Form[BriefRead]):
    task: ReadBrief

    answers = TypeAdapter(BriefRead)

    @property
    def reply_tokens(self) -> int:
        return 150

    def tool(self) -> ToolDefinition:
        return _TOOL

    def opening(self) -> list[Message]:
        return [Message.system(_PROMPT), Message.user(f"The teacher's brief: {self.task.brief}")]

    def mended(self, answer: BriefRead) -> tuple[BriefRead, list[str]]:
        """Some providers make a model give every argument, so 0 is no wish."""
        mark = answer.pass_mark
        mended = replace(
            answer,
            exam_questions=_positive(answer.exam_questions),
            pass_mark=mark if mark and 1 <= mark <= 100 else None,
            questions=0 if answer.questions == -1 else _positive(answer.questions),
            modules=_positive(answer.modules),
            lessons=_positive(answer.lessons),
            language=said(answer.language),
            of_outline=_listed(answer.of_outline),
            of_text=_listed(answer.of_text),
            impossible=_listed(answer.impossible),
        )
        return mended, ["pass_mark is from 1 to 100."] if mark and not mended.pass_mark else []


def _positive(number: int | None) -> int | None:
    return number if number and number > 0 else None


def _listed(wishes: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(None, map(said, wishes[:_MAX_WISHES])))
