"""catalog_read: a whole course, or any part of one, in one answer."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, get_args

from teachers_aid.catalog import Entity
from teachers_aid.chat.framing import truncate
from teachers_aid.course import Course, CourseMapping, CourseReader, Lesson, Module, Question, Test
from teachers_aid.errors import Refusal
from teachers_aid.models import StoredCitation
from teachers_aid.plan import is_reference, to_json
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import WordIndex
from teachers_aid.text.words import fold
from teachers_aid.tools import schema
from teachers_aid.tools.browsing import MAX_LISTED, with_words
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.results import Found
from teachers_aid.tools.tool import Tool
from teachers_aid.validation import Row

MAX_CHARS = 80_000
# Of a question's words, by their rarity, that a lesson has if the question is about it.
_ABOUT = 0.4
Value = Course | Module | Lesson | Test | Question
# From all of it down to an outline: whether bodies, answers and questions are shown.
_DETAIL = (
    ((True, True, True), ""),
    ((True, False, True), "The answers are left out."),
    ((False, False, True), "The lessons' bodies and the answers are left out."),
    ((False, False, False), "The lessons' bodies and the questions are left out."),
)


def course_tools(desk: Desk) -> list[Tool]:
    if desk.mapping is None:
        return []
    kinds = _kinds(desk.mapping)
    entity = schema.text(choices=[each.name for each in kinds])
    title = schema.text("Without an id: a word or two of its title. No search is needed first.")
    words = ", ".join(each.word for each in kinds)
    return [
        Tool(
            "catalog_read",
            f"One whole {words} as your proposals would leave it: all inside it, with text and "
            "answers. Each lesson says how many questions are about it.",
            schema.arguments(
                {"entity": entity, "id": schema.row_id("row"), "title": title}, ["entity"]
            ),
            partial(_read, desk, desk.mapping),
            desk.builder.scope,
        )
    ]


def _kinds(mapping: CourseMapping) -> dict[Entity, type[Value]]:
    """On a site with only quizzes, a quiz is read as the course."""
    kinds: dict[Entity, type[Value]] = {}
    for kind in get_args(Value):
        if entity := mapping.entity_of(kind):
            kinds.setdefault(entity, kind)
    return kinds


def _read(desk: Desk, mapping: CourseMapping, arguments: dict[str, Any]) -> Found:
    builder, kinds = desk.builder, _kinds(mapping)
    entity = builder.catalog.get(arguments["entity"])
    if entity not in kinds:
        raise Refusal(f"use catalog_get for a {entity.word}.")
    row = builder.checker.projection.find(
        entity, arguments.get("id") or _titled(desk, entity, arguments)
    )
    course, value = _find(desk, row, kinds[entity])
    about = _lessons_asked_about(desk, mapping, course)
    counts = Counter(about.values()) if _sees_questions(desk) else None
    for detail, omitted in _DETAIL:  # noqa: B007
        text = json.dumps(_Shown(about, counts, *detail).of(value), ensure_ascii=False)
        if len(text) <= MAX_CHARS or isinstance(value, Lesson):
            break
    heading = ""
    if mapping.lessons and mapping.lessons.markup == "html":
        heading = "Bodies are shown as Markdown. Before you rewrite one, catalog_get it as it is."
    more = omitted and f"{omitted} Read its parts, several in one reply."
    return Found(
        truncate(text, MAX_CHARS, "Do not rewrite it."), "the site's catalog", heading, more
    )


def _titled(desk: Desk, entity: Entity, arguments: dict[str, Any]) -> Any:
    """The id of the one row that the words mean."""
    title, column = str(arguments.get("title", "")), entity.label_column
    rows = with_words(desk.builder.scoped.visible(entity), [column] if column else [], title)
    labels = {row.pk: entity.label(vars(row)) for row in rows.order_by("pk")[:MAX_LISTED]}
    found = [pk for pk, label in labels.items() if fold(label) == fold(title)] or list(labels)
    if len(found) != 1:
        listed = "\n".join(f"{pk}: {labels[pk]}" for pk in found)
        way = "Give one of these ids:" if found else "Use catalog_search."
        raise Refusal(f"not just one {entity.word} has that title. {way}", quoted=listed)
    return found[0]


def _find(desk: Desk, row: Row, kind: type[Value]) -> tuple[Course, Value]:
    """The row's value, and the course that it is in."""
    reader, operations = CourseReader(desk.builder.scoped), desk.builder.plan.operations
    if outer := desk.course_of(row):
        course = reader.course(outer.id, operations)
        for value in _parts(course):
            if isinstance(value, kind) and str(value.id) == str(row.id):
                return course, value
    if kind is Test:
        return Course(""), reader.test(row.id, operations)
    readers: dict[type, Any] = {Lesson: reader.lessons, Question: reader.questions}
    for value in readers[kind]([row.pk]) if kind in readers and row.instance else ():
        return Course(""), value
    raise Refusal(f"that {row.entity.word} is in no course that you can see. Use catalog_get.")


