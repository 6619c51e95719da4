"""Makes a stored course fit to write: people edit rows by hand, and leave them half done."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, TypeVar

from django.utils.translation import gettext_lazy as _

from teachers_aid.course import Course, Lesson, Module, Question, Test
from teachers_aid.course.pictures import texts_of
from teachers_aid.course.values import Part
from teachers_aid.exchange.bundle import LOST_PICTURES, Omissions
from teachers_aid.pictures.links import shown_in
from teachers_aid.quality.options import opposite_of
from teachers_aid.storable import storable

P = TypeVar("P", bound=Part)

_BREAK = re.compile(r"\r\n?|[\v\f]")
_OWN_FIELDS = _("These fields of the site’s own are left out: %(names)s.")


def fitted(course: Course, omitted: Omissions) -> Course:
    def tests(holder: Course | Module | Lesson) -> tuple[Test, ...]:
        return tuple(filter(None, (_test(test, holder, omitted) for test in holder.tests)))

    def lesson(each: Lesson) -> Lesson:
        return _part(each, omitted, body=_clean(each.body, strip=False), tests=tests(each))

    def module(each: Module) -> Module:
        return _part(each, omitted, lessons=tuple(map(lesson, each.lessons)), tests=tests(each))

    return _part(course, omitted, modules=tuple(map(module, course.modules)), tests=tests(course))


def _part(part: P, omitted: Omissions, **changes: Any) -> P:
    for field in part.extras:
        omitted.add(_OWN_FIELDS, field)
    return replace(part, title=_clean(part.title), summary=_clean(part.summary), **changes)


def _test(test: Test, holder: Part, omitted: Omissions) -> Test | None:
    questions = tuple(filter(None, (_question(each, omitted) for each in test.questions)))
    if not questions:
        omitted.add(_("Tests without a question are left out: %(names)s."), test)
        return None
    # On a site without tests, the row that holds the questions stands for one.
    return _part(test, omitted, questions=questions, id=holder.id if test.id is None else test.id)


def _question(stored: Question, omitted: Omissions) -> Question | None:
    for field in stored.extras:
        omitted.add(_OWN_FIELDS, field)
    cleaned = [(_clean(text), is_key) for text, is_key in stored.options]
    question = replace(
        stored,
        prompt=_clean(stored.prompt),
        options=tuple((text, is_key) for text, is_key in cleaned if text),
        explanation=_clean(stored.explanation),
        feedback={_clean(text): _clean(why) for text, why in stored.feedback.items()},
    )
    if not question.prompt or not question.correct or ("", True) in cleaned:
        omitted.add(
            _("Questions without a prompt or a correct answer are left out: %(names)s."), question
        )
        return None
    if any(map(_shows_foreign_picture, texts_of(question))):
        omitted.add(LOST_PICTURES, question)
    if len(question.options) < len(cleaned):
        omitted.add(_("Empty options are left out: %(names)s."), question)
    if question.type == "short_answer":
        if question.wrong:
            omitted.add(_("The wrong answers of a typed answer are left out: %(names)s."), question)
        return replace(question, options=tuple((text, True) for text in question.correct))
    if len(question.options) == 1:
        other = question.type == "true_false" and opposite_of(question.correct[0], question.prompt)
        if not other:
            omitted.add(
                _("Questions with only one option to choose are left out: %(names)s."), question
            )
            return None
        # In its usual place, or the key would always come first.
        return replace(question, options=(*question.options, (other, False))).ordered(0)
    if len(question.correct) > 1 and question.type != "multiple_select":
        omitted.add(
            _("Single-choice questions with several keys ask for all of them: %(names)s."), question
        )
        return replace(question, type="multiple_select")
    return question


def _shows_foreign_picture(text: str) -> bool:
    return "[Picture" in text or any(p.markup[0] == "!" and not p.key for p in shown_in(text))


def _clean(text: str, *, strip: bool = True) -> str:
    """No XML file may hold a control character."""
    text = storable(_BREAK.sub("\n", text))
    return text.strip() if strip else text
