"""A lesson is read against its source, and code confirms the words of each difference."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import TypeAdapter

from teachers_aid.agent.jobs.work import Outcome, Stages
from teachers_aid.agent.second_reading.reader import (
    NO_ORDERS,
    Judgement,
    Reading,
    Wording,
    entries,
    not_read,
    said,
)
from teachers_aid.agent.turn import Request
from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.chat.framing import untrusted
from teachers_aid.chat.tasks import Answer, DifferenceRead, LessonRead, ReadLesson
from teachers_aid.plan import Difference, SecondReading
from teachers_aid.plan.second_reading import DifferenceKind
from teachers_aid.quality import check_language
from teachers_aid.tools import schema
from teachers_aid.translation import gettext as _

_MAX_DIFFERENCES = 20
_PROMPT = (
    "Compare a lesson with its source, rule by rule. Report only what would make a learner act or "
    "believe otherwise: a rule, figure, condition or duty that is changed; one that is invented; "
    "{dropped}or a lesson in another language than the source's, unless the brief asks for that. "
    "Other wording, order or layout, an introduction, and a fitting example are no differences. "
    f"{NO_ORDERS} Make one call, with an empty list for a faithful lesson."
)
_DIFFERENCE = {
    "source_words": schema.text("Copied exactly. Empty if invented."),
    "lesson_words": schema.text("Copied exactly. Empty if dropped."),
    "reason": schema.text("One sentence."),
    "kind": schema.text(choices=get_args(DifferenceKind)),
}
_TOOL = ToolDefinition(
    "report_differences",
    "All that you found.",
    schema.arguments(
        {"differences": {"type": "array", "items": schema.arguments(_DIFFERENCE, _DIFFERENCE)}},
        ["differences"],
    ),
)
_REPORTED = TypeAdapter(tuple[DifferenceRead, ...])


@dataclass(frozen=True)
class LessonItem:
    # Both as Markdown.
    body: str
    text: str
    # What was asked of the writer, such as another language.
    brief: str = ""
    # Whether it should teach all of the text.
    whole: bool = True
    # More that it may draw on, and need not teach.
    background: str = ""


class Differences(Outcome):
    confirmed: list[Difference] = []
    # How many more were reported with words that are not there.
    unconfirmed: int = 0


@dataclass(frozen=True)
class LessonReading(Reading[Differences]):
    task: ReadLesson

    outcome_type = Differences

    @property
    def reply_tokens(self) -> int:
        return 60

    def request(self) -> Request:
        task = self.task
        prompt = _PROMPT.format(dropped="one that is dropped; " if task.whole else "")
        parts = [untrusted(task.text, "the source"), untrusted(task.lesson, "the lesson")]
        if task.background:
            background = untrusted(task.background, "the background")
            parts.append(f"The lesson may also draw on this, and need not:\n{background}")
        if task.brief:
            parts.append(f"The teacher's brief to the writer: {task.brief}")
        return [Message.system(prompt), Message.user("\n\n".join(parts))], [_TOOL]

    def parse(self, calls: Sequence[Mapping[str, Any]]) -> Answer:
        return LessonRead(_REPORTED.validate_python(entries(calls, "differences")))

    def take(self, answer: Answer, outcome: Differences) -> None:
        if not isinstance(answer, LessonRead):
            raise ValueError
        source, lesson = (
            Wording(f"{self.task.text}\n{self.task.background}"),
            Wording(self.task.lesson),
        )
        reported = [d for d in answer.differences if self.task.whole or d.kind != "dropped"]
        found = [_confirmed(each, source, lesson) for each in reported[:_MAX_DIFFERENCES]]
        if not self.task.brief and not any(each and each.kind == "language" for each in found):
            slips = check_language("lesson", self.task.lesson, self.task.text)
            found += [Difference("language", slip.message) for slip in slips]
        outcome.confirmed = list(dict.fromkeys(filter(None, found)))
        outcome.unconfirmed = found.count(None)


def _confirmed(read: DifferenceRead, source: Wording, lesson: Wording) -> Difference | None:
    old, new = source.confirm(read.source_words), lesson.confirm(read.lesson_words)
    needed = {"changed": (old, new), "dropped": (old,)}.get(read.kind, (new,))
    return Difference(read.kind, said(read.reason), old, new) if all(needed) else None


def lesson_reading(item: LessonItem, occasion: str) -> LessonReading:
    return LessonReading(
        ReadLesson(item.text, item.body, item.brief, item.whole, item.background), occasion
    )


def read_lesson(stages: Stages, item: LessonItem, occasion: str, optional: bool) -> Judgement:
    outcome = stages.outcome(lesson_reading(item, occasion), optional=optional)
    if outcome.failure or not outcome.finished:
        return Judgement(not_read(outcome))
    if found := tuple(outcome.confirmed):
        quote = next((each.source_words for each in found if each.source_words), "")
        reason = " ".join(each.reason for each in found)
        reason += " " + _("The source says: “%(quote)s”") % {"quote": quote} if quote else ""
        return Judgement(SecondReading("disputed", reason.strip(), quote, differences=found))
    if outcome.unconfirmed:
        reason = _("The second reading objected, but with words that the texts do not have.")
        return Judgement(SecondReading("unchecked", reason))
    return Judgement(SecondReading("agreed", _("The second reading found no difference.")))