def _parts(course: Course) -> Iterator[Value]:
    yield course
    yield from course.modules
    yield from course.all_lessons()
    yield from course.all_tests()
    yield from course.all_questions()


def _sees_questions(desk: Desk) -> bool:
    return bool(desk.questions and desk.builder.scoped.may_view(desk.questions.question))


class _Shown:
    def __init__(
        self,
        about: dict[Any, Any],
        counts: Counter[Any] | None,
        bodies: bool,
        answers: bool,
        questions: bool,
    ) -> None:
        self._about, self._counts = about, counts
        self._bodies, self._answers, self._questions = bodies, answers, questions

    def of(self, value: Value) -> dict[str, Any]:
        shown: dict[str, Any] = {"id": to_json(value.id)}
        if isinstance(value, Question):
            shown |= {"prompt": value.prompt, "about_lesson": to_json(self._about.get(value.id))}
            if self._answers:
                shown |= {"type": value.type, "explanation": value.explanation}
                shown |= {"correct_answers": value.correct, "wrong_answers": value.wrong}
        else:
            shown |= {"title": value.title, "summary": value.summary}
        if isinstance(value, Lesson):
            shown["questions_about_it"] = None if self._counts is None else self._counts[value.id]
            shown |= {"body": value.body} if self._bodies else {"characters": len(value.body)}
        if isinstance(value, Test):
            shown["pass_mark"] = value.pass_mark
            held = value.questions
            shown["questions"] = list(map(self.of, held)) if self._questions else len(held)
        for name in ("modules", "lessons", "tests"):
            shown[name] = list(map(self.of, getattr(value, name, ())))
        return {name: each for name, each in shown.items() if each not in (None, "", [])}


def _lessons_asked_about(desk: Desk, mapping: CourseMapping, course: Course) -> dict[Any, Any]:
    """A lesson's id for each question's: by where it hangs, by their bases, or by their words."""
    lessons, questions = list(course.all_lessons()), list(course.all_questions())
    if not (lessons and questions and mapping.lessons and mapping.questions):
        return {}
    about = {q.id: lesson.id for lesson in lessons for t in lesson.tests for q in t.questions}
    at_place = defaultdict(list)
    for id, citation in _citations(desk, mapping.lessons.content, lessons):
        at_place[citation.source, citation.location].append((id, citation.passage or ""))
    for id, citation in _citations(desk, mapping.questions.question, questions):
        here = at_place[citation.source, citation.location]
        if resting := [lesson for lesson, passage in here if citation.quote in passage]:
            about.setdefault(id, resting[0])
    if unplaced := [question for question in questions if question.id not in about]:
        words = WordIndex((each.id, f"{each.title} {plain(each.body)}") for each in lessons)
        for question in unplaced:
            found = words.matches(" ".join([question.prompt, *question.correct]))
            best = max(found, key=lambda id: found[id].score, default=None)
            if best is not None and found[best].share >= _ABOUT:
                about[question.id] = best
    return about


def _citations(
    desk: Desk, entity: Entity, values: Iterable[Lesson | Question]
) -> Iterator[tuple[Any, StoredCitation]]:
    ids = {str(value.id): value.id for value in values if not is_reference(value.id)}
    stored = StoredCitation.objects.of_tenant(desk.builder.scope.tenant_key)
    return ((ids[each.row_id], each) for each in stored.in_batches(entity.model, ids))
