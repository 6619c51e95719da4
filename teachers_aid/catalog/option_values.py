"""A question's options as the host keeps them: in rows of their own, or in the question's row."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog.entity import Entity
from teachers_aid.catalog.options import OptionFields, fold_label
from teachers_aid.errors import Advice, Refusal


class Option(NamedTuple):
    text: str
    is_correct: bool
    feedback: str = ""


def write_row(entity: Entity, option: Option) -> dict[str, Any]:
    roles, key = entity.roles, entity.roles["is_correct"]
    values: dict[str, Any] = {roles["text"]: entity.from_plain(roles["text"], option.text)}
    values[key] = option.is_correct
    if not isinstance(entity.columns[key], models.BooleanField):
        values[key] = entity.config.right_score if option.is_correct else 0
    if option.feedback and "feedback" in roles:
        values[roles["feedback"]] = entity.from_plain(roles["feedback"], option.feedback)
    return values


def read_row(entity: Entity, values: Mapping[str, Any]) -> Option:
    is_correct = _is_right(values.get(entity.roles["is_correct"]))
    return Option(entity.text(values, "text"), is_correct, entity.text(values, "feedback"))


def write_fields(entity: Entity, fields: OptionFields, options: Sequence[Option]) -> dict[str, Any]:
    """Raises Refusal where the row cannot hold them."""
    _require_room(fields, options)
    config = fields.config
    homes = config.columns or [config.field or str(config.key)] * len(options)
    texts = [entity.from_plain(home, o.text) for home, o in zip(homes, options, strict=False)]
    values: dict[str, Any] = {}
    for column, text in zip_longest(config.columns, texts[: len(config.columns)]):
        values[column] = text or (None if entity.columns[column].null else "")
    if config.field:
        items = [_item(entity, fields, text, o) for text, o in zip(texts, options, strict=True)]
        labelled = {str(label): item for label, item in zip(fields.labels, items, strict=False)}
        values[config.field] = labelled if config.labelled else items
    if isinstance(config.key, list):
        rights = [option.is_correct for option in options]
        values |= dict.fromkeys(config.key, False) | dict(zip(config.key, rights, strict=False))
    elif config.key:
        names = fields.labels or texts
        keys = [name for name, option in zip(names, options, strict=False) if option.is_correct]
        values[config.key] = keys if fields.key_is_list else keys[0]
    return values


def read_fields(entity: Entity, fields: OptionFields, values: Mapping[str, Any]) -> list[Option]:
    """Whatever people typed there: an option that no key names is wrong."""
    config = fields.config
    keys = _as_list(values.get(config.key)) if isinstance(config.key, str) else []
    held = values.get(config.field or "") if fields.holds_wrong_answers else keys
    labels: Sequence[Any] = fields.labels
    if config.columns:
        held = [values.get(column) for column in config.columns]
    elif isinstance(held, dict):
        # Some databases do not keep the order of an object's keys.
        labels = sorted(held, key=lambda label: (len(label), label))
        held = [held[label] for label in labels]
    options = []
    for place, item in enumerate(_as_list(held)):
        parts = item if isinstance(item, dict) else {config.text: item}
        stored = parts.get(config.text)
        if stored is None or stored == "":
            continue
        if config.correct:
            is_correct = _is_right(parts.get(config.correct))
        elif isinstance(config.key, list):
            is_correct = _is_right(values.get(config.key[place]))
        elif fields.labels:
            is_correct = place < len(labels) and fold_label(labels[place]) in map(fold_label, keys)
        else:
            is_correct = str(stored).strip() in (str(key).strip() for key in keys)
        home = config.columns[place] if config.columns else config.field or str(config.key)
        feedback = parts.get(config.feedback) if config.feedback else ""
        text, feedback = (entity.to_plain(home, str(each)) for each in (stored, feedback or ""))
        options.append(Option(text, is_correct, feedback))
    return options


def _item(entity: Entity, fields: OptionFields, text: str, option: Option) -> Any:
    config = fields.config
    if not config.text:
        return text
    item: dict[str, Any] = {config.text: text}
    if config.correct:
        item[config.correct] = option.is_correct
    if config.feedback:
        item[config.feedback] = entity.from_plain(str(config.field), option.feedback)
    return item


def _require_room(fields: OptionFields, options: Sequence[Option]) -> None:
    keys = sum(option.is_correct for option in options)
    if keys < len(options) and not fields.holds_wrong_answers:
        raise Refusal(
            "this site keeps only the right answer of a question, and no wrong ones."
        ).advised(Advice(_("On this site, a question has only its correct answer.")))
    if keys != 1 and not fields.holds_several_keys:
        raise Refusal(
            f"this site keeps exactly one right answer, and this question has {keys}."
        ).advised(Advice(_("On this site, a question has exactly one correct answer.")))
    if not fields.fewest <= len(options) <= fields.most:
        room = f"{fields.fewest} to {fields.most}"
        room = f"exactly {fields.most}" if fields.fewest == fields.most else room
        cause = _("The number of answers that a question has on this site: %(room)s.")
        advice = Advice(cause, room="–".join(map(str, sorted({fields.fewest, fields.most}))))
        raise Refusal(
            f"this site keeps {room} answers, and this question has {len(options)}."
        ).advised(advice)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _is_right(value: Any) -> bool:
    """A score comes as text where it is a decimal, and "0" is no key."""
    try:
        return float(value or 0) > 0
    except (TypeError, ValueError):
        return str(value).lower() == "true"
