"""An operation's values as a person reads them."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db import models
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from teachers_aid.catalog import Entity
from teachers_aid.plan import ChangeOperation, to_json
from teachers_aid.proposals.presenter import rendering
from teachers_aid.proposals.presenter.diff import word_diff
from teachers_aid.proposals.presenter.items import Address, address
from teachers_aid.proposals.wording import QUESTION_TYPES, field_label, named
from teachers_aid.storable import without_overrides

_SHORT_CHARS = 60


@dataclass(frozen=True)
class Shown:
    label: str
    # None unless the operation changes it, and the reader may see what it was.
    before: str | None
    after: str
    # The plan does not give it: the site fills it in.
    is_default: bool = False

    def __str__(self) -> str:
        return f"{self.label}: {self.after}"

    @property
    def html(self) -> SafeString:
        if self.before is None:
            return escape(self.after)
        return word_diff(self.before, self.after)

    @property
    def is_long(self) -> bool:
        return len(self.before or "") + len(self.after) > _SHORT_CHARS


class Values:
    """`entity` is None where the site's settings no longer describe the row."""

    def __init__(
        self, entity: Entity | None, operation: ChangeOperation, names: Mapping[Address, str]
    ) -> None:
        self._entity = entity
        self._operation = operation
        self._names = names
        self._before = operation.before or {}
        self._after = self._before | operation.attributes

    def is_changed(self, column: str) -> bool:
        is_set = bool(self._before) and column in self._operation.attributes
        old, new = self._before.get(column), self._after.get(column)
        are_texts = isinstance(old, str) and isinstance(new, str)
        return is_set and (_plain(old) != _plain(new) if are_texts else old != new)

    def shown(self, column: str) -> Shown:
        label, new = field_label(self._entity, column), self._text(column, self._after.get(column))
        if not self.is_changed(column):
            return Shown(label, None, new)
        old = self._text(column, self._before.get(column))
        # Where what differs does not show, the values are compared as they are stored.
        return self.stored(column) if old == new else Shown(label, old, new)

    def stored(self, column: str) -> Shown:
        """With its markup, if it has any."""
        old = _plain(self._before.get(column)) if self.is_changed(column) else None
        return Shown(field_label(self._entity, column), old, _plain(self._after.get(column)))

    def others(self, shown: Collection[str | None]) -> Iterator[Shown]:
        """Every further value that the operation writes, or that a delete takes away."""
        operation = self._operation
        hidden = {*shown, *(self._entity.draft if self._entity else ())}
        values = self._before if operation.action == "delete" else operation.attributes
        for column, value in values.items():
            may_clear = operation.action == "update" and not self._before
            is_news = value not in ("", None) or self.is_changed(column) or may_clear
            if is_news and column not in hidden:
                fact = self.shown(column)
                yield fact if fact.before or fact.after else replace(fact, after=_("(empty)"))
        for column, text in self._defaults():
            if text and column not in hidden:
                yield Shown(field_label(self._entity, column), None, text, is_default=True)

    def _defaults(self) -> Iterator[tuple[str, str]]:
        """Those of the settings, and the model's own for what the plan could have given."""
        entity = self._entity
        if entity is None or self._operation.action not in ("create", "attach"):
            return
        own = {
            column: field.default if field.has_default() else field.db_default
            for column, field in entity.fields.items()
            if column not in entity.supplied and (field.has_default() or field.has_db_default())
        }
        for column, value in (own | entity.defaults).items():
            if column in self._after:
                continue
            if value in (list, dict):
                yield column, ""
            elif callable(value) or hasattr(value, "resolve_expression"):
                yield column, _("Worked out by the site")
            else:
                yield column, self._text(column, to_json(getattr(value, "pk", value)))

    def place(self) -> str:
        """The row that holds this one."""
        parents = self._entity.parents if self._entity else {}
        for column, parent in reversed(parents.items()):
            at = address(parent.name, self._after.get(column))
            if label := self._names.get(at):
                return named(parent.name, label)
        return ""

    def _text(self, column: str, value: Any) -> str:
        entity = self._entity
        field = entity.columns.get(column) if entity else None
        if value is None:
            return ""
        if entity and column in entity.links:
            return self._names.get(address(entity.links[column].name, value)) or f"#{value}"
        for choice, label in field.flatchoices if field else ():
            if to_json(choice) == value:
                return str(QUESTION_TYPES.get(str(label), label))
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        if not isinstance(value, str) or isinstance(field, models.JSONField):
            return json.dumps(value, ensure_ascii=False)
        kind = entity.markup.get(column) if entity else None
        if entity and kind == "markdown":
            return _plain(entity.to_plain(column, value))
        return _plain(rendering.readable(value, kind))


def _plain(value: Any) -> str:
    """Line endings make no difference to a reader, so none is shown."""
    text = "" if value is None else without_overrides(str(value), entities=True)
    return text.replace("\r\n", "\n").replace("\r", "\n")
