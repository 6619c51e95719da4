"""A question's options as the host keeps them: in rows of their own, or in the question's row."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple
from zlib import crc32

from django.db import models
from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog.entity import Entity
from teachers_aid.catalog.options import OptionFields, fold_label
from teachers_aid.errors import Advice, Refusal
from teachers_aid.quality.options import depends_on_order
from teachers_aid.quality.ordering import order_options


class Option(NamedTuple):
    text: str
    is_correct: bool
    feedback: str = ""


def write_row(entity: Entity, option: Option) -> dict[str, Any]:
    roles, key = entity.roles, entity.roles["is_correct"]
    values: dict[str, Any] = {roles["text"]: entity.from_plain(roles["text"], option.text)}
    values[key] = option.is_correct
    if pair := entity.config.key_values:
        values[key] = pair[not option.is_correct]
    elif not isinstance(entity.columns[key], models.BooleanField):
        values[key] = entity.config.right_score if option.is_correct else 0
    if option.feedback and "feedback" in roles:
        values[roles["feedback"]] = entity.from_plain(roles["feedback"], option.feedback)
    return values


def read_row(entity: Entity, values: Mapping[str, Any]) -> Option:
    key, pair = entity.roles["is_correct"], entity.config.key_values
    # A new row that leaves it out gets the column's default, which may mean right.
    stored = values[key] if key in values else entity.columns[key].get_default()
    is_correct = _is_same(stored, pair[0]) if pair else _is_right(stored)
    return Option(entity.text(values, "text"), is_correct, entity.text(values, "feedback"))


def write_fields(entity: Entity, fields: OptionFields, options: Sequence[Option]) -> dict[str, Any]:
    """Raises Refusal where the row cannot hold them."""
    _require_room(fields, options)
    config = fields.config
    values: dict[str, Any] = {}
    if fields.key_is_apart:
        right, *options = sorted(_in_own_order(options), key=lambda each: not each.is_correct)
        values[str(config.key)] = entity.from_plain(str(config.key), right.text)
    homes = config.columns or [config.field or str(config.key)] * len(options)
    texts = [entity.from_plain(home, o.text) for home, o in zip(homes, options, strict=False)]
    for column, text in zip_longest(config.columns, texts[: len(config.columns)]):
        values[column] = text or (None if entity.columns[column].null else "")
    if config.field:
        items = [_item(entity, fields, text, o) for text, o in zip(texts, options, strict=True)]
        labelled = {str(label): item for label, item in zip(fields.labels, items, strict=False)}
        values[config.field] = labelled if config.labelled else items
    if isinstance(config.key, list):
        rights = [option.is_correct for option in options]
        values |= dict.fromkeys(config.key, False) | dict(zip(config.key, rights, strict=False))
    elif config.key and not fields.key_is_apart:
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
    if not fields.key_is_apart:
        return options
    right = [Option(entity.to_plain(str(config.key), str(key)), True) for key in keys if key != ""]
    return _in_own_order([*right, *(option for option in options if not option.is_correct)])


def _in_own_order(options: Sequence[Option]) -> list[Option]:
    """For a site that keeps none. It rests on the words alone, so it never gives the key away."""
    texts = sorted(option.text for option in options)
    ordered = order_options("", texts[:1], texts[1:], crc32(ascii(texts).encode()))
    places = [text for text, _is_key in ordered]
    return sorted(options, key=lambda option: places.index(option.text))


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
    if fields.key_is_apart and any(depends_on_order(option.text) for option in options):
        raise Refusal(
            "this site keeps answers in no order, so none can name others by their letters."
        ).advised(Advice(_("On this site, an answer cannot name others by their letters.")))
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


def _is_same(stored: Any, value: Any) -> bool:
    try:
        return float(stored) == float(value)
    except (TypeError, ValueError):
        return str(stored).strip().casefold() == str(value).casefold()


def _is_right(value: Any) -> bool:
    """A score comes as text where it is a decimal, and "0" is no key."""
    try:
        return float(value or 0) > 0
    except (TypeError, ValueError):
        return str(value).lower() == "true"
