"""A proposal as a learner would meet it: page by page, with tests to try. It stores nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.utils.translation import gettext as _

from teachers_aid.course import Course, Question, Test
from teachers_aid.errors import NotFound
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.pictures import picture_response
from teachers_aid.proposals.presenter.outcome import Outcome
from teachers_aid.web.door import EITHER, Visit, door, url
from teachers_aid.web.views.review import presented

QUESTIONS_PER_PAGE = 50


@dataclass(frozen=True)
class Page:
    title: str
    # The title of the module or the course that it is in.
    within: str = ""
    summary: str = ""
    # Markdown.
    body: str = ""
    is_test: bool = False
    questions: tuple[Question, ...] = ()
    pass_mark: float | None = None


@dataclass(frozen=True)
class Attempt:
    """One question, with what was picked (by index) or typed."""

    question: Question
    given: list[str]

    @property
    def options(self) -> list[dict[str, Any]]:
        feedback = self.question.feedback
        return [
            {
                "text": text,
                "is_correct": is_correct,
                "is_picked": str(index) in self.given,
                "feedback": feedback.get(text, ""),
            }
            for index, (text, is_correct) in enumerate(self.question.options)
        ]

    @property
    def is_right(self) -> bool:
        if self.question.type == "short_answer":
            return _folded(" ".join(self.given)) in map(_folded, self.question.correct)
        options = self.options
        return bool(self.given) and all(each["is_picked"] == each["is_correct"] for each in options)


@door(*EITHER, methods="GET POST")
def preview(visit: Visit, id: int) -> HttpResponse:
    plan = presented(visit, id)
    if plan.is_applied:
        return visit.go(url("review", id), {})
    pages = [page for course in Outcome(plan).for_reader() for page in _pages(course)]
    if not pages:
        raise NotFound(_("There is nothing here that a learner would read."))
    number = Paginator(pages, 1).get_page(visit.request.GET.get("page"))
    page, posted = number[0], visit.posted
    attempts = [
        Attempt(question, posted.getlist(f"answer-{index}") if posted else [])
        for index, question in enumerate(page.questions)
    ]
    score = _score(attempts, page) if attempts and posted is not None else None
    context = {
        "proposal": plan.proposal,
        "pages": pages,
        "page": number,
        "here": page,
        "attempts": attempts,
        "score": score,
    }

    def json() -> dict[str, Any]:
        return {"pages": [each.title for each in pages], "page": asdict(page), "score": score}

    return visit.show("preview.html", context, json)


@door(*EITHER)
def picture(visit: Visit, id: int, key: str) -> HttpResponse:
    return picture_response(visit.scope, Proposals(visit.scope).find(id), key)


def _pages(course: Course) -> Iterator[Page]:
    if course.modules or course.summary:
        yield Page(course.title, summary=course.summary)
    for module in course.modules:
        within = module.title or course.title
        if module.summary:
            yield Page(module.title, course.title, module.summary)
        for lesson in module.lessons:
            yield Page(lesson.title, within, lesson.summary, lesson.body)
            yield from _test_pages(lesson.tests, within)
        yield from _test_pages(module.tests, within)
    yield from _test_pages(course.tests, course.title)


def _test_pages(tests: Sequence[Test], within: str) -> Iterator[Page]:
    for test in tests:
        starts = range(0, len(test.questions) or 1, QUESTIONS_PER_PAGE)
        for number, start in enumerate(starts, 1):
            title = f"{test.title} ({number}/{len(starts)})" if len(starts) > 1 else test.title
            questions = test.questions[start : start + QUESTIONS_PER_PAGE]
            yield Page(title, within, test.summary, "", True, questions, test.pass_mark)


def _score(attempts: Sequence[Attempt], page: Page) -> dict[str, Any]:
    right, total = sum(attempt.is_right for attempt in attempts), len(attempts)
    passed = None if page.pass_mark is None else 100 * right >= page.pass_mark * total
    return {"right": right, "total": total, "percent": round(100 * right / total), "passed": passed}


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
