"""Gives a drafted row what the host requires of it beyond its text and its place."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

from teachers_aid.catalog import Entity
from teachers_aid.errors import Clash, Incomplete
from teachers_aid.markup import markdown_to_plain
from teachers_aid.plan import ChangeOperation, Flag, to_json
from teachers_aid.validation import PlanBuilder

_SUMMARY_CHARS = 200
_MAX_RENAMES = 50
_MAX_LOOKUP_ROWS = 200


class NewRows:
    def __init__(
        self, builder: PlanBuilder, values: Mapping[str, Mapping[str, Any]], topic: str
    ) -> None:
        """`values` are the caller's, by entity. `topic` is what the course is about."""
        self._builder = builder
        self._values = values
        self._topic = _words(topic)
        self._titles: dict[tuple[Entity, str], set[str]] = defaultdict(set)
        self._lookups: dict[tuple[Entity, str], tuple[Any, Flag | None]] = {}

    def complete(self, item: Sequence[ChangeOperation], title: str = "", opening: str = "") -> None:
        for operation in item:
            if operation.action == "create":
                self._complete(operation, title, opening)

    def add_titled(
        self,
        entity: Entity,
        title: str,
        containers: Mapping[Entity, Any],
        item_with: Callable[[str], Sequence[ChangeOperation]],
    ) -> list[ChangeOperation]:
        """No sibling in the plan shares the title, nor any row where the host forbids that."""
        taken = self._titles[entity, str(list(containers.values()))]
        titles = (fit_title(entity, title, f" ({n})" if n > 1 else "") for n in count(1))
        free = (each for each in titles if each.casefold() not in taken)
        renames = 0
        while True:
            candidate = next(free)
            try:
                item = self._builder.add(*item_with(candidate))
            except Clash as clash:
                renames += 1
                if entity.roles.get("title", "?") not in clash.message or renames > _MAX_RENAMES:
                    raise
            else:
                taken.add(candidate.casefold())
                return item

    def _complete(self, operation: ChangeOperation, title: str, opening: str) -> None:
        entity, values = self._builder.catalog.get(operation.entity), operation.attributes
        if title and (column := entity.roles.get("title")):
            values[column] = entity.from_plain(column, title)
        for name, value in self._values.get(entity.name, {}).items():
            values.setdefault(entity.column_names.get(name, name), value)
        for column in (column for column in entity.required if column not in values):
            if column == entity.roles.get("summary"):
                summary = _summary(entity, opening) or _summary(entity, title)
                values[column] = entity.from_plain(column, summary)
            elif column in entity.links:
                if (entity, column) not in self._lookups:
                    self._lookups[entity, column] = self._look_up(entity, column)
                values[column], flag = self._lookups[entity, column]
                operation.flags += [flag] if flag else []

    def _look_up(self, entity: Entity, column: str) -> tuple[Any, Flag | None]:
        """For a required link such as a subject: the row whose name best fits the course."""
        target = entity.links[column]
        if target.containers and not target.config.shared:
            raise Incomplete(f"a {entity.word} needs {column}.")
        field: Any = entity.columns[column]
        allowed = self._builder.scoped.visible(target).complex_filter(field.get_limit_choices_to())
        rows = list(allowed.order_by("pk")[:_MAX_LOOKUP_ROWS])
        if not rows:
            raise Incomplete(
                f"a {entity.word} needs {column}, and there is no {target.word} that you can see."
            )
        best = max(rows, key=lambda row: len(self._topic & _words(target.label(vars(row)))))
        message = f"The {target.word} “{target.label(vars(best))}” is a guess. Check it."
        return to_json(best.pk), Flag("guessed", message) if len(rows) > 1 else None


def fit_title(entity: Entity, title: str, suffix: str = "") -> str:
    column = entity.roles.get("title")
    limit = entity.columns[column].max_length if column else None
    return _shorten(title, (limit or len(title) + len(suffix)) - len(suffix)) + suffix


def _summary(entity: Entity, text: str) -> str:
    limit = entity.columns[entity.roles["summary"]].max_length or _SUMMARY_CHARS
    plain = " ".join(markdown_to_plain(text[: 10 * _SUMMARY_CHARS]).split())
    return _shorten(re.split(r"(?<=[.!?]) ", plain, maxsplit=1)[0], min(limit, _SUMMARY_CHARS))


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rsplit(' ', 1)[0]}…"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold()))
