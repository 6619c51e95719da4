"""The part of a revision that brings the text of stored lessons up to date."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.drafting.section import SectionOutcome
from teachers_aid.agent.revising.changes import patched
from teachers_aid.agent.revising.inquiries import Resolution
from teachers_aid.agent.revising.links import relinked
from teachers_aid.agent.revising.rows import NOT_DRAFTED, UNCONFIRMED, RevisedRows
from teachers_aid.agent.revising.survey import Case
from teachers_aid.course import Lesson
from teachers_aid.outline import OutlineLesson
from teachers_aid.plan import ChangeOperation
from teachers_aid.text.markdown import plain
from teachers_aid.translation import gettext as _


class BodyReviser:
    def __init__(self, course: CourseWriter, rows: RevisedRows) -> None:
        assert course.lessons
        self._course = course
        self._rows = rows
        self._layout = course.lessons

    def without_a_model(self, case: Case) -> str | None:
        """The new value, where code can be sure of it."""
        assert isinstance(case.item, Lesson)
        is_verbatim = self._course.choices.lessons == "verbatim"
        if case.section and is_verbatim and case.author == "draft":
            return self._verbatim(case.section)
        text: str | None = str(self._stored_body(case) or "")
        if worded := [change for change in case.changes if not change.is_of_links]:
            is_copied = case.is_evident and (is_verbatim or case.author == "other")
            body = patched(case.item.body, worded) if is_copied else None
            if body is None or case.names_a_figure_that_went(body):
                return None
            if body != case.item.body:
                # On the stored value where it can be, as that keeps a person's formatting.
                is_plain = all(
                    plain(e.new) == e.new and "<" not in e.new for c in worded for e in c.edits
                )
                exact = patched(str(text), worded) if is_plain else None
                text = exact or self._layout.stored_body(body)
        for change in (change for change in case.changes if change.is_of_links):
            assert change.old
            assert change.new
            text = text and relinked(text, change.old, change.new, self._layout.markup)
        return text

    def revise(self, case: Case, resolution: Resolution) -> None:
        written = resolution.written if resolution.written and resolution.written.lesson else None
        value = self.without_a_model(case)
        is_ours = case.section is not None and case.author == "draft"
        if value is None and written and written.lesson:
            is_same = written.lesson.body.split() == str(getattr(case.item, "body", "")).split()
            value = None if is_same else self._layout.stored_body(written.lesson.body)
            edits = (edit for change in case.changes for edit in change.edits)
            is_unread = is_same and written.lesson_reading.verdict == "unchecked"
            if is_unread and any(edit.is_of_substance for edit in edits):
                self._rows.announce(case, resolution, _(UNCONFIRMED))
                return
            if value is None and not written.lesson_reading.objects:
                value = self._stored_body(case)
        elif value is None and case.section and (is_ours or self._has_no_writer(resolution)):
            is_worded = any(not change.is_of_links for change in case.changes)
            value = self._verbatim(case.section) if is_worded and case.is_evident else None
        if value is not None and case.pictures:
            value = case.pictures.made_in(value)
        if value is None:
            self._rows.announce(case, resolution)
        elif value == self._stored_body(case):
            self._rows.settle(case)
        else:
            self._propose(case, value, resolution.written)

    def repicture(self, case: Case) -> None:
        """For a lesson whose words agree with the new source."""
        self.revise(replace(case, changes=[]), Resolution())

    def rewrite_owed(self, lesson: OutlineLesson, outcome: SectionOutcome | None) -> None:
        if outcome and outcome.lesson:
            value = self._layout.stored_body(outcome.lesson.body)
            update = self._rows.overwrite(lesson.key, self._layout.body_column, value)
            self._course.annotate_lesson(update, lesson, outcome)
            update.reason = update.reason or _("Its rewrite failed the last time.")

    def _has_no_writer(self, resolution: Resolution) -> bool:
        """Then the source's text is put beside a person's, for the reviewer to choose."""
        return resolution.written is None and self._course.choices.lessons == "verbatim"

    def _propose(self, case: Case, value: str, outcome: SectionOutcome | None) -> None:
        is_of_links = outcome is None and all(change.is_of_links for change in case.changes)
        update: ChangeOperation
        if case.section and not is_of_links:
            update = self._rows.overwrite(case.section.key, self._layout.body_column, value)
            self._course.annotate_lesson(update, case.section, outcome)
        else:
            # Where only addresses change, a person's edits are safe.
            update = self._rows.update(self._rows.row_of(case), self._layout.body_column, value)
            update.flags += [] if is_of_links or case.section else [NOT_DRAFTED]
            if outcome and outcome.lesson:
                update.second_reading = outcome.lesson_reading
        update.citations, update.outdated = case.basis_of_change(), case.item.id
        changed = (
            _("A link in its section has changed.")
            if case.changes
            else _("A picture in its section has changed.")
        )
        update.reason = changed if is_of_links else case.cause
        # A picture is compared with the edition that gave the basis, so that must stay.
        self._rows.doubt(case, keeps_basis=not case.changes)

    def _verbatim(self, section: OutlineLesson) -> str:
        body = self._course.lesson_from(section, None).body
        return self._layout.stored_body(body)

    def _stored_body(self, case: Case) -> Any:
        return self._rows.row_of(case).value(self._layout.body_column)
