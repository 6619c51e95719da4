"""The tools that read the host's rows. Each makes few queries and gives a bounded answer."""

from __future__ import annotations

import json
from functools import reduce
from operator import or_
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.chat.framing import truncate
from teachers_aid.plan import to_json
from teachers_aid.storable import storable
from teachers_aid.tools import schema
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.results import Found
from teachers_aid.tools.tool import Tool
from teachers_aid.translation import gettext as _

MAX_LISTED = 20
MAX_CHILDREN = 100
MAX_VALUE_CHARS = 50_000
_MAX_WORDS = 8


def browsing_tools(desk: Desk) -> list[Tool]:
    browser, scope = _Browser(desk), desk.builder.scope
    entity = schema.text(choices=desk.builder.catalog.entities)
    query = schema.text("Words that the row must contain. Empty lists the first rows.")
    return [
        Tool(
            "catalog_overview",
            "How many rows of each entity exist, with the first of the outermost ones.",
            schema.arguments({}),
            browser.overview,
            scope,
        ),
        Tool(
            "catalog_search",
            "Find existing rows of one entity by their words.",
            schema.arguments({"entity": entity, "query": query}, ["entity"]),
            browser.search,
            scope,
        ),
        Tool(
            "catalog_get",
            "One existing row: its fields, and the rows that it holds or is linked to.",
            schema.arguments({"entity": entity, "id": schema.text()}, ["entity", "id"]),
            browser.get,
            scope,
        ),
    ]


class _Browser:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._catalog = desk.builder.catalog
        self._scoped = desk.builder.scoped

    def overview(self, arguments: dict[str, Any]) -> Found:
        found: dict[str, Any] = {}
        more = []
        for entity in filter(self._scoped.may_view, self._catalog):
            rows = self._scoped.visible(entity)
            found[entity.name] = {"count": rows.count()}
            if not entity.containers or entity.name == "course":
                found[entity.name]["rows"] = _listing(entity, rows.order_by("-pk"), MAX_LISTED)
            if unlisted := found[entity.name]["count"] - len(found[entity.name].get("rows", ())):
                more.append(f"{unlisted:,} more of {entity.name}")
        advice = "Use catalog_search or catalog_get."
        return _answer(found, f"There are {', '.join(more)}. {advice}" if more else "")

    def search(self, arguments: dict[str, Any]) -> Found:
        entity = self._catalog.get(arguments["entity"])
        kinds = models.CharField | models.TextField
        columns = [name for name, field in entity.fields.items() if isinstance(field, kinds)]
        rows = with_words(self._scoped.visible(entity), columns, str(arguments.get("query", "")))
        found = _listing(entity, rows.order_by("pk"), MAX_LISTED + 1)
        more = f"There are more than these {MAX_LISTED}. Search with more words."
        return _answer(found[:MAX_LISTED], more if len(found) > MAX_LISTED else "")

    def get(self, arguments: dict[str, Any]) -> Found:
        entity = self._catalog.get(arguments["entity"])
        row = self._scoped.get(entity, arguments["id"])
        found = {**_summary(entity, row), **entity.readable(row)}
        for column, value in found.items():
            if isinstance(value, str) and len(value) > MAX_VALUE_CHARS:
                found[column] = truncate(value, MAX_VALUE_CHARS, "Do not rewrite this field.")
                self._desk.notices.append(
                    _("The model saw only the start of %(column)s in %(word)s %(id)s.")
                    % {"column": column, "word": entity.word, "id": row.pk}
                )
        more = []
        for name, (other, rows) in self._related(entity, row).items():
            listed = _listing(other, rows, MAX_CHILDREN + 1)
            found[name if name not in found else f"{name} rows"] = listed[:MAX_CHILDREN]
            if len(listed) > MAX_CHILDREN:
                more.append(f"There is more of {name} than these {MAX_CHILDREN}.")
        return _answer(found, " ".join(more))

    def _related(self, entity: Entity, row: Any) -> dict[str, tuple[Entity, QuerySet[Any]]]:
        related = {
            inner.name: (inner, self._scoped.inside(inner, entity, row.pk))
            for inner in self._catalog
            if entity in inner.containers and self._scoped.may_view(inner)
        }
        for relation in entity.relations.values():
            if self._scoped.may_view(relation.target) and relation.target.name not in related:
                links = all_rows(relation.through.model, self._catalog.database)
                ids = links.filter(**{relation.near: row.pk}).values(relation.far)
                rows = self._scoped.visible(relation.target).filter(pk__in=ids).order_by("pk")
                related[relation.name] = relation.target, rows
        return related


def with_words(rows: QuerySet[Any], columns: list[str], query: str) -> QuerySet[Any]:
    for word in storable(query).split()[:_MAX_WORDS]:
        anywhere = (Q(**{f"{column}__icontains": word[:100]}) for column in columns)
        rows = rows.filter(reduce(or_, anywhere, Q(pk__in=[])))
    return rows


def _listing(entity: Entity, rows: QuerySet[Any], limit: int) -> list[dict[str, Any]]:
    return [_summary(entity, row) for row in rows[:limit]]


def _summary(entity: Entity, row: Any) -> dict[str, Any]:
    summary = {"id": to_json(row.pk)}
    if label := entity.label_column:
        summary[label] = entity.label({label: entity.stored(row, label)})
    extra = (entity.roles.get("order"), entity.roles.get("is_correct"))
    for column in (*entity.parents, *(column for column in extra if column in entity.fields)):
        summary[column] = to_json(getattr(row, column))
    if entity.draft:
        summary["hidden_from_learners"] = entity.is_draft(row)
    return summary


def _answer(found: Any, more: str) -> Found:
    return Found(json.dumps(found, ensure_ascii=False), "the site's catalog", more=more)
