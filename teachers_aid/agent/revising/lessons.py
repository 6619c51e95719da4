"""The part of a revision that changes, adds and removes modules and lessons."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from teachers_aid.agent.coverage import LessonFate
from teachers_aid.agent.drafting.course import COURSE, CourseWriter
from teachers_aid.agent.drafting.section import SectionOutcome
from teachers_aid.agent.revising.order import OrderReviser
from teachers_aid.agent.revising.rows import RevisedRows
from teachers_aid.errors import Refusal
from teachers_aid.outline import Outline, OutlineLesson, Revision

WriteLesson = Callable[[OutlineLesson, dict[str, Any]], LessonFate]


class LessonReviser:
    def __init__(self, course: CourseWriter, old: Outline, revision: Revision) -> None:
        self._course = course
        self._old = old
        self._new = revision.outline
        self._revision = revision
        self._changes = {change.key: change for change in revision.changes}
        self._rows = RevisedRows(course)
        self._order = OrderReviser(course, self._rows, revision)
        # A lesson that was never proposed, as its run stopped or it was refused, is new too.
        self.added = [
            lesson
            for lesson in filter(self._has_home, self._new.lessons)
            if self._changes[lesson.key].status == "added"
            or (course.lessons and lesson.key not in course.rows)
        ]
        self.changed = [
            lesson
            for lesson in self._new.lessons
            if lesson.key in self._rows.stored
            and (self._changes[lesson.key].status == "changed" or self._is_owed(lesson.key))
        ]

    def write(
        self, outcomes: Mapping[str, SectionOutcome], write_lesson: WriteLesson
    ) -> dict[str, LessonFate]:
        self._write_modules()
        fates: dict[str, LessonFate] = defaultdict(LessonFate)
        added, positions = {lesson.key for lesson in self.added}, {}
        if self._course.lessons:
            for lesson in self._new.lessons:
                outcome = outcomes.get(lesson.key)
                if lesson.key in self._rows.stored:
                    self._revise(lesson, outcome)
                    fates[lesson.key].failure = outcome.failure if outcome else ""
                elif lesson.key not in added:
                    fates[lesson.key].skipped = "It was dropped or deleted, so it stays out."
            housed = filter(self._has_home, self._new.lessons)
            positions = self._order.place_lessons(housed, added, self._old)
        self._rows.propose_updates()
        for key in fates.keys() & self._rows.proposed.keys():
            fates[key].key = self._rows.proposed[key]
        for lesson in self.added:
            fates[lesson.key] = write_lesson(lesson, positions.get(lesson.key, {}))
        return fates

    def remove(self) -> None:
        """Last, when the questions of what goes have gone."""
        gone = [change.key for change in self._revision.changes if change.status == "removed"]
        for key in (*gone, *self._revision.removed_modules):
            self._rows.propose_delete(key)

    def _has_home(self, lesson: OutlineLesson) -> bool:
        module = self._course.rows.get(self._new.module_of(lesson.key).key)
        return module is None or module.id is not None

    def _is_owed(self, key: str) -> bool:
        """Its rewrite failed, and nobody has since rewritten it by hand."""
        body = self._rows.stored[key].entity.roles["body"]
        return f"{key}:owed" in self._course.rows and not self._rows.is_edited(key, [body])

    def _write_modules(self) -> None:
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
                self._rows.ask(f"The new part “{module.title}” was refused: {refusal}")

    def _revise(self, lesson: OutlineLesson, outcome: SectionOutcome | None) -> None:
        course, rows, change = self._course, self._rows, self._changes[lesson.key]
        row = rows.stored[lesson.key]
        body = row.entity.roles["body"]
        written = row.entity.from_markdown(body, course.lesson_from(lesson, outcome).body)
        if change.renamed:
            rows.rename(lesson.key, lesson.title)
            rows.rename(f"{lesson.key}:place", lesson.title)
        is_verbatim = course.choices.lessons == "verbatim" and not rows.is_edited(
            lesson.key, [body]
        )
        if change.status == "changed" or (change.status == "links" and is_verbatim):
            update = rows.overwrite(lesson.key, body, written)
            course.annotate_lesson(update, lesson, outcome)
            update.reason = update.reason or "Its section has changed."
        elif outcome and outcome.lesson:
            update = rows.overwrite(lesson.key, body, written)
            course.annotate_lesson(update, lesson, outcome)
            update.reason = update.reason or "Its rewrite failed the last time."
        elif change.links and (text := _relinked(row.value(body), change.links)) != row.value(body):
            # Only addresses change, so a person's edits are safe.
            rows.update(row, body, text, "A link in its section has changed.")


def _relinked(text: str, links: Mapping[str, str]) -> str:
    spellings = {html.escape(old): html.escape(new) for old, new in links.items()} | dict(links)
    addresses = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    # Not where the old address is only the start of a longer one.
    return re.sub(rf"(?:{addresses})(?![\w/=&#%-]|[.?]\w)", lambda m: spellings[m[0]], text)
