"""Builds the catalog from the settings, and collects every fault on the way."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from django.apps import apps
from django.core.signals import setting_changed
from django.db import models, router
from django.dispatch import receiver

from teachers_aid.catalog import conventions
from teachers_aid.catalog.codecs import Codec
from teachers_aid.catalog.entities import EntityCatalog
from teachers_aid.catalog.entity import HIERARCHY, Entity, GenericLink, Relation
from teachers_aid.catalog.fields import AnyField
from teachers_aid.catalog.options import OptionFields, option_faults
from teachers_aid.catalog.trees import path_table, stand_in_key, tree_columns
from teachers_aid.conf import Config, EntityConfig, SettingsError, get_config, suggest

# A message and its hint.
Fault = tuple[str, str]


def setting(name: str, key: str = "") -> str:
    return f"TEACHERS_AID['ENTITIES'][{name!r}]" + (f"[{key!r}]" if key else "")


@cache
def get_catalog() -> EntityCatalog:
    """Raises ImproperlyConfigured, since production servers run no system checks."""
    catalog, misnamed = build_catalog(get_config())
    app: Any = apps.get_app_config("teachers_aid")
    if faults := misnamed or app.faults_of(catalog):
        raise SettingsError(faults)
    return catalog


@receiver(setting_changed)
def _forget_catalog(**kwargs: Any) -> None:
    get_catalog.cache_clear()


def build_catalog(config: Config) -> tuple[EntityCatalog, list[Fault]]:
    """With the names in the settings that stand for nothing. The system checks find the rest."""
    builder = _Builder(config)
    return builder.build(), builder.faults


class _Builder:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.faults: list[Fault] = []
        database = router.db_for_write(apps.get_model("teachers_aid.Proposal"))
        self.catalog = EntityCatalog({}, database)

    def build(self) -> EntityCatalog:
        for name, config in self.config.ENTITIES.items():
            self._add(name, config)
        if self.faults:
            return self.catalog
        for entity in self.catalog:
            entity.owner = self._field(entity, "owner", entity.config.owner)
            entity.tenant = self._field(entity, "tenant", entity.config.tenant)
        tenants = [entity.tenant for entity in self.catalog if entity.tenant]
        for entity in self.catalog:
            # A row that left its own copy of the tenant empty would be lost to the site.
            entity.tenant = entity.tenant or _twin(entity, tenants)
            self._read_columns(entity)
        for name, relations in self.config.RELATIONS.items():
            self._read_relations(name, relations)
        for entity in self.catalog:
            self._find_containers(entity)
        for entity in self.catalog:
            self._find_generic_targets(entity)
        return self.catalog

    def _add(self, name: str, config: EntityConfig) -> None:
        try:
            model = apps.get_model(config.model)
        except (LookupError, ValueError):
            known = [model._meta.label for model in apps.get_models()]
            fault = f"{setting(name)} names the model {config.model!r}, which is not installed."
            self.faults.append((fault, suggest(config.model, known)))
            return
        if same := next((other for other in self.catalog if other.model is model), None):
            fault = f"The entities {same.name!r} and {name!r} name the same model."
            self.faults.append((fault, "Keep one, or give each a proxy model of its own."))
        if model._meta.is_composite_pk:
            fault = f"{setting(name)} names a model with a composite primary key."
            self.faults.append((fault, "Take it out. If it is a link, list it in RELATIONS."))
        word = self.config.VOCABULARY.get(name, name.replace("_", " "))
        self.catalog.entities[name] = Entity(name, word, model, config)

    def _read_columns(self, entity: Entity) -> None:
        config = entity.config
        entity.generic = generic_link(entity.model)
        for column, hooks in self._by_column(entity, "codecs", config.codecs).items():
            entity.codecs[column] = Codec(entity.columns[column], hooks)
            entity.columns[column] = entity.codecs[column].stand_in()
        entity.defaults = self._by_column(entity, "defaults", config.defaults)
        entity.markup = self._by_column(entity, "markup", config.markup)
        entity.draft = self._by_column(entity, "draft", config.draft or {})
        if "is_published" in entity.columns:
            entity.draft["is_published"] = False
        stated = {
            role: field.attname
            for role, name in config.roles.items()
            if (field := self._field(entity, "roles", name))
        }
        self._choose_fields(entity)
        self._read_options(entity)
        taken = [*stated.values(), *(entity.options.columns if entity.options else ())]
        entity.roles = conventions.infer_roles(entity, taken) | stated

    def _read_options(self, entity: Entity) -> None:
        if (config := entity.config.options) is None:
            return
        if faults := list(option_faults(entity, config)):
            where = setting(entity.name, "options")
            self.faults += [(f"{where} {fault}", hint) for fault, hint in faults]
            return
        entity.options = OptionFields.of(entity, config)
        entity.fields |= {column: entity.columns[column] for column in entity.options.columns}

    def _choose_fields(self, entity: Entity) -> None:
        withheld = {*entity.draft, *(f.attname for f in (entity.owner, entity.tenant) if f)}
        # Given the id of a stored row, save() would write over it.
        withheld |= {c for c, f in entity.columns.items() if isinstance(f, models.AutoField)}
        withheld |= tree_columns(entity.model)
        if entity.generic:
            withheld |= {entity.generic.type_column, entity.generic.id_column}
        if entity.config.fields is None:
            chosen = [
                field
                for field in entity.columns.values()
                if conventions.is_offered_by_default(field)
                and (not field.is_relation or self.catalog.for_model(field.related_model))
            ]
        else:
            generic = entity.generic.name if entity.generic else None
            names = (name for name in entity.config.fields if name != generic)
            chosen = [field for name in names if (field := self._field(entity, "fields", name))]
        entity.fields = {f.attname: f for f in chosen if f.attname not in withheld}
        entity.links = self._links(entity.fields)

    def _links(self, fields: Mapping[str, AnyField]) -> dict[str, Entity]:
        return {
            column: target
            for column, field in fields.items()
            if field.is_relation
            and not field.remote_field.parent_link  # type: ignore[union-attr]
            # Such as Wagtail's alias_of, which can name a page of any kind.
            and not (field.model is field.related_model is path_table(field.model))
            and (target := self.catalog.for_model(field.related_model))
        }

    def _read_relations(self, name: str, relations: Iterable[str]) -> None:
        where = f"TEACHERS_AID['RELATIONS'][{name!r}]"
        if name not in self.catalog.entities:
            self.faults.append((f"{where} is not an entity.", suggest(name, self.catalog.entities)))
            return
        entity = self.catalog.entities[name]
        known = self._many_to_many(entity)
        for relation in relations:
            if relation in known:
                entity.relations[relation] = replace(known[relation], name=relation)
            else:
                fault = f"{where} lists {relation!r}, which is no many-to-many link to an entity."
                self.faults.append((fault, suggest(relation, known)))

    def _many_to_many(self, entity: Entity) -> dict[str, Relation]:
        found = {}
        for side in entity.model._meta.get_fields():
            target = self.catalog.for_model(side.related_model) if side.many_to_many else None
            if target is None:
                continue
            link: Any = side
            field = link.field if side.auto_created else link
            ends = [field.m2m_field_name(), field.m2m_reverse_field_name()]
            through = field.remote_field.through
            near, far = (through._meta.get_field(end).attname for end in ends)
            name = link.get_accessor_name() if side.auto_created else side.name
            if side.auto_created:
                near, far = far, near
            row = self._through(f"{entity.name}.{name}", through, {near: entity, far: target})
            found[name] = found[side.name] = Relation(name, name, target, row, near, far)
        return found

    def _through(self, name: str, model: type[models.Model], ends: dict[str, Entity]) -> Entity:
        near, far = ends.values()
        config = EntityConfig(model=model._meta.label, fields=None)
        through = Entity(name, f"link from {near.word} to {far.word}", model, config)
        for role in ("owner", "tenant"):
            twin = _twin(through, filter(None, (getattr(near, role), getattr(far, role))))
            setattr(through, role, twin if twin and twin.attname not in ends else None)
        self._choose_fields(through)
        through.links |= ends
        through.fields |= {column: through.columns[column] for column in ends}
        # Positions count within the outer side, whichever side the relation is named from.
        outer = far if conventions.is_outside(far, near) else near
        through.parents = dict([next(end for end in ends.items() if end[1] is outer)])
        through.roles = conventions.infer_roles(through, ())
        return through

    def _find_containers(self, entity: Entity) -> None:
        links = self._links(entity.columns)
        groups = self._many_to_many(entity)
        stated = entity.config.parent
        if stated is None:
            entity.parents = conventions.infer_parents(entity, links)
            kind = self._kind_of(entity)
            if kind.name in ("module", "lesson", "test", "question"):
                outer = (g for g in groups.values() if conventions.is_outside(g.target, kind))
                needed = not entity.parents or kind.name == "question"
                entity.groups = list(dict.fromkeys(outer)) if needed else []
        in_tree = _tree_parents(entity, self.catalog)
        if stated is None and not entity.parents:
            _place_in_tree(entity, conventions.infer_tree_parents(entity, in_tree.values()))
        names = [stated] if isinstance(stated, str) else stated or []
        _place_in_tree(entity, [in_tree[name] for name in names if name in in_tree])
        for name in names:
            column = entity.column_names.get(name, "")
            if column in links:
                entity.parents[column] = links[column]
            elif name in groups:
                entity.groups.append(groups[name])
            elif name in in_tree:
                continue
            elif name not in self.catalog.entities or not self.catalog.entities[name].generic:
                fault = f"{setting(entity.name, 'parent')} {name!r} is no link to an entity."
                known = [*(entity.columns[column].name for column in links), *groups, *in_tree]
                self.faults.append((fault, suggest(name, known)))
        # A row cannot be proposed without saying what it goes in.
        entity.fields |= {column: entity.columns[column] for column in entity.parents}
        entity.links |= entity.parents

    def _kind_of(self, entity: Entity) -> Entity:
        """An essay question in a table of its own sits in a quiz as any question does."""
        tables = set(entity.model._meta.get_parent_list())
        named = (other for other in self.catalog if other.name in HIERARCHY)
        kin = (e for e in named if tables & {e.model, *e.model._meta.get_parent_list()})
        return entity if entity.name in HIERARCHY else next(kin, entity)

    def _find_generic_targets(self, entity: Entity) -> None:
        if not entity.generic:
            return
        type_field: Any = entity.columns[entity.generic.type_column]
        limit = type_field.get_limit_choices_to()
        names = conventions.limited_to(limit)
        for target in self.catalog:
            loose = not (
                target.parents or target.groups or target.config.shared or target is entity
            )
            loose = loose and target.name not in ("curriculum", "course", "module")
            loose = loose and target not in entity.parents.values()
            private = target.model._meta.private_fields
            listed = target.model._meta.model_name in names or any(
                field.one_to_many and field.related_model is entity.model for field in private
            )
            # Where nothing says what the key may hold, a quiz is not taken for a lesson's item.
            if listed or (loose and not names and target.name not in ("test", "question")):
                entity.generic.targets.append(target)
                if loose and entity.parents:
                    target.holders.append(entity)

    def _field(self, entity: Entity, key: str, name: str | None) -> AnyField | None:
        if name is None:
            return None
        if field := entity.columns.get(entity.column_names.get(name, "")):
            return field
        label = entity.model._meta.label
        fault = f"{setting(entity.name, key)} names {name!r}, which is not a column of {label}."
        hint = suggest(name, [field.name for field in entity.columns.values()])
        if name in (link.name for link in entity.model._meta.many_to_many):
            hint = "A many-to-many link belongs in TEACHERS_AID['RELATIONS'], or in a 'queryset'."
        elif key in ("owner", "tenant") and "__" in name:
            hint = f"Leave it out: the {key} is inherited through 'parent'."
        self.faults.append((fault, hint))
        return None

    def _by_column(self, entity: Entity, key: str, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            field.attname: value
            for name, value in values.items()
            if (field := self._field(entity, key, name))
        }


def _tree_parents(entity: Entity, catalog: EntityCatalog) -> dict[str, Entity]:
    """The entities whose rows this one's can hang under, with no foreign key."""
    table = path_table(entity.model)
    return {
        other.name: other
        for other in (catalog if table else ())
        if path_table(other.model) is table and other.name not in entity.column_names
    }


def _place_in_tree(entity: Entity, parents: list[Entity]) -> None:
    for parent in parents:
        key = stand_in_key(entity.model, parent.name, parent.model, null=len(parents) > 1)
        entity.columns[key.attname], entity.parents[key.attname] = key, parent
        entity.column_names |= dict.fromkeys((key.name, key.attname), key.attname)
        entity.tree_parents.append(key.attname)


def _twin(entity: Entity, fields: Iterable[AnyField]) -> AnyField | None:
    """The entity's column that has the name and the target of one of these."""
    for field in fields:
        own = entity.columns.get(field.attname)
        if own and own.related_model is field.related_model:
            return own
    return None


def generic_link(model: type[models.Model]) -> GenericLink | None:
    for field in model._meta.private_fields:
        if hasattr(field, "ct_field") and field.many_to_one:
            type_column = model._meta.get_field(field.ct_field).attname  # type: ignore[union-attr]
            return GenericLink(field.name, type_column, field.fk_field, [])
    return None
