"""What a review needs to know of the site's own rows, read in bulk as the proposal's author."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from typing import Any

from django.apps import apps
from django.db.models import Model
from django.urls import NoReverseMatch, reverse

from teachers_aid.catalog import Entity, ScopedRows, get_catalog, in_batches
from teachers_aid.course import QuestionLayout
from teachers_aid.course.proposed_questions import StoredOptions, stored_options
from teachers_aid.errors import ScopeError
from teachers_aid.models import Proposal
from teachers_aid.plan import is_reference
from teachers_aid.proposals.presenter.items import Address, Item
from teachers_aid.scope import Scope


class SiteRows:
    """It finds nothing where the author no longer exists, so that the record can still be read."""

    def __init__(self, proposal: Proposal) -> None:
        self._catalog = get_catalog()
        self._scoped: ScopedRows | None = None
        with suppress(ScopeError):
            self._scoped = ScopedRows(self._catalog, proposal.get_scope())

    def find(self, addresses: Iterable[Address]) -> dict[Address, Model]:
        wanted: dict[Entity, set[Any]] = defaultdict(set)
        for name, id in addresses:
            if entity := self._catalog.entities.get(name):
                wanted[entity].add(entity.parse_id(id))
        if self._scoped is None:
            return {}
        with self._as_author():
            return {
                (entity.name, str(row.pk)): row
                for entity, pks in wanted.items()
                for row in in_batches(self._scoped.in_scope(entity), "pk", pks - {None})
            }

    def labels(self, items: Sequence[Item]) -> dict[Address, str]:
        """For the stored rows that these items link to."""
        found = self.find(self._linked(items))
        return {at: self._catalog.entities[at[0]].label(vars(row)) for at, row in found.items()}

    def options(self, items: Sequence[Item]) -> dict[str, StoredOptions]:
        layout = QuestionLayout.of(self._catalog)
        if layout is None or self._scoped is None:
            return {}
        ids = (item.lead.id for item in items if item.entity is layout.question)
        with self._as_author():
            return stored_options(self._scoped, layout, ids)

    def unpublished(self, items: Sequence[Item]) -> list[Item]:
        """Of applied items, those with a new row that is still hidden from learners."""
        entities = self._catalog.entities
        made = {
            (operation.entity, str(row.result_id)): item
            for item in items
            for row, operation in zip(item.rows, item.operations, strict=True)
            if operation.action == "create"
            and operation.entity in entities
            and entities[operation.entity].draft
        }
        hidden = {made[at] for at, row in self.find(made).items() if entities[at[0]].is_draft(row)}
        return [item for item in items if item in hidden]

    def _linked(self, items: Sequence[Item]) -> Iterator[Address]:
        for operation in (operation for item in items for operation in item.operations):
            entity = self._catalog.entities.get(operation.entity)
            for values in (operation.before or {}, operation.values_after):
                for column, target in entity.links.items() if entity else ():
                    if values.get(column) is not None and not is_reference(values[column]):
                        yield target.name, str(values[column])

    def _as_author(self) -> Any:
        return self._scoped.scope.tenant_context() if self._scoped else nullcontext()


def hidden_with(unpublished: Sequence[Item], items: Sequence[Item]) -> set[Item]:
    """Those and all that is inside them. `items` are in the order of an outline."""
    hidden = set(unpublished)
    for item in items:
        if item.parent in hidden:
            hidden.add(item)
    return hidden


def has_admin_page(entity: Entity, scope: Scope) -> bool:
    return bool(_admin_url(entity, scope, "0"))


def page_of(entity: Entity, row: Any, scope: Scope) -> str:
    """The admin comes first: that is where a row is published, and the site may hide a draft."""
    own = getattr(row, "get_absolute_url", str)
    return _admin_url(entity, scope, row.pk) or str(own() or "")


def _admin_url(entity: Entity, scope: Scope, pk: Any) -> str:
    if not (apps.is_installed("django.contrib.admin") and getattr(scope.user, "is_staff", False)):
        return ""
    from django.contrib.admin.utils import quote

    meta = entity.model._meta
    if any(scope.has_perm(entity.permission(action)) for action in ("view", "change")):
        with suppress(NoReverseMatch):
            return reverse(f"admin:{meta.app_label}_{meta.model_name}_change", args=[quote(pk)])
    return ""
