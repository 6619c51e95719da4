"""The stored rows that a draft became, and the changes that a revision gathers for them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.revising.inquiries import Resolution
from teachers_aid.agent.revising.survey import Case
from teachers_aid.catalog import Entity
from teachers_aid.catalog.labels import word
from teachers_aid.course.columns import fit_title
from teachers_aid.course.tracking import fingerprint
from teachers_aid.errors import Refusal, explain
from teachers_aid.plan import ChangeOperation, Citation, Flag, FoundBasis
from teachers_aid.translation import gettext as _
from teachers_aid.translation import gettext_noop
from teachers_aid.validation import Row

EDITED = Flag(
    "edited_since", gettext_noop("A person has edited this since it was drafted. This replaces it.")
)
NOT_DRAFTED = Flag(
    "not_drafted", gettext_noop("This was not drafted from the source. Compare both versions.")
)
UNCONFIRMED = gettext_noop("The model left it as it is, and no second reading has confirmed that.")


class RevisedRows:
    """Each row gets one update, however many of its fields change."""

    def __init__(self, course: CourseWriter) -> None:
        self._course = course
        self._builder = course.builder
        # By the outline's key: the tracked rows that still exist. One that is gone stays gone.
        self.stored = self._find()
        # For the same keys, the key of the operation that changes the row.
        self.proposed: dict[str, str] = {}
        self._keys = {row: key for key, row in self.stored.items()}
        self._known = {(row.entity, row.pk): row for row in self.stored.values()}
        self._updates: dict[Row, ChangeOperation] = {}
        self._lessons: dict[Any, Row] = {}
        # By the key of a case: the basis that it was found to have, and those that are out of date.
        self.bases: dict[str, FoundBasis] = {}
        self.outdated: set[str] = set()
        # The keys of the items that wait for a person to keep them.
        self.left_out: list[str] = []

    def load(self, cases: Iterable[Case]) -> None:
        """The rows of these lessons, in one query."""
        ids = [case.item.id for case in cases if case.kind == "lesson"]
        if self._course.lessons:
            found = self._builder.checker.projection.find_many(self._course.lessons.content, ids)
            self._lessons = {id: self.own(row) for id, row in found.items()}

    def row_of(self, case: Case) -> Row:
        return self._lessons[case.item.id]

    def lesson_keys(self) -> dict[str, str]:
        """By the id of each lesson that we drafted, as text."""
        content = self._course.lessons.content if self._course.lessons else None
        return {str(row.id): key for key, row in self.stored.items() if row.entity is content}

    def own(self, row: Row) -> Row:
        """The Row that we hold for this stored row: the builder makes new ones after a refusal."""
        return self._known.setdefault((row.entity, row.pk), row)

    def update(self, row: Row, column: str, value: Any, reason: str = "") -> ChangeOperation:
        """Updates are proposed in the order in which they were last added to."""
        operation = self._updates.pop(row, ChangeOperation.update(row.entity.name, row.id, {}))
        self._updates[row] = operation
        operation.attributes[column] = value
        operation.reason = operation.reason or reason
        return operation

    def overwrite(self, key: str, column: str, value: Any, reason: str = "") -> ChangeOperation:
        operation = self.update(self.stored[key], column, value, reason)
        if self.is_edited(key, [column]) and EDITED not in operation.flags:
            operation.flags.append(EDITED)
        return operation

    def rename(self, key: str, title: str) -> None:
        row = self.stored.get(key)
        column = row.entity.roles.get("title", "") if row else ""
        if row and column in self._course.rows[key].written:
            self.overwrite(key, column, row.entity.from_plain(column, fit_title(row.entity, title)))

    def is_edited(self, key: str, columns: Iterable[str]) -> bool:
        row, written = self.stored[key], self._course.rows[key].written
        return any(written[c] != fingerprint(row.value(c)) for c in columns if c in written)

    def is_body_edited(self, key: str) -> bool:
        assert self._course.lessons
        return self.is_edited(key, [self._course.lessons.body_column])

    def propose_updates(self) -> None:
        updates, self._updates = self._updates, {}
        for row, operation in updates.items():
            key = self._keys.get(row, "")
            # Asked first: once the update is in the plan, the row has its values.
            was_edited = key and self.is_edited(key, operation.attributes)
            try:
                checked = self._builder.add(operation)[0]
            except Refusal as refusal:
                self.ask(
                    _("The %(word)s “%(title)s” should change, but: %(cause)s")
                    % {"word": word(row.entity.name), "title": row.label, "cause": explain(refusal)}
                )
                continue
            if EDITED in checked.flags:
                self.ask(
                    _("A person has edited “%(title)s”. Compare it with its new version.")
                    % {"title": row.label}
                )
            if key:
                self.proposed[key] = checked.key
                # Where a person's edit is kept, it stays marked as theirs.
                if EDITED in checked.flags or not was_edited:
                    tracked = self._course.rows[key]
                    tracked.before = dict(tracked.written)
                    self._course.track(key, checked)

    def ask(self, sentence: str) -> None:
        self._builder.plan.needs_action.append(sentence)

    def settle(self, case: Case, quote: str = "") -> None:
        """It agrees with the new source as it is, and from now on rests on that."""
        self._rest_on(case, case.new_basis(quote))

    def doubt(self, case: Case, *, keeps_basis: bool = False) -> None:
        """Unless its change is applied, the next revision must find it out of date again."""
        self.outdated.add(case.key)
        if not keeps_basis and (case.author != "draft" or case.kind == "question"):
            self._rest_on(case, case.old_basis() if case.is_evident else [])

    def announce(self, case: Case, resolution: Resolution, advice: str = "") -> None:
        """Nothing can be proposed for it, so a person is told."""
        is_sure = case.is_evident or resolution.reading.objects
        state = (
            _("The %(word)s “%(title)s” (id %(id)s) is out of date.")
            if is_sure
            else _("The %(word)s “%(title)s” (id %(id)s) may be out of date.")
        )
        trouble = resolution.reading.reason if resolution.reading.objects else ""
        if resolution.written:
            trouble = resolution.written.failure or _("The model wrote nothing to take its place.")
        kind = word(self._entity_of_case(case).name)
        opening = state % {"word": kind, "title": case.label, "id": case.item.id}
        self.ask(" ".join(filter(None, (opening, case.cause, advice or trouble))))
        self.doubt(case)

    def _rest_on(self, case: Case, citations: list[Citation]) -> None:
        if citations and case.author != "sheet":
            name = self._entity_of_case(case).name
            self.bases[case.key] = FoundBasis(entity=name, id=case.item.id, citations=citations)

    def _entity_of_case(self, case: Case) -> Entity:
        lessons = self._course.lessons
        return (
            lessons.content
            if lessons and case.kind == "lesson"
            else self._builder.catalog.get("question")
        )

    def _find(self) -> dict[str, Row]:
        tracked, by_entity = self._course.rows, defaultdict(list)
        for key, row in tracked.items():
            if entity := self._builder.catalog.entities.get(row.entity):
                by_entity[entity].append(key)
        rows = {}
        for entity, keys in by_entity.items():
            ids = [tracked[key].id for key in keys]
            found = self._builder.checker.projection.find_many(entity, ids)
            for key, id in zip(keys, ids, strict=True):
                if id in found:
                    rows[key] = found[id]
                    tracked[key].settle(
                        {c: fingerprint(found[id].value(c)) for c in tracked[key].before}
                    )
                else:
                    tracked[key].id = None
        return rows
