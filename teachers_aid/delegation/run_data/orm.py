"""A store over Django models, which cannot be built without saying how it is scoped."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

from django.core.exceptions import FieldError, ImproperlyConfigured, ValidationError
from django.db.models import Model, Q, QuerySet

from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.delegation.run_data.store import RunKind, RunRecord
from teachers_aid.errors import ScopeError
from teachers_aid.plan import to_json
from teachers_aid.scope import Scope

# The lookup from a row to its tenant, or a function that gives the rows of a scope.
Rule = str | Callable[[Scope], Q]


@dataclass(frozen=True)
class Source:
    """One kind of record. A model is shown the id and the named fields, and nothing else."""

    name: str
    rows: type[Model] | QuerySet[Any]
    _: KW_ONLY
    description: str
    fields: Sequence[str]
    # Long values, such as a log, that a list leaves out.
    details: Sequence[str] = ()
    filters: Sequence[str] = ()
    # The default is the model's view permission.
    permission: str = ""

    def queryset(self) -> QuerySet[Any]:
        rows = self.rows if isinstance(self.rows, QuerySet) else self.rows._default_manager
        return rows.all()

    def kind(self) -> RunKind:
        meta = self.queryset().model._meta
        permission = self.permission or f"{meta.app_label}.view_{meta.model_name}"
        return RunKind(self.name, self.description, permission, tuple(self.filters))


def belongs_to(entity: str, lookup: str) -> Callable[[Scope], Q]:
    """The rule that a record may be read by whoever may view the entity's row at `lookup`."""

    def rule(scope: Scope) -> Q:
        catalog = get_catalog()
        visible = ScopedRows(catalog, scope, check_permissions=True).visible(catalog.get(entity))
        return Q(**{f"{lookup}__in": visible})

    return rule


class ModelStore:
    _sources: dict[str, Source]
    _rules: Mapping[str, Rule]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        raise ImproperlyConfigured(
            "Build a ModelStore with ModelStore.scoped_by(…) or ModelStore.single_tenant(…)."
        )

    @classmethod
    def single_tenant(cls, *sources: Source) -> Self:
        """Whoever has a kind's permission reads all its rows. It refuses a scope with a tenant."""
        return cls.scoped_by(_without_tenant, *sources)

    @classmethod
    def scoped_by(cls, rule: Rule | Mapping[str, Rule], /, *sources: Source) -> Self:
        """Give one rule for all the sources, or one for each by its name."""
        store = cls.__new__(cls)
        store._sources = {source.name: source for source in sources}
        store._rules = rule if isinstance(rule, Mapping) else dict.fromkeys(store._sources, rule)
        if not sources or len(store._sources) < len(sources):
            raise ImproperlyConfigured("A ModelStore needs sources, each with a name of its own.")
        for source in sources:
            _require_sound(source, store._rules.get(source.name))
        return store

    def kinds(self) -> Sequence[RunKind]:
        return [source.kind() for source in self._sources.values()]

    def find(
        self, scope: Scope, kind: str, where: Mapping[str, str], offset: int, limit: int
    ) -> Sequence[RunRecord]:
        source = self._sources.get(kind)
        if source is None or not set(where) <= set(source.filters):
            return []
        return _records(self._rows(scope, source, where)[offset : offset + limit], source.fields)

    def get(self, scope: Scope, kind: str, id: str) -> RunRecord | None:
        source = self._sources.get(kind)
        if source is None:
            return None
        rows = self._rows(scope, source, {"pk": id})[:1]
        return next(iter(_records(rows, [*source.fields, *source.details])), None)

    def _rows(self, scope: Scope, source: Source, where: Mapping[str, str]) -> QuerySet[Any]:
        rows, rule = source.queryset(), self._rules[source.name]
        own = rule(scope) if callable(rule) else _of_tenant(rule, scope)
        # As a subquery, the rule's joins cannot repeat a row or inflate the source's counts.
        rows = rows.filter(pk__in=rows.model._base_manager.filter(own).values("pk"))
        order = rows.query.order_by or rows.model._meta.ordering or ()
        rows = rows.order_by(*order, "-pk")
        if not all(value.isprintable() for value in where.values()):
            return rows.none()
        try:
            return rows.filter(**where)
        except (ValueError, ValidationError):
            # No row has a value that its column cannot hold.
            return rows.none()


def _of_tenant(lookup: str, scope: Scope) -> Q:
    # Filtering on None would give the rows that have no tenant.
    return Q(pk__in=[]) if scope.tenant is None else Q(**{lookup: scope.tenant})


def _without_tenant(scope: Scope) -> Q:
    if scope.tenant is not None:
        raise ScopeError("This site has tenants, so its run data needs ModelStore.scoped_by(…).")
    return Q()


def _records(rows: QuerySet[Any], fields: Sequence[str]) -> list[RunRecord]:
    keys = ["id", *fields]
    return [dict(zip(keys, to_json(row), strict=True)) for row in rows.values_list("pk", *fields)]


def _require_sound(source: Source, rule: Rule | None) -> None:
    where = f"The run data {source.name!r}"
    if not (rule and (callable(rule) or isinstance(rule, str))):
        raise ImproperlyConfigured(f"{where} has no rule that says whose rows are whose.")
    # Filtering on a hidden field would let a model find out its values by guessing.
    if hidden := [name for name in source.filters if name not in source.fields]:
        raise ImproperlyConfigured(f"{where} filters on {hidden[0]!r}, which is not in its fields.")
    try:
        tenant = [rule] if isinstance(rule, str) else []
        source.queryset().values(*source.fields, *source.details, *tenant)
    except FieldError as error:
        raise ImproperlyConfigured(f"{where} is wrong: {error}") from None
