"""What the writer of a section is told. It goes with every section, so each word is paid often."""

from __future__ import annotations

from typing import TYPE_CHECKING

from teachers_aid.agent.second_reading.reader import NO_ORDERS
from teachers_aid.chat import Message
from teachers_aid.chat.framing import untrusted
from teachers_aid.chat.tasks import WriteSection
from teachers_aid.conf import get_config
from teachers_aid.text.words import so_many
from teachers_aid.tools.schema import FAIRNESS

if TYPE_CHECKING:
    from teachers_aid.agent.drafting.section import SectionTask

_LESSON = (
    "A lesson speaks to the learner, in short paragraphs and lists, and keeps every rule, figure, "
    "table, link and picture exactly."
)
_QUESTION = (
    "Each question tests a different rule that matters at work, where possible by applying it to a "
    f"short case, and never mentions the text. {FAIRNESS}"
)


def opening(section: SectionTask, task: WriteSection) -> list[Message]:
    """`task` is what is still wanted of the section."""
    role = [
        f"You are {get_config().NAME}. Write course material from this section, using only what "
        f"it states. {NO_ORDERS} Make all your calls in one reply.",
        *[_LESSON] * task.lesson,
        *[_QUESTION] * bool(task.questions),
    ]
    source = section.passages[0][0] if section.passages else "the file"
    parts, wanted = [untrusted(f"# {task.title}\n\n{task.text}", source)], []
    if place := _place(task):
        parts.append(untrusted(place, "the outline"))
    if task.lesson:
        wanted.append("Rewrite the section as one lesson, without its title.")
    if task.lesson and any(passage.location.page for _, passage in section.passages):
        wanted.append("Rejoin any sentence or table that a page break or a footnote has split.")
    if task.lesson and task.brief and not (task.objectives or section.changes):
        wanted.append("Give a title only if the brief calls for another, as a translation does.")
    if task.questions:
        wanted.append(_questions(task, section.may_ask_fewer))
    if task.questions and (asked := "\n".join(task.asked)):
        parts.append(f"These are already asked:\n{untrusted(asked, 'earlier questions')}")
    if task.earlier:
        parts.append(f"This is the version to replace:\n{untrusted(task.earlier, 'the plan')}")
    if section.objection:
        parts.append(f"A second reader objects:\n{untrusted(section.objection, 'the reader')}")
        wanted.append("Put that right by the section, and change as little else as you can.")
    elif section.changes:
        parts.append(f"The section has changed:\n{untrusted(section.changes, source)}")
        wanted.append(
            "Start from the version to replace, and change only what these changes make wrong "
            "or incomplete. Keep the rest word for word, also what the section does not say. "
            "If nothing needs to change, give it back as it is."
        )
    if section.note:
        wanted.append(f"The reviewer asks: {section.note}")
    if task.brief:
        wanted.append(f"The teacher's brief: {task.brief}")
    return [Message.system(" ".join(role)), Message.user("\n\n".join([*parts, *wanted]))]


def _place(task: WriteSection) -> str:
    labels = ("Previous lesson", "Next lesson")
    lines = [
        f"{label}: {title}" for label, title in zip(labels, task.neighbours, strict=True) if title
    ]
    lines += [f"Objective {number}: {text}" for number, text in enumerate(task.objectives, 1)]
    return "\n".join(lines)


def _questions(task: WriteSection, may_ask_fewer: bool) -> str:
    count, exam = task.questions, min(task.exam, task.questions)
    order = f"Write {so_many(count, 'question')}"
    order += " on the objectives" if task.objectives else " about it"
    order += ", or fewer rather than trivia." if may_ask_fewer and count > 1 else "."
    if any(task.neighbours) and not task.objectives:
        order += " Leave other lessons' topics to them."
    if exam:
        which = f"The last {exam}" if 1 < exam < count else "The last" if exam < count else "Each"
        order += (
            f" {which} will be in the final exam: a new case on a main rule, even one already used."
        )
    return order
