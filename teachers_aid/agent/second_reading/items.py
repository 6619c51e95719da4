"""Has any lessons and questions read, in as few calls as their sources allow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from teachers_aid.agent.jobs.runner import Models, run_now
from teachers_aid.agent.jobs.work import Kept, Stages, Work
from teachers_aid.agent.second_reading.lessons import LessonItem, read_lesson
from teachers_aid.agent.second_reading.questions import QuestionItem, read_questions
from teachers_aid.agent.second_reading.reader import NO_SOURCE, Judgement
from teachers_aid.chat import ChatDriver, Usage
from teachers_aid.course.question import Question
from teachers_aid.scope import Scope

Item = LessonItem | QuestionItem
QUESTIONS_PER_CALL = 20


def read_items(
    stages: Stages, items: Sequence[Item], *, occasion: str = "", optional: bool = True
) -> list[Judgement]:
    """For a part of a job: one for each item, `unchecked` until its reading has ended."""
    judgements = dict.fromkeys(range(len(items)), Judgement(NO_SOURCE))
    by_text: dict[str, list[tuple[int, Question]]] = defaultdict(list)
    for index, item in enumerate(items):
        if not item.text.strip():
            continue
        if isinstance(item, LessonItem):
            judgements[index] = read_lesson(stages, item, occasion, optional)
        else:
            by_text[item.text].append((index, item.question))
    for text, group in by_text.items():
        for start in range(0, len(group), QUESTIONS_PER_CALL):
            batch = dict(group[start : start + QUESTIONS_PER_CALL])
            found = read_questions(stages, text, list(batch.values()), occasion, optional)
            judgements |= zip(batch, found, strict=True)
    return list(judgements.values())


def expect_items(stages: Stages, items: Sequence[Item]) -> None:
    """For the estimate: items like these will be read, once they are written."""
    read_items(_Expecting(stages), items)


class _Expecting:
    def __init__(self, stages: Stages) -> None:
        self.expect = stages.expect

    def outcome(self, work: Work[Kept], *, optional: bool = False) -> Kept:
        self.expect(work)
        return work.outcome_type()


def read_now(
    scope: Scope, checker: Callable[[], ChatDriver] | None, items: Sequence[Item]
) -> tuple[list[Judgement], Usage]:
    """Outside a job. A call that fails raises nothing: its items are `unchecked`."""
    return run_now(scope, Models(None, checker), lambda stages: read_items(stages, items))
