"""The part of a revision that removes the lessons and modules that the source no longer has."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.revising.history import Basis
from teachers_aid.agent.revising.rows import EDITED, NOT_DRAFTED, RevisedRows
from teachers_aid.agent.revising.survey import Case
from teachers_aid.catalog import Entity
from teachers_aid.catalog.labels import word
from teachers_aid.course.tracking import owed_key, place_key, quiz_key
from teachers_aid.errors import Refusal, explain
from teachers_aid.outline import Revision
from teachers_aid.plan import ChangeOperation, Flag
from teachers_aid.translation import gettext as _
from teachers_aid.translation import gettext_noop
from teachers_aid.validation import Row


class Remover:
    """A part stays on record while its row exists, so that a delete that was put off comes back."""

    def __init__(self, course: CourseWriter, rows: RevisedRows, revision: Revision) -> None:
        self._course = course
        self._builder = course.builder
        self._rows = rows
        self._revision = revision

    def remove(self, bases: Mapping[str, Basis], others: Iterable[Case]) -> None:
        """`others` are lessons that we did not draft, and that have lost all that they rest on."""
        course, revision = self._course, self._revision
        leaving = [change.key for change in revision.changes if change.status == "removed"]
        leaving += revision.removed_modules
        earlier = [key for key, row in course.rows.items() if row.is_leaving]
        # Lessons go before the modules that hold them.
        for key in sorted(dict.fromkeys(leaving + earlier), key=self._is_module):
            row = self._rows.stored.get(key)
            basis = bases.get(str(row.id)) if row and not self._is_module(key) else None
            if basis and basis.citations and all(each.passage == "" for each in basis.citations):
                # A person has chosen to keep it, so from now on it is theirs.
                self._forget(key)
                continue
            self._delete_part(key, basis or Basis(), is_news=key in leaving)
        for case in others:
            if delete := self._delete(self._rows.row_of(case), [NOT_DRAFTED], is_news=True):
                delete.citations, delete.outdated = case.without_basis(), case.item.id
                self._rows.left_out.append(delete.key)
                self._rows.ask(
                    _("The lesson “%(title)s” rests on text that the source has lost.")
                    % {"title": case.label}
                )
            self._rows.doubt(case)

    def _is_module(self, key: str) -> bool:
        row = self._rows.stored.get(key)
        return row is not None and row.entity is self._course.module

    def _delete_part(self, key: str, basis: Basis, *, is_news: bool) -> None:
        """With its test, unless they hold other content by now."""
        names = [name for name in (quiz_key(key), key) if name in self._rows.stored]
        if not names:
            self._forget(key)
        for name in names:
            row, tracked = self._rows.stored[name], self._course.rows[name]
            flags = [
                replace(
                    EDITED, message=gettext_noop("A person has edited this since it was drafted.")
                )
            ]
            is_lesson = name == key and not self._is_module(key)
            is_edited = self._rows.is_edited(name, tracked.written)
            delete = self._delete(row, flags if is_edited else [], is_news=is_news or is_lesson)
            if delete and is_lesson:
                delete.outdated = row.id
                delete.citations = [replace(each, passage="") for each in basis.citations]
        if names and key in self._course.rows:
            self._course.rows[key].is_leaving = True

    def _delete(self, row: Row, flags: list[Flag], *, is_news: bool) -> ChangeOperation | None:
        reason = _("Its section is no longer in the source.")
        names = {"word": word(row.entity.name), "title": row.label}
        try:
            delete = ChangeOperation.delete(row.entity.name, row.id, reason=reason, flags=flags)
            checked = self._builder.add(delete)[0]
        except Refusal as refusal:
            stays = _(
                "The %(word)s “%(title)s” is no longer in the source, but stays. %(cause)s"
            ) % (names | {"cause": explain(refusal)})
        else:
            others = [casualty.entity for casualty in checked.cascade]
            # One link is its own place in the course. A second one shows it somewhere else.
            if len(others) <= 1 and self._links_to(row.entity).issuperset(others):
                return checked
            self._builder.drop(checked.key)
            stays = (
                _(
                    "The %(word)s “%(title)s” is no longer in the source, but stays, as it "
                    "holds other content."
                )
                % names
            )
        if is_news:
            self._rows.ask(stays)
        return None

    def _forget(self, key: str) -> None:
        for name in (key, place_key(key), quiz_key(key), owed_key(key)):
            self._course.rows.pop(name, None)

    def _links_to(self, entity: Entity) -> set[str]:
        tables = self._builder.catalog.link_tables
        groups = (tables.get(group.through.model) for group in entity.groups)
        return {link.name for link in (*entity.holders, *groups) if link}
