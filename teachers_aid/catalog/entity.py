"""What we know about each of the host's configured models."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import models

from teachers_aid import markup
from teachers_aid.catalog.codecs import Codec
from teachers_aid.catalog.content_types import content_type_id
from teachers_aid.catalog.fields import AnyField, is_translation, must_be_given
from teachers_aid.catalog.options import OptionFields
from teachers_aid.catalog.trees import parent_key, path_table
from teachers_aid.conf import QUESTION_TYPES, EntityConfig, QuestionType, Role
from teachers_aid.pictures import links, storage
from teachers_aid.plan import to_json

# The names that drafting understands, from the outermost in.
HIERARCHY = ("curriculum", "course", "module", "lesson", "test", "question", "question_option")


@dataclass(eq=False)
class Relation:
    """A many-to-many link, seen from one side."""

    name: str
    # The attribute that holds its manager, such as `question_set` for `question`.
    accessor: str
    target: Entity
    # The link's own row, described like an entity so that it is checked like one.
    through: Entity
    # The through row's columns for this side and for the target.
    near: str
    far: str


@dataclass(eq=False)
class GenericLink:
    """A generic foreign key. In a plan its value is "$ref" or "entity:id"."""

    name: str
    type_column: str
    id_column: str
    targets: list[Entity]


@dataclass(eq=False, repr=False)
class Entity:
    """Columns are named as in a plan, so a foreign key is `course_id`."""

    name: str
    # What the host calls it.
    word: str
    model: type[models.Model]
    config: EntityConfig
    fields: dict[str, AnyField] = dataclasses.field(default_factory=dict)
    links: dict[str, Entity] = dataclasses.field(default_factory=dict)
    generic: GenericLink | None = None
    relations: dict[str, Relation] = dataclasses.field(default_factory=dict)
    draft: dict[str, Any] = dataclasses.field(default_factory=dict)
    defaults: dict[str, Any] = dataclasses.field(default_factory=dict)
    roles: dict[Role, str] = dataclasses.field(default_factory=dict)
    markup: dict[str, str] = dataclasses.field(default_factory=dict)
    # For a question whose own row holds its options.
    options: OptionFields | None = None
    codecs: dict[str, Codec] = dataclasses.field(default_factory=dict)
    owner: AnyField | None = None
    tenant: AnyField | None = None
    # Three kinds of container: a foreign key, a many-to-many link, and another's generic key.
    parents: dict[str, Entity] = dataclasses.field(default_factory=dict)
    groups: list[Relation] = dataclasses.field(default_factory=list)
    holders: list[Entity] = dataclasses.field(default_factory=list)
    # Those of `parents` that are no columns, as the row's place in a tree gives them.
    tree_parents: list[str] = dataclasses.field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Entity {self.name}>"

    @cached_property
    def columns(self) -> dict[str, AnyField]:
        """As we see them: the catalog adds stand-ins, for codecs and for tree parents."""
        return {field.attname: field for field in self.model._meta.concrete_fields}

    def rows(self, database: str) -> models.QuerySet[Any]:
        """Past every manager, with a tree parent to read and filter on like a foreign key."""
        rows: models.QuerySet[Any] = models.QuerySet(self.model, using=database)
        for column in self.tree_parents:
            key = parent_key(self.parents[column].model)
            rows = rows.annotate(**{column: key, f"{self.columns[column].name}__pk": key})
        return rows

    @property
    def ordering(self) -> str:
        """The column by which learners see siblings."""
        if order := self.roles.get("order"):
            return order
        if path_table(self.model):
            return "path"
        options = self.model._meta
        if options.order_with_respect_to:
            return "_order"
        # Only a key that counts up says which row came first.
        stamps = (f.name for f in options.concrete_fields if getattr(f, "auto_now_add", False))
        return "pk" if options.auto_field else next(stamps, "pk")

    @cached_property
    def column_names(self) -> dict[str, str]:
        """Each accepted spelling of a column, such as `course`, with its name in a plan."""
        names = {field.name: column for column, field in self.columns.items()}
        if self.generic:
            names |= dict.fromkeys(
                (self.generic.name, f"{self.generic.name}_id"), self.generic.name
            )
        return names | {column: column for column in self.columns}

    @cached_property
    def slugs(self) -> list[str]:
        """The slugs that get filled in where the host leaves them empty."""
        return [
            column
            for column, field in self.columns.items()
            if (isinstance(field, models.SlugField) or column == "slug")
            and not (field.has_default() or field.choices or column in self.defaults)
            and not is_translation(field)
        ]

    @cached_property
    def files(self) -> list[str]:
        return [name for name, field in self.columns.items() if isinstance(field, models.FileField)]

    @cached_property
    def supplied(self) -> set[str]:
        """The columns that get a value on create without being proposed."""
        scoped = (field.attname for field in (self.owner, self.tenant) if field)
        position = [self.roles["order"]] if "order" in self.roles else []
        generic = [self.generic.type_column, self.generic.id_column] if self.generic else []
        return {*self.draft, *self.defaults, *self.slugs, *scoped, *position, *generic}

    @cached_property
    def required(self) -> list[str]:
        columns = [
            column
            for column, field in self.fields.items()
            if must_be_given(self.model, field) and column not in self.supplied
        ]
        if self.generic and not self.columns[self.generic.id_column].null:
            columns.append(self.generic.name)
        return columns

    def is_link(self, column: str) -> bool:
        """Whether a "$" in its value means a reference."""
        return column in self.links or bool(self.generic and column == self.generic.name)

    @property
    def containers(self) -> list[Entity]:
        return [*self.parents.values(), *(group.target for group in self.groups), *self.holders]

    @cached_property
    def question_types(self) -> dict[QuestionType, Any]:
        """Our question types that this host can store, each with its stored value."""
        if "type" not in self.roles:
            kinds: list[QuestionType] = ["multiple_choice", "true_false"]
            if self.config.several_keys:
                kinds.insert(1, "multiple_select")
            # Beside wrong answers and without a type, accepted ones would be shown to pick from.
            if self.options and not self.options.holds_wrong_answers:
                kinds = ["short_answer"]
            return {kind: None for kind in kinds if self._can_hold(kind)}
        stated = self.config.question_types
        choices = {value for value, _ in self.columns[self.roles["type"]].flatchoices}
        return {
            kind: stated.get(kind, kind)
            for kind in filter(self._can_hold, QUESTION_TYPES)
            if kind in stated or kind in choices or not (stated or choices)
        }

    def _can_hold(self, kind: QuestionType) -> bool:
        return self.options is None or self.options.can_hold(kind)

    @cached_property
    def hidden(self) -> dict[str, Any]:
        """The draft values, in their columns' own types."""
        return {column: self.columns[column].to_python(v) for column, v in self.draft.items()}

    def is_draft(self, instance: models.Model) -> bool:
        return all(getattr(instance, column) == value for column, value in self.hidden.items())

    @cached_property
    def key_field(self) -> AnyField:
        """The field that gives the primary key its type, past any multi-table parents."""
        key: Any = self.model._meta.pk
        while key.is_relation:
            key = key.target_field
        return cast("AnyField", key)

    @property
    def has_natural_key(self) -> bool:
        return not (isinstance(self.key_field, models.AutoField) or self.key_field.has_default())

    def parse_id(self, value: Any) -> Any:
        """The primary key that a value stands for, or None where it cannot be one."""
        key = self.key_field
        if isinstance(value, models.Model):
            table: Any = self.model._meta.concrete_model
            return value.pk if isinstance(value, (table, *table._meta.get_parent_list())) else None
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool | float | dict | list) or not str(value).isprintable():
            return None
        try:
            parsed = key.to_python(value)
            key.run_validators(parsed)
        except (ValidationError, ValueError, TypeError):
            return None
        return parsed

    def snapshot(self, instance: models.Model) -> dict[str, Any]:
        """What people can edit in a row: its readable values, and the names of its files."""
        files = {column: getattr(instance, column).name or "" for column in self.files}
        return self.readable(instance) | files

    def readable(self, instance: models.Model) -> dict[str, Any]:
        """The values that a model may see, as a plan would spell them."""
        values = {column: to_json(self.stored(instance, column)) for column in self.fields}
        if self.generic:
            item = self.generic_target(instance)
            values[self.generic.name] = f"{item[0].name}:{item[1]}" if item else None
        return values

    def stored(self, instance: models.Model, column: str) -> Any:
        """With each picture of ours under its key, as in a plan."""
        return links.with_keys(self.decoded(instance, column))

    def decoded(self, instance: models.Model, column: str) -> Any:
        field: Any = self.columns[column]
        value = getattr(instance, column)
        if column in self.codecs:
            return self.codecs[column].decode(value)
        if value is not None and field.is_relation and not field.target_field.primary_key:
            return getattr(instance, field.name).pk
        return value

    def generic_target(self, instance: models.Model) -> tuple[Entity, Any] | None:
        assert self.generic
        for target in self.generic.targets:
            if target.content_type_id() == getattr(instance, self.generic.type_column):
                return target, target.parse_id(getattr(instance, self.generic.id_column))
        return None

    def content_type_id(self) -> int:
        return content_type_id(self.model._meta.concrete_model)

    @cached_property
    def label_column(self) -> str | None:
        named: tuple[Role, ...] = ("title", "prompt", "text")
        texts = [name for name, field in self.fields.items() if isinstance(field, models.CharField)]
        return next(iter([self.roles[role] for role in named if role in self.roles] + texts), None)

    def label(self, values: Mapping[str, Any]) -> str:
        """A short name for a row. Never its __str__, which may query or show hidden fields."""
        column = self.label_column or ""
        text = self.to_plain(column, str(values.get(column) or "")[:500])
        text = " ".join(links.around_pictures(text, str, lambda each: each.placeholder).split())
        return text if len(text) <= 80 else f"{text[:79]}…"

    def text(self, values: Mapping[str, Any], role: Role) -> str:
        """What the column with this role shows, as plain text."""
        column = self.roles.get(role, "")
        return self.to_plain(column, str(values.get(column) or ""))

    def to_plain(self, column: str, value: str) -> str:
        """The inverse of from_plain()."""
        if self.markup.get(column) == "html":
            # Plain text cannot show a picture from elsewhere, but must not hide that there is one.
            named = links.exchanged(
                value, lambda each: each.markup if each.key else each.placeholder
            )
            return markup.html_to_plain(named)
        return markup.unescape_markdown(value) if self.markup.get(column) == "markdown" else value

    def from_plain(self, column: str, text: str) -> str:
        """The value that shows exactly this text in the column."""
        if self.markup.get(column) == "html":
            return markup.plain_to_html(text)
        is_heading = column in (self.roles.get("title"), self.roles.get("summary"))
        if is_heading and column not in self.markup and markup.could_run(text):
            # "The ‹script› tag" reads well and does nothing, whether or not a page escapes it.
            return text.replace("<", "‹").replace(">", "›")
        return markup.plain_to_markdown(text) if self.markup.get(column) == "markdown" else text

    def from_markdown(self, column: str, text: str) -> str:
        is_plain = self.markup.get(column) == "text"
        if not storage.is_switched_off():
            text = links.without_placeholders(text)
        if is_plain:
            text = links.exchanged(text, lambda p: storage.in_place_of(p) if p.key else p.markup)
        return markup.markdown_to_plain(text) if is_plain else text

    def shows_pictures(self, column: str) -> bool:
        """A body is Markdown unless the site says otherwise, and any other field is plain text."""
        usual = "markdown" if column == self.roles.get("body") else "text"
        return self.markup.get(column, usual) != "text"

    def permission(self, action: str) -> str:
        return f"{self.model._meta.app_label}.{action}_{self.model._meta.model_name}"
