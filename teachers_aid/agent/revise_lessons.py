"""The part of a revision that changes, adds, moves and removes modules and lessons."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from teachers_aid.agent.arranging import arrange
from teachers_aid.agent.course import COURSE, CourseWriter, fingerprint, fit_title
from teachers_aid.agent.coverage import LessonFate
from teachers_aid.agent.section import SectionOutcome
from teachers_aid.catalog import Entity
from teachers_aid.catalog.layout import column_to, placed_in
from teachers_aid.checking import Row
from teachers_aid.checking.uniqueness import position_rule
from teachers_aid.errors import Refusal
from teachers_aid.outline import LessonChange, Outline, OutlineLesson, Revision
from teachers_aid.plan import ChangeOperation, Flag, is_reference

EDITED = Flag("edited_since", "A person has edited this since it was drafted. This replaces it.")
WriteLesson = Callable[[OutlineLesson, dict[str, Any]], LessonFate]


class LessonReviser:
    def __init__(self, course: CourseWriter, old: Outline, revision: Revision) -> None:
        self._course = course
        self._builder = course.builder
        self._old = old
        self._new = revision.outline
        self._revision = revision
        self._changes = {change.key: change for change in revision.changes}
        self._rows = self._find_rows()
        # One update for each row, in the order in which they can be written.
        self._updates: dict[Row, ChangeOperation] = {}
        self._keys = {row: key for key, row in self._rows.items()}
        self._known = {(row.entity, row.pk): row for row in self._rows.values()}
        self._fates: dict[str, LessonFate] = defaultdict(LessonFate)
        wanted = [lesson for lesson in self._new.lessons if self._has_home(lesson)]
        # A lesson that was never proposed, as its run stopped or it was refused, is new too.
        self.added = [
            lesson
            for lesson in wanted
            if self._changes[lesson.key].status == "added"
            or (course.lessons and lesson.key not in course.rows and not revision.is_empty)
        ]
        self.changed = [
            lesson
            for lesson in self._new.lessons
            if lesson.key in self._rows and self._changes[lesson.key].status == "changed"
        ]

    def write(
        self, outcomes: Mapping[str, SectionOutcome], write_lesson: WriteLesson
    ) -> dict[str, LessonFate]:
        if self._revision.course_renamed:
            self._rename(COURSE, self._new.title)
        for key in self._revision.renamed_modules:
            self._rename(key, self._new.module(key).title)
        self._place_modules()
        for lesson in self._new.lessons:
            if lesson.key in self._rows:
                self._revise(lesson, self._changes[lesson.key], outcomes.get(lesson.key))
            elif lesson not in self.added:
                self._fates[lesson.key].skipped = "It was dropped or deleted, so it stays out."
        positions = self._place_lessons()
        self._flush()
        for lesson in self.added:
            self._fates[lesson.key] = write_lesson(lesson, positions.get(lesson.key, {}))
        return self._fates

    def remove(self) -> None:
        """Last, when the questions of what goes have gone."""
        gone = [change.key for change in self._revision.changes if change.status == "removed"]
        for key in (*gone, *self._revision.removed_modules):
            own = [self._rows.get(name) for name in (key, f"{key}:place", f"{key}:test")]
            if own[0] is not None:
                self._delete(key, own[0], {(row.entity.name, row.id) for row in own if row})
            for name in (key, f"{key}:place", f"{key}:test"):
                self._course.rows.pop(name, None)

    def _find_rows(self) -> dict[str, Row]:
        """The tracked rows that still exist. One that is gone stays gone."""
        course, by_entity = self._course, defaultdict(list)
        for key in course.rows:
            if entity := self._entity_of(key):
                by_entity[entity].append(key)
        rows = {}
        for entity, keys in by_entity.items():
            ids = [course.rows[key].id for key in keys]
            found = self._builder.checker.projection.find_many(entity, ids)
            for key, id in zip(keys, ids, strict=True):
                if id in found:
                    rows[key] = found[id]
                else:
                    course.rows[key].id = None
        return rows

    def _entity_of(self, key: str) -> Entity | None:
        course = self._course
        if key.endswith(":test"):
            return course.quiz.holder if course.quiz else None
        if key.startswith("l") and course.lessons:
            return course.lessons.place if key.endswith(":place") else course.lessons.content
        return course.root if key == COURSE else course.module if key.startswith("m") else None

    def _has_home(self, lesson: OutlineLesson) -> bool:
        module = self._course.rows.get(self._new.module_of(lesson.key).key)
        return module is None or module.id is not None

    def _update(self, row: Row) -> ChangeOperation:
        return self._updates.setdefault(row, ChangeOperation.update(row.entity.name, row.id, {}))

    def _set(self, key: str, column: str, value: Any) -> None:
        row = self._rows[key]
        operation = self._update(row)
        operation.attributes[column] = value
        if self._is_edited(key, column) and EDITED not in operation.flags:
            operation.flags.append(EDITED)

    def _is_edited(self, key: str, column: str) -> bool:
        written = self._course.rows[key].written.get(column)
        return written is not None and written != fingerprint(self._rows[key].value(column))

    def _rename(self, key: str, title: str) -> None:
        row = self._rows.get(key)
        if row and (column := row.entity.roles.get("title")) in self._course.rows[key].written:
            assert column
            self._set(key, column, row.entity.from_plain(column, fit_title(row.entity, title)))

    def _revise(
        self, lesson: OutlineLesson, change: LessonChange, outcome: SectionOutcome | None
    ) -> None:
        course, row = self._course, self._rows[lesson.key]
        body = row.entity.roles["body"]
        if change.renamed:
            self._rename(lesson.key, lesson.title)
        is_source_text = course.choices.lessons == "verbatim"
        is_source_text = is_source_text and not self._is_edited(lesson.key, body)
        if change.status == "changed" or (change.status == "links" and is_source_text):
            self._set(lesson.key, body, course.lesson_values(lesson, outcome)[body])
            course.annotate_lesson(self._update(row), lesson, outcome)
            self._update(row).reason = self._update(row).reason or "Its section has changed."
            self._fates[lesson.key].failure = outcome.failure if outcome else ""
        elif change.links and (text := _relinked(row.value(body), change.links)) != row.value(body):
            # Only addresses change, so a person's edits are safe, and stay marked as theirs.
            self._update(row).attributes[body] = text
            self._update(row).reason = "A link in its section has changed."

    def _place_modules(self) -> None:
        course, revision = self._course, self._revision
        if course.module is None:
            self._flush()
            return
        added = [module.key for module in self._new.modules if module.key not in course.rows]
        positions = self._arrange(
            course.module,
            {course.root: course.rows[COURSE].id},
            {module.key: module.key for module in self._new.modules},
            placed=[*added, *revision.moved_modules],
            leaving=revision.removed_modules,
        )
        self._flush()
        for key in added:
            try:
                course.add_module(self._new.module(key), positions.get(key))
            except Refusal as refusal:
                self._ask(f"The new part “{self._new.module(key).title}” was refused: {refusal}")

    def _place_lessons(self) -> dict[str, dict[str, Any]]:
        course, positions = self._course, dict[str, dict[str, Any]]()
        if course.lessons is None:
            return positions
        suffix = ":place" if course.lessons.is_split else ""
        groups: dict[str, list[OutlineLesson]] = defaultdict(list)
        for lesson in filter(self._has_home, self._new.lessons):
            groups[self._new.module_of(lesson.key).key if course.module else ""].append(lesson)
        moved = {change.key for change in self._revision.changes if change.moved}
        for key in () if course.module else self._revision.moved_modules:
            moved |= {lesson.key for lesson in self._new.module(key).lessons}
        for module, lessons in groups.items():
            here = {lesson.key: lesson.key + suffix for lesson in lessons}
            containers = course.containers(module)
            for key in moved & set(here):
                if row := self._rows.get(here[key]):
                    self._move(row, containers)
            positions |= self._arrange(
                course.lessons.place,
                containers,
                here,
                placed=[key for key in here if key in moved or self._new.lesson(key) in self.added],
                leaving=[old.key + suffix for old in self._old.lessons if old.key not in here],
            )
        return positions

    def _move(self, row: Row, containers: Mapping[Entity, Any]) -> None:
        for column, id in placed_in(row.entity, {}, "", containers)[0].attributes.items():
            if is_reference(id) or str(row.value(column)) != str(id):
                self._update(row).attributes[column] = id
                self._update(row).reason = self._update(row).reason or "Its section has moved."

    def _arrange(
        self,
        entity: Entity,
        containers: Mapping[Entity, Any],
        wanted: Mapping[str, str],
        placed: Sequence[str],
        leaving: Sequence[str],
    ) -> dict[str, dict[str, Any]]:
        """Update the positions of stored rows, and return those of the rows to be created."""
        column = entity.roles.get("order")
        outer, id = next(
            ((e, id) for e, id in reversed(list(containers.items())) if column_to(entity, e)),
            (None, None),
        )
        # The row where there is one, else the outline's key, unless it was dropped.
        names: dict[str, Any] = {
            key: self._rows.get(name, key)
            for key, name in wanted.items()
            if name in self._rows or name not in self._course.rows
        }
        placed = [key for key in placed if key in names]
        if not (placed and outer and column in entity.fields):
            return {}
        assert column
        siblings: dict[Any, Row] = {}
        if not is_reference(id):
            pks = self._builder.scoped.inside(entity, outer, id).values_list("pk", flat=True)
            siblings = self._builder.checker.projection.find_many(entity, pks)
        positions = arrange(
            {self._own(row): row.value(column) or 0 for row in siblings.values()},
            list(names.values()),
            {names[key] for key in placed},
            {self._rows[name] for name in leaving if name in self._rows},
            unique=position_rule(entity) is not None,
        )
        for row, position in positions.items():
            if isinstance(row, Row):
                operation = self._update(row)
                operation.attributes[column] = position
                operation.reason = operation.reason or "It follows the source's new order."
                self._updates[row] = self._updates.pop(row)
        return {key: {column: at} for key, at in positions.items() if isinstance(key, str)}

    def _own(self, row: Row) -> Any:
        """The Row that we hold for this stored row: the builder makes new ones after a refusal."""
        return self._known.setdefault((row.entity, row.pk), row)

    def _flush(self) -> None:
        updates, self._updates = self._updates, {}
        for row, operation in updates.items():
            key = self._keys.get(row, "")
            relinked = not operation.citations and key and self._was_edited(key, operation)
            try:
                checked = self._builder.add(operation)[0]
            except Refusal as refusal:
                self._ask(f"The {row.entity.word} “{row.label}” should change, but: {refusal}")
                continue
            if EDITED in checked.flags:
                self._ask(f"A person has edited “{row.label}”. Compare it with its new version.")
            if key and (EDITED in checked.flags or not relinked):
                self._course.track(key, checked)
            if key.startswith("l"):
                self._fates[key.removesuffix(":place")].key = checked.key

    def _was_edited(self, key: str, operation: ChangeOperation) -> bool:
        return any(self._is_edited(key, column) for column in operation.attributes)

    def _delete(self, key: str, row: Row, own: set[tuple[str, Any]]) -> None:
        operation = ChangeOperation.delete(row.entity.name, row.id)
        operation.reason = "Its section is no longer in the source."
        if any(self._is_edited(key, column) for column in self._course.rows[key].written):
            operation.flags = [Flag(EDITED.code, "A person has edited this since it was drafted.")]
        gone = f"The {row.entity.word} “{row.label}” is no longer in the source"
        try:
            checked = self._builder.add(operation)[0]
        except Refusal as refusal:
            self._ask(f"{gone}, but stays: {refusal}")
            return
        if any((casualty.entity, casualty.id) not in own for casualty in checked.cascade):
            self._builder.drop(checked.key)
            self._ask(f"{gone}, but stays, as it holds other content.")

    def _ask(self, sentence: str) -> None:
        self._builder.plan.needs_action.append(sentence)


def _relinked(text: str, links: Mapping[str, str]) -> str:
    spellings = {html.escape(old): html.escape(new) for old, new in links.items()} | dict(links)
    addresses = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    # Not where the old address is only the start of a longer one.
    return re.sub(rf"(?:{addresses})(?![\w/=&#%-]|[.?]\w)", lambda m: spellings[m[0]], text)
