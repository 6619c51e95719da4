"""Gives a new row its slug and its position, wherever the host's own code does not."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, models
from django.db.models.signals import pre_save

from teachers_aid.apply.positions import Positions
from teachers_aid.apply.slugs import Slugs
from teachers_aid.catalog import Entity, all_rows
from teachers_aid.catalog.fields import AnyField, fills_itself, needs_value, runs_host_code
from teachers_aid.validation import Row, Step


class _Default(int):
    """A position's default, which can be told from the same number set by the host."""


class Filler:
    """For one entity. What the host may fill is left empty until all its code has run."""

    def __init__(
        self, entity: Entity, steps: Sequence[Step], database: str, kept: dict[AnyField, Any]
    ) -> None:
        """`kept` is the same for a whole plan: lessons and quizzes may number one table."""
        self._entity = entity
        self._database = database
        self._hosted = runs_host_code(entity.model)
        self._slugs: dict[str, Slugs] = {
            column: kept.setdefault(entity.columns[column], Slugs(entity, column, database))
            for column in entity.slugs
        }
        new = [step.values for step in steps if step.operation.action in ("create", "attach")]
        changed = [step.values for step in steps if step.operation.action == "update"]
        for column, slugs in self._slugs.items():
            wishes = (slugs.wish(entity, values) for values in new)
            slugs.prepare(wishes, (values[column] for values in changed if column in values))
        self._positions: Positions | None = None
        if order := entity.roles.get("order"):
            positions = kept.setdefault(entity.columns[order], Positions(entity, database))
            positions.reserve(step.row for step in steps if order in step.proposed)
            self._positions = positions
        self._late = {c for c in (*entity.slugs, order) if c and self._is_left_to_host(c)}
        self._empty_parents = {p for p in entity.links.values() if not runs_host_code(p.model)}
        self._saving: tuple[models.Model, Step, dict[str, str]] | None = None

    @contextmanager
    def listening(self) -> Iterator[None]:
        """The receiver is connected last, so it runs after the host's own."""
        if self._hosted:
            pre_save.connect(self._fill_what_is_left, sender=self._entity.model)
        try:
            yield
        finally:
            pre_save.disconnect(self._fill_what_is_left, sender=self._entity.model)

    def fill(self, row: models.Model, step: Step, validate: Callable[[], None]) -> None:
        values = step.values
        settled, provisional = {}, {}
        for column, slugs in self._slugs.items():
            wish = slugs.wish(self._entity, values)
            if column in self._late and column not in values:
                provisional[column] = wish
            elif column in values and not slugs.must_be_unique:
                settled[column] = wish
            else:
                settled[column] = slugs.claim(row, wish)
            setattr(row, column, provisional.get(column) or settled[column])
        if self._positions:
            self._start_position(self._positions, row, step)
        validate()
        for column, slug in provisional.items():
            if getattr(row, column) == slug:
                setattr(row, column, self._entity.columns[column].get_default())
        self._saving = row, step, settled
        if not self._hosted:
            self._require_free_key(row)

    def reposition(self, row: models.Model, step: Step) -> None:
        """A row that moves to another container without a position goes to its end."""
        if (positions := self._positions) and positions.column in step.proposed:
            positions.note(row)
        elif positions and positions.column in step.values:
            setattr(row, positions.column, self._next(positions, row, step))

    def _start_position(self, positions: Positions, row: models.Model, step: Step) -> None:
        column = positions.column
        if column in step.values:
            positions.note(row)
        elif column not in self._late:
            setattr(row, column, self._next(positions, row, step))
        elif not fills_itself(self._entity.columns[column]):
            default = getattr(row, column)
            setattr(row, column, _Default(default) if isinstance(default, int) else None)

    def _fill_what_is_left(self, instance: models.Model, **kwargs: Any) -> None:
        if self._saving is None or self._saving[0] is not instance:
            return
        (_, step, settled), self._saving = self._saving, None
        for column, slugs in self._slugs.items():
            slug = getattr(instance, column)
            if slug == settled.get(column, False) or fills_itself(self._entity.columns[column]):
                continue
            if not slug or slugs.must_be_unique:
                setattr(
                    instance,
                    column,
                    slugs.claim(instance, slug or slugs.wish(self._entity, step.values)),
                )
        positions = self._positions
        if positions and not fills_itself(self._entity.columns[positions.column]):
            if isinstance(getattr(instance, positions.column), _Default | None):
                setattr(instance, positions.column, self._next(positions, instance, step))
            positions.note(instance)
        self._require_free_key(instance)

    def _require_free_key(self, row: models.Model) -> None:
        """The host may have respelt the key since its check, and save() writes over a match."""
        if self._entity.has_natural_key:
            key = self._entity.key_field
            if all_rows(key.model, self._database).filter(pk=getattr(row, key.attname)).exists():
                raise IntegrityError(f"another {self._entity.word} has the same {key.name}.")

    def _next(self, positions: Positions, row: models.Model, step: Step) -> int:
        # A container that this plan made is empty, unless the host's own code filled it.
        parents = (step.values.get(column) for column in positions.shared)
        empty = any(
            isinstance(parent, Row) and parent.pk is None and parent.entity in self._empty_parents
            for parent in parents
        )
        return positions.next(row, step.row, stored_siblings=not empty)

    def _is_left_to_host(self, column: str) -> bool:
        field = self._entity.columns[column]
        # Forms always supply a required field, so the host's save() may count on its value.
        relied_on = needs_value(field) and self._entity.model.save is not models.Model.save
        return fills_itself(field) or (self._hosted and not relied_on)
