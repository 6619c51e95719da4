"""The stored rows that a draft became, and the changes that a revision gathers for them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from teachers_aid.agent.drafting.course import COURSE, CourseWriter, fingerprint
from teachers_aid.catalog import Entity
from teachers_aid.course.columns import fit_title
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, Flag
from teachers_aid.validation import Row

EDITED = Flag("edited_since", "A person has edited this since it was drafted. This replaces it.")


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

    def propose_updates(self) -> None:
        updates, self._updates = self._updates, {}
        for row, operation in updates.items():
            key = self._keys.get(row, "")
            # Asked first: once the update is in the plan, the row has its values.
            was_edited = key and self.is_edited(key, operation.attributes)
            try:
                checked = self._builder.add(operation)[0]
            except Refusal as refusal:
                self.ask(f"The {row.entity.word} “{row.label}” should change, but: {refusal}")
                continue
            if EDITED in checked.flags:
                self.ask(f"A person has edited “{row.label}”. Compare it with its new version.")
            if key:
                self.proposed[key.removesuffix(":place")] = checked.key
                # Where a person's edit is kept, it stays marked as theirs.
                if EDITED in checked.flags or not was_edited:
                    self._course.track(key, checked)

    def propose_delete(self, key: str) -> None:
        """Of a part of the outline, with its test, unless they hold other content by now."""
        for name in (f"{key}:test", key):
            if name in self.stored:
                self._delete(name)
        for name in (key, f"{key}:place", f"{key}:test", f"{key}:owed"):
            self._course.rows.pop(name, None)

    def ask(self, sentence: str) -> None:
        self._builder.plan.needs_action.append(sentence)

    def _delete(self, key: str) -> None:
        row = self.stored[key]
        operation = ChangeOperation.delete(row.entity.name, row.id)
        operation.reason = "Its section is no longer in the source."
        if self.is_edited(key, self._course.rows[key].written):
            operation.flags = [Flag(EDITED.code, "A person has edited this since it was drafted.")]
        gone = f"The {row.entity.word} “{row.label}” is no longer in the source"
        try:
            checked = self._builder.add(operation)[0]
        except Refusal as refusal:
            self.ask(f"{gone}, but stays: {refusal}")
            return
        others = [casualty.entity for casualty in checked.cascade]
        # One link is its own place in the course. A second one shows it somewhere else.
        if len(others) > 1 or not self._links_to(row.entity).issuperset(others):
            self._builder.drop(checked.key)
            self.ask(f"{gone}, but stays, as it holds other content.")

    def _links_to(self, entity: Entity) -> set[str]:
        tables = self._builder.catalog.link_tables
        groups = (tables.get(group.through.model) for group in entity.groups)
        return {link.name for link in (*entity.holders, *groups) if link}

    def _find(self) -> dict[str, Row]:
        tracked, by_entity = self._course.rows, defaultdict(list)
        for key in tracked:
            if entity := self._entity_of(key):
                by_entity[entity].append(key)
        rows = {}
        for entity, keys in by_entity.items():
            ids = [tracked[key].id for key in keys]
            found = self._builder.checker.projection.find_many(entity, ids)
            for key, id in zip(keys, ids, strict=True):
                if id in found:
                    rows[key] = found[id]
                else:
                    tracked[key].id = None
        return rows

    def _entity_of(self, key: str) -> Entity | None:
        course = self._course
        if key.endswith(":test"):
            return course.quiz.holder if course.quiz else None
        if key.startswith("l") and course.lessons:
            return course.lessons.place if key.endswith(":place") else course.lessons.content
        return course.root if key == COURSE else course.module if key.startswith("m") else None
