"""A course, module, lesson or test as the columns of its own row, and back."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from django.db import models

from teachers_aid import markup
from teachers_aid.catalog import Entity
from teachers_aid.course.values import Lesson, Part, Test
from teachers_aid.pictures.links import as_markdown
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.pictures.source import STAND_IN, PictureSource, stand_in

Values = dict[str, Any]
P = TypeVar("P", bound=Part)


def write_part(entity: Entity, part: Part) -> Values:
    """Less what the host has no field for, and what the part leaves empty."""
    values, roles = dict(part.extras), entity.roles
    if part.title and "title" in roles:
        values[roles["title"]] = entity.from_plain(roles["title"], fit_title(entity, part.title))
    if part.summary and "summary" in roles:
        summary = shorten(part.summary, entity.columns[roles["summary"]].max_length)
        values[roles["summary"]] = entity.from_plain(roles["summary"], summary)
    if isinstance(part, Lesson) and "body" in roles:
        values[roles["body"]] = entity.from_markdown(roles["body"], part.body)
    if isinstance(part, Test) and part.pass_mark is not None and "pass_mark" in roles:
        is_whole = isinstance(entity.columns[roles["pass_mark"]], models.IntegerField)
        values[roles["pass_mark"]] = round(part.pass_mark) if is_whole else part.pass_mark
    return values


def read_part(kind: type[P], entity: Entity, values: Mapping[str, Any], id: Any, **held: Any) -> P:
    """`held` are the parts inside it."""
    if kind is Lesson:
        held["body"] = _markdown(entity, values)
    if kind is Test and (mark := values.get(entity.roles.get("pass_mark", ""))) not in (None, ""):
        held["pass_mark"] = float(mark)
    title, summary = (entity.text(values, role) for role in ("title", "summary"))
    return kind(title, summary=summary, id=id, extras=extras_of(entity, values), **held)


def extras_of(entity: Entity, values: Mapping[str, Any], covered: Collection[str] = ()) -> Values:
    """What a copy of the row should have too, wherever it is put."""
    own = {*entity.roles.values(), *entity.slugs, *entity.files, *covered}
    own |= {column for column, target in entity.links.items() if not target.config.shared}
    return {
        column: values[column]
        for column, field in entity.fields.items()
        if values.get(column) not in (None, "") and column not in own and not field.unique
    }


def fit_title(entity: Entity, title: str, suffix: str = "") -> str:
    column = entity.roles.get("title")
    limit = entity.columns[column].max_length if column else None
    return shorten(title, limit and limit - len(suffix)) + suffix


def shorten(text: str, limit: int | None) -> str:
    return text if not limit or len(text) <= limit else f"{text[: limit - 1].rsplit(' ', 1)[0]}…"


def _markdown(entity: Entity, values: Mapping[str, Any]) -> str:
    column = entity.roles.get("body", "")
    body = str(values.get(column) or "")
    if entity.markup.get(column) == "html":
        from teachers_aid.reading.html import add_html

        builder = _BodyBuilder(entity.word)
        # A proposed body may still be Markdown.
        add_html(builder, markup.to_html(body))
        return builder.text()
    return markup.plain_to_markdown(body) if entity.markup.get(column) == "text" else body


class _BodyBuilder(DocumentBuilder):
    """Each picture stays a link to where it is."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._links: dict[str, str] = {}

    def place(self, description: str, source: PictureSource | None = None) -> str:
        mark = stand_in(len(self._links))
        self._links[mark] = (
            as_markdown(description, source.address) if source and source.address else ""
        )
        return mark

    def text(self) -> str:
        return STAND_IN.sub(lambda mark: self._links.get(mark[0], ""), self.build().text)
