"""The part of a revision that changes, adds and removes modules and lessons."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from teachers_aid.agent.coverage import LessonFate
from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.drafting.section import SectionOutcome
from teachers_aid.agent.revising.order import OrderReviser
from teachers_aid.agent.revising.rows import RevisedRows
from teachers_aid.course.tracking import COURSE, owed_key, place_key
from teachers_aid.errors import Refusal, explain
from teachers_aid.outline import Outline, OutlineLesson, Revision
from teachers_aid.translation import gettext as _

WriteLesson = Callable[[OutlineLesson, dict[str, Any]], LessonFate]


class LessonReviser:
    """Follows the outline. What a stored lesson says is BodyReviser's to change."""

    def __init__(
        self, course: CourseWriter, rows: RevisedRows, old: Outline, revision: Revision
    ) -> None:
        self._course = course
        self._old = old
        self._new = revision.outline
        self._revision = revision
        self._changes = {change.key: change for change in revision.changes}
        self._rows = rows
        self._order = OrderReviser(course, rows, revision)
        # A lesson that was never proposed, as its run stopped or it was refused, is new too.
        self.added = [
            lesson
            for lesson in filter(self._has_home, self._new.lessons)
            if self._changes[lesson.key].status == "added"
            or (course.lessons and lesson.key not in course.rows)
        ]
        # Their rewrite failed, and nobody has since rewritten them by hand.
        self.owed = [
            lesson
            for lesson in self._new.lessons
            if lesson.key in rows.stored
            and owed_key(lesson.key) in course.rows
            and not rows.is_body_edited(lesson.key)
        ]

    def write_modules(self) -> None:
        course = self._course
        if self._revision.course_renamed:
            self._rows.rename(COURSE, self._new.title)
        if course.module is None:
            return
        for key in self._revision.renamed_modules:
            self._rows.rename(key, self._new.module(key).title)
        added = {
            module.key: module for module in self._new.modules if module.key not in course.rows
        }
        positions = self._order.place_modules(added)
        self._rows.propose_updates()
        for key, module in added.items():
            try:
                course.add_module(module, positions.get(key))
            except Refusal as refusal:
                self._rows.ask(
                    _("The new part “%(title)s” was refused: %(cause)s")
                    % {"title": module.title, "cause": explain(refusal)}
                )

    def write_lessons(
        self, outcomes: Mapping[str, SectionOutcome], write_lesson: WriteLesson
    ) -> dict[str, LessonFate]:
        """`outcomes` are by the outline's key. It also proposes the updates gathered so far."""
        fates: dict[str, LessonFate] = defaultdict(LessonFate)
        added, positions = {lesson.key for lesson in self.added}, {}
        if self._course.lessons:
            for lesson in self._new.lessons:
                if lesson.key in self._rows.stored:
                    self._rename(lesson)
                    outcome = outcomes.get(lesson.key)
                    fates[lesson.key].failure = outcome.failure if outcome else ""
                elif lesson.key not in added:
                    fates[lesson.key].skipped = _("It was dropped or deleted, so it stays out.")
            housed = filter(self._has_home, self._new.lessons)
            positions = self._order.place_lessons(housed, added, self._old)
        self._rows.propose_updates()
        proposed = self._rows.proposed
        for key, fate in fates.items():
            fate.key = proposed.get(key) or proposed.get(place_key(key), "")
        for lesson in self.added:
            fates[lesson.key] = write_lesson(lesson, positions.get(lesson.key, {}))
        return fates

    def _has_home(self, lesson: OutlineLesson) -> bool:
        module = self._course.rows.get(self._new.module_of(lesson.key).key)
        return module is None or module.id is not None

    def _rename(self, lesson: OutlineLesson) -> None:
        if self._changes[lesson.key].renamed:
            self._rows.rename(lesson.key, lesson.title)
            self._rows.rename(place_key(lesson.key), lesson.title)
