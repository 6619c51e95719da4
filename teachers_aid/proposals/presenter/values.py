"""An operation's values as a person reads them."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from teachers_aid.catalog import Entity
from teachers_aid.plan import ChangeOperation, to_json
from teachers_aid.proposals.presenter import rendering
from teachers_aid.proposals.presenter.diff import word_diff
from teachers_aid.proposals.presenter.items import Address, address
from teachers_aid.proposals.wording import word

_SHORT_CHARS = 60


@dataclass(frozen=True)
class Shown:
    label: str
    html: SafeString
    is_long: bool = False


def placed(entity: str, label: str) -> str:
    return f"{word(entity)} “{label}”"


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
        return is_set and self._before.get(column) != self._after[column]

    def html(self, column: str) -> SafeString:
        new = self._text(column, self._after.get(column))
        if not self.is_changed(column):
            return escape(new)
        old = self._text(column, self._before.get(column))
        if old == new:
            # What differs does not show, so the values are compared as they are stored.
            old, new = str(self._before.get(column)), str(self._after[column])
        return word_diff(old, new)

    def page(self, column: str) -> SafeString:
        """A lesson's text, as learners will see it."""
        assert self._entity
        return rendering.rich(str(self._after.get(column) or ""), self._entity.markup.get(column))

    def as_stored(self, column: str) -> list[Shown]:
        """A new text as it is, where page() does not show all of it."""
        assert self._entity
        text = str(self._operation.attributes.get(column) or "")
        is_needed = rendering.hides_words(text, self._entity.markup.get(column))
        return [Shown(_("As it is stored"), escape(text), True)] if is_needed else []

    def others(self, shown: Collection[str | None]) -> Iterator[Shown]:
        """Every further value that the operation writes."""
        hidden = self._entity.draft if self._entity else ()
        for column, value in self._operation.attributes.items():
            may_clear = self._operation.action == "update" and not self._before
            is_news = value not in ("", None) or self.is_changed(column) or may_clear
            if is_news and column not in shown and column not in hidden:
                html = self.html(column) or escape(_("(empty)"))
                yield Shown(self._label(column), html, len(html) > _SHORT_CHARS)

    def place(self) -> str:
        """The row that holds this one."""
        parents = self._entity.parents if self._entity else {}
        for column, parent in reversed(parents.items()):
            at = address(parent.name, self._after.get(column))
            if label := self._names.get(at):
                return placed(parent.name, label)
        return ""

    def _label(self, column: str) -> str:
        entity = self._entity
        if entity and column in entity.links:
            return str(capfirst(word(entity.links[column].name)))
        field = entity.columns.get(column) if entity else None
        return str(capfirst(str(field.verbose_name) if field else column.replace("_", " ")))

    def _text(self, column: str, value: Any) -> str:
        entity = self._entity
        field = entity.columns.get(column) if entity else None
        if value is None:
            return ""
        if entity and column in entity.links:
            return self._names.get(address(entity.links[column].name, value)) or f"#{value}"
        for choice, label in field.flatchoices if field else ():
            if to_json(choice) == value:
                return str(label)
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        if not isinstance(value, str) or isinstance(field, models.JSONField):
            return json.dumps(value, ensure_ascii=False)
        kind = entity.markup.get(column) if entity else None
        if entity and kind == "markdown":
            return entity.to_plain(column, value)
        return rendering.readable(value, kind)
