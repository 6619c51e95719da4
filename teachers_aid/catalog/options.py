"""Where a question's own row holds its options and its key."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from django.db import models

from teachers_aid.conf import OptionsConfig, QuestionType, suggest

if TYPE_CHECKING:
    from teachers_aid.catalog.entity import Entity
    from teachers_aid.catalog.fields import AnyField

MAX_OPTIONS = len(ascii_uppercase)


@dataclass(frozen=True)
class OptionFields:
    config: OptionsConfig
    # What stands for the option at each place. Empty where the key is the option's text.
    labels: tuple[Any, ...]
    fewest: int
    most: int
    key_is_list: bool

    @classmethod
    def of(cls, entity: Entity, config: OptionsConfig) -> OptionFields:
        key = entity.columns[config.key] if isinstance(config.key, str) else None
        labels = _labels(config, key)
        most = len(config.columns or labels) or (MAX_OPTIONS if config.field else 1)
        if config.field:
            most = min(most, getattr(entity.columns[config.field], "size", None) or most)
        needed = [n for n, name in enumerate(config.columns, 1) if not entity.columns[name].blank]
        if config.key_is == "apart":
            return cls(config, (), max(needed, default=1) + 1, min(most + 1, MAX_OPTIONS), False)
        key_is_list = key is not None and holds_list(key)
        if key_is_list and not (config.columns or config.field):
            most = MAX_OPTIONS
        return cls(config, labels, max(needed, default=1), most, key_is_list)

    @property
    def columns(self) -> list[str]:
        return named_columns(self.config)

    @property
    def key_is_apart(self) -> bool:
        """Then the options have no order, and the site shuffles them."""
        return self.config.key_is == "apart"

    @property
    def text_columns(self) -> list[str]:
        """Those that hold an option's words."""
        config = self.config
        if self.key_is_apart:
            return self.columns
        return config.columns or [config.field or str(config.key)]

    @property
    def holds_wrong_answers(self) -> bool:
        return bool(self.config.columns or self.config.field)

    @property
    def holds_several_keys(self) -> bool:
        return self.key_is_list or not isinstance(self.config.key, str)

    def can_hold(self, kind: QuestionType) -> bool:
        if kind == "short_answer":
            return self.fewest == 1
        if kind == "multiple_select":
            return self.holds_wrong_answers and self.holds_several_keys
        return self.holds_wrong_answers and (kind != "true_false" or self.fewest <= 2)


def named_columns(config: OptionsConfig) -> list[str]:
    keys = [config.key] if isinstance(config.key, str) else config.key or []
    return [*config.columns, *filter(None, [config.field]), *keys]


def holds_list(field: AnyField) -> bool:
    # An ArrayField is known by its attribute, as importing it needs psycopg.
    return isinstance(field, models.JSONField) or hasattr(field, "base_field")


def option_faults(entity: Entity, config: OptionsConfig) -> Iterator[tuple[str, str]]:
    """Each as the end of a sentence about the setting, and a hint."""
    if entity.name != "question":
        yield "is only for the entity 'question'.", "Take it out."
    for name in named_columns(config):
        if name not in entity.columns:
            label = entity.model._meta.label
            yield (
                f"names {name!r}, which is not a column of {label}.",
                suggest(name, entity.columns),
            )
            return
    if config.columns and config.field:
        yield "has both 'columns' and 'field'.", "Keep the one that holds the options."
    if config.field and not holds_list(entity.columns[config.field]):
        yield f"names the field {config.field!r}, which holds no list.", "Name a JSON or array one."
    if config.correct and not (config.field and config.text):
        yield "has 'correct' without 'field' and 'text'.", "They describe a list of objects."
    if (config.key is None) == (config.correct is None):
        yield "must say once which option is right.", "Give either 'key' or 'correct'."
    elif config.key_is == "apart":
        key = entity.columns[config.key] if isinstance(config.key, str) else None
        is_text = isinstance(key, models.CharField | models.TextField)
        has_wrong = (config.columns or config.field) and config.key not in config.columns
        if not (is_text and has_wrong) or config.text or config.labelled:
            hint = "Name a text column as 'key', and the wrong answers as 'columns' or 'field'."
            yield "does not keep its key apart from plain wrong answers.", hint
    elif isinstance(config.key, list):
        if len(config.key) != len(config.columns):
            yield "needs a 'key' column for each of its 'columns'.", "List them in one order."
    elif config.key:
        yield from _key_faults(config, entity.columns[config.key])


def _key_faults(config: OptionsConfig, key: AnyField) -> Iterator[tuple[str, str]]:
    kinds = (
        "Use 'column', 'letter', 'number', 'index', 'text', 'apart', or a list of the stored "
        "values."
    )
    labels = _labels(config, key)
    if config.key_is is None and (config.columns or config.field):
        yield "does not say in 'key_is' what its key holds.", kinds
    elif config.key_is == "column" and not config.columns:
        yield "has a key that names a column, and no 'columns'.", kinds
    elif config.key_is not in (None, "text") and len(labels) < max(len(config.columns), 2):
        yield f"has a 'key_is' that does not give {key.name} a valid value for each option.", kinds
    elif config.labelled and not labels:
        yield "is 'labelled', but its key is no label.", kinds
    elif isinstance(key, models.IntegerField) and not (
        labels and all(isinstance(label, int) for label in labels)
    ):
        yield f"has a 'key_is' that is no number, and {key.name} holds numbers.", kinds


def _labels(config: OptionsConfig, key: AnyField | None) -> tuple[Any, ...]:
    count = len(config.columns) or MAX_OPTIONS
    kinds: dict[str | None, Any] = {
        "column": config.columns,
        "letter": ascii_uppercase[:count],
        "number": range(1, count + 1),
        "index": range(count),
    }
    named = config.key_is if isinstance(config.key_is, list) else kinds.get(config.key_is, ())
    inner: Any = getattr(key, "base_field", key)
    if inner is None or not inner.choices:
        is_text = isinstance(inner, models.CharField | models.TextField)
        return tuple(str(label) if is_text else label for label in named)
    spellings = {fold_label(value): value for value, _ in inner.flatchoices}
    labels = []
    for label in map(fold_label, named):
        if label not in spellings:
            break
        labels.append(spellings[label])
    return tuple(labels)


def fold_label(label: Any) -> str:
    """The same for "Option 1", "option1" and "option_1"."""
    return "".join(filter(str.isalnum, str(label))).casefold()
