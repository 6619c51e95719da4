"""A section's lesson and questions."""

from __future__ import annotations

from teachers_aid.chat.framing import untrusted
from teachers_aid.chat.tasks import WriteSection, Written
from teachers_aid.drivers.local.questions import write_questions
from teachers_aid.drivers.local.runtime import Session
from teachers_aid.errors import DriverError

_MOST_LESSON_TOKENS = 2_000
_ORDER = "Rewrite this as a clear lesson in Markdown, with no title. Keep every number and rule."


def write_section(session: Session, task: WriteSection) -> Written:
    lesson = _lesson(session, task) if task.lesson else ""
    count = task.questions if "multiple_choice" in task.types else 0
    asked = [*task.asked, task.earlier]
    return Written(lesson, tuple(write_questions(session, task.title, task.text, count, asked)))


def _lesson(session: Session, task: WriteSection) -> str:
    order = " ".join([_ORDER, task.brief, task.note]).strip()
    prompt = session.chat_prompt([("user", f"{untrusted(task.text, task.title)}\n{order}")])
    lesson = session.complete(prompt, max_tokens=_MOST_LESSON_TOKENS)
    if lesson.cut_off:
        raise DriverError("This section is too long for the embedded model to rewrite.")
    return lesson.text.strip()
