"""Which of the host's rows a scope may see. Every read on behalf of a scope starts here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import connections, models
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Cast, Collate, Replace

from teachers_aid import conf
from teachers_aid.catalog.entities import EntityCatalog
from teachers_aid.catalog.entity import Entity
from teachers_aid.catalog.fields import AnyField
from teachers_aid.catalog.managers import filters_rows, managed_rows, with_drafts
from teachers_aid.errors import NoSuchRow, Refusal, ScopeError
from teachers_aid.models.fields import exact_collation
from teachers_aid.scope import Scope

# Well under every database's limit on the parameters of one query.
_BATCH = 10_000


def all_rows(model: Any, database: str) -> QuerySet[Any]:
    """Past every manager: a row that a manager hides still collides, and still cascades."""
    return QuerySet(model, using=database)


def in_batches(rows: QuerySet[Any], column: str, values: Iterable[Any]) -> Iterator[Any]:
    wanted = list(values)
    for start in range(0, len(wanted), _BATCH):
        yield from rows.filter(**{f"{column}__in": wanted[start : start + _BATCH]})


def not_found(entity: Entity) -> Refusal:
    return NoSuchRow(entity.word)


def may_view(catalog: EntityCatalog, scope: Scope, entity: Entity) -> bool:
    question = catalog.entities.get("question")
    if entity.name == "question_option" and question and not may_view(catalog, scope, question):
        return False
    # As in Django's admin, whoever may change a row may see it.
    return any(scope.has_perm(entity.permission(name)) for name in ("view", "change"))


def owner_lookup(field: AnyField) -> str | None:
    """The lookup from an owner field to the user, straight or through a profile."""
    user: Any = get_user_model()._meta.concrete_model
    target: Any = field.related_model
    if target is None or target._meta.concrete_model is user:
        return field.name if target else None
    for link in target._meta.concrete_fields:
        if link.one_to_one and link.related_model._meta.concrete_model is user:
            return f"{field.name}__{link.name}"
    return None


def reaches(entity: Entity, kind: str) -> bool:
    """Whether an "owner", a "tenant" or a "manager" limits the entity or a container of it."""
    outer = (container for container in entity.containers if container is not entity)
    return _limits(entity, kind) or any(reaches(container, kind) for container in outer)


def _limits(entity: Entity, kind: str) -> bool:
    if entity.config.queryset:
        return True
    return filters_rows(entity) if kind == "manager" else getattr(entity, kind) is not None


def is_limited(entity: Entity) -> bool:
    return any(reaches(entity, kind) for kind in ("owner", "tenant", "manager"))


def anchors(entity: Entity) -> list[list[Entity]]:
    """For each limit that the entity inherits, the containers that it can inherit it from."""
    found = (
        [outer for outer in entity.containers if outer is not entity and reaches(outer, kind)]
        for kind in ("owner", "tenant")
        if not _limits(entity, kind)
    )
    return [containers for containers in found if containers]


def _as_key(column: AnyField, entity: Entity) -> Cast:
    """A generic key's column, in the type of the entity's own key."""
    key = entity.key_field
    if isinstance(key, models.UUIDField) and not isinstance(column, models.UUIDField):
        # Some databases keep a UUID without its dashes, and all read one that way.
        return Cast(Replace(column.attname, Value("-"), output_field=column), key)
    return Cast(column.attname, key)


class ScopedRows:
    def __init__(
        self, catalog: EntityCatalog, scope: Scope, *, check_permissions: bool = False
    ) -> None:
        if catalog.tenant_field and scope.tenant is None:
            raise ScopeError(
                "This site has tenants, and the scope has none. Pass tenant= to the Scope, "
                "--tenant to the command, or set TEACHERS_AID['TENANT_FROM_REQUEST']."
            )
        self.catalog = catalog
        self.scope = scope
        self.check_permissions = check_permissions

    def may_view(self, entity: Entity) -> bool:
        return not self.check_permissions or may_view(self.catalog, self.scope, entity)

    def visible(self, entity: Entity) -> QuerySet[Any]:
        rows = self.in_scope(entity)
        return rows if self.may_view(entity) else rows.none()

    def in_scope(self, entity: Entity) -> QuerySet[Any]:
        rows = self._table(entity)
        if connections[self.catalog.database].vendor == "mysql":
            # It cannot sort rows that have a large JSON value, so those are fetched when read.
            fields = entity.model._meta.concrete_fields
            rows = rows.defer(*(f.name for f in fields if f.get_internal_type() == "JSONField"))
        # As a subquery, the host's joins, annotations and deferred fields stay out of our way.
        return rows.filter(pk__in=self._ids(entity)) if is_limited(entity) else rows

    def get(self, entity: Entity, id: Any) -> models.Model:
        pk = entity.parse_id(id)
        found: models.Model | None = None
        if pk is not None:
            found = self.visible(entity).filter(pk=pk).first()
        if found is None:
            raise not_found(entity)
        return found

    def inside(self, entity: Entity, container: Entity, pk: Any) -> QuerySet[Any]:
        """The visible rows that one row holds, in the order that learners see them."""
        ways = [
            Q(**{f"{entity.columns[column].name}__pk": pk})
            for column, parent in entity.parents.items()
            if parent is container
        ]
        for group in entity.groups:
            if group.target is container:
                links = self._table(group.through).filter(**{group.far: pk})
                ways.append(Q(pk__in=links.values(group.near)))
        rows = self.visible(entity).filter(reduce(or_, ways, Q(pk__in=[])))
        return rows.order_by(entity.ordering, "pk")

    def stamp(self, entity: Entity) -> dict[str, Any]:
        """The owner and tenant of a new row."""
        values = {}
        if entity.tenant:
            values[entity.tenant.attname] = self._tenant_value(entity.tenant)
        if entity.owner and self.scope.user is not None:
            values[entity.owner.attname] = self._owner_value(entity.owner)
        elif entity.owner and not (entity.owner.null or entity.owner.attname in entity.defaults):
            raise Refusal(
                f"a {entity.word} needs an owner, and this scope has no user. Act as a user "
                "(--user in the command)."
            )
        return values

    def _ids(self, entity: Entity) -> QuerySet[Any]:
        if entity.config.queryset:
            # The host's queryset decides whose rows these are, so that colleagues can share.
            rows = self._hosts_choice(entity, entity.config.queryset)
        else:
            rows = with_drafts(self._managed(entity), self.catalog)
            if entity.owner and self.scope.user is not None and not entity.config.shared:
                rows = rows.filter(**{f"{owner_lookup(entity.owner)}__pk": self.scope.user.pk})
        if entity.tenant:
            own = self._is_tenants(entity.tenant)
            # In a lookup table, a row of no tenant is everyone's.
            common = entity.config.shared and entity.tenant.null
            rows = rows.filter(own | Q(**{entity.tenant.attname: None}) if common else own)
        rows = rows.using(self.catalog.database)
        if entity.tree_parents:
            rows = self._table(entity).filter(pk__in=rows.order_by().values("pk"))
        rows = rows.filter(self._inside_scope(entity))
        ids: QuerySet[Any] = rows.order_by().values("pk")
        return ids

    def _hosts_choice(self, entity: Entity, path: str) -> QuerySet[Any]:
        rows = conf.load(path, "queryset")(self.scope)
        table = getattr(rows, "model", None)
        if not (table and issubclass(table, entity.model._meta.concrete_model)):  # type: ignore[arg-type]
            fault = f"{path} is the 'queryset' of the entity {entity.name!r}."
            hint = f"Have it return a QuerySet of {entity.model._meta.label}."
            raise conf.SettingsError([(fault, hint)])
        chosen: QuerySet[Any] = rows.all()
        if chosen.query.combinator:
            # A union takes no further filter.
            chosen = self._table(entity).filter(
                pk__in=chosen.using(self.catalog.database).values("pk")
            )
        return chosen

    def _managed(self, entity: Entity) -> QuerySet[Any]:
        if conf.get_config().TENANT_CONTEXT:
            return entity.model._default_manager.all()
        return managed_rows(entity)

    def _inside_scope(self, entity: Entity) -> Q:
        """No parent is out of scope, and an inherited limit comes from somewhere."""
        condition = Q()
        held: list[tuple[Entity, Q]] = []
        for column, parent in entity.parents.items():
            if parent is not entity and is_limited(parent):
                name = entity.columns[column].name
                inside = Q(**{f"{name}__pk__in": self._ids(parent)})
                condition &= inside | Q(**{column: None}) if entity.columns[column].null else inside
                held.append((parent, Q(**{f"{column}__isnull": False})))
        for containers in anchors(entity):
            ways = [way for parent, way in held if parent in containers]
            condition &= reduce(or_, ways + self._linked(entity, containers))
        return condition

    def _linked(self, entity: Entity, containers: list[Entity]) -> list[Q]:
        ways = []
        for group in entity.groups:
            if group.target in containers:
                inside = {f"{group.far}__in": self._ids(group.target)}
                ways.append(
                    Q(pk__in=self._table(group.through).filter(**inside).values(group.near))
                )
        for holder in entity.holders:
            if holder in containers and holder.generic:
                links = self._table(holder).filter(
                    pk__in=self._ids(holder),
                    **{holder.generic.type_column: entity.content_type_id()},
                )
                item = _as_key(holder.columns[holder.generic.id_column], entity)
                ways.append(Q(pk__in=links.values_list(item)))
        return ways

    def _table(self, entity: Entity) -> QuerySet[Any]:
        return entity.rows(self.catalog.database)

    def _is_tenants(self, field: AnyField) -> Q:
        value = self._tenant_value(field)
        own = Q(**{field.attname: value})
        collation = exact_collation(connections[self.catalog.database])
        if collation and isinstance(field, models.CharField | models.TextField):
            # The first comparison can use the column's index, and this one tells acme from Acme.
            own &= Q(**{field.attname: Collate(Value(value), collation)})
        return own

    def _tenant_value(self, field: Any) -> Any:
        tenant = self.scope.tenant
        if not isinstance(tenant, models.Model):
            try:
                return field.to_python(tenant)
            except ValidationError:
                raise ScopeError(f"The scope's tenant {tenant!r} is not a valid key.") from None
        if field.is_relation and not isinstance(tenant, field.related_model):
            raise ScopeError(f"The scope's tenant is not a {field.related_model._meta.label}.")
        return getattr(tenant, field.target_field.attname) if field.is_relation else tenant.pk

    def _owner_value(self, field: Any) -> Any:
        owner = self.scope.user
        _, _, to_user = (owner_lookup(field) or "").partition("__")
        if to_user:
            owner = field.related_model._base_manager.filter(**{f"{to_user}__pk": owner.pk}).first()
            if owner is None:
                profile = field.related_model._meta.verbose_name
                raise Refusal(f"this user has no {profile} record, so cannot own new rows.")
        return getattr(owner, field.target_field.attname)
