"""Which of the host's rows make a lesson."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from teachers_aid.catalog import Entity, EntityCatalog
from teachers_aid.course.placing import placed_in
from teachers_aid.course.values import Lesson
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation
from teachers_aid.validation.values import clean_value


@dataclass(frozen=True)
class LessonLayout:
    """A lesson is one row, or two where its content sits behind a generic foreign key."""

    # The row in the module, and the row with the text.
    place: Entity
    content: Entity

    @classmethod
    def of(cls, catalog: EntityCatalog) -> LessonLayout | None:
        lesson = catalog.entities.get("lesson")
        if lesson is None:
            return None
        if lesson.generic and "body" not in lesson.roles:
            items = (target for target in lesson.generic.targets if "body" in target.roles)
            return cls(lesson, next(items, lesson))
        return cls(lesson.holders[0] if lesson.holders else lesson, lesson)

    @property
    def is_split(self) -> bool:
        return self.place is not self.content

    @property
    def body_column(self) -> str:
        return self.content.roles.get("body", "")

    @property
    def markup(self) -> str | None:
        """Of the body."""
        return self.content.markup.get(self.body_column)

    def stored_body(self, markdown: str) -> str:
        return self.content.from_markdown(self.body_column, markdown)

    @property
    def can_link(self) -> bool:
        """Whether a lesson has an address, and its text can hold a link to another's."""
        models = (self.place.model, self.content.model)
        return self.markup != "text" and any(hasattr(model, "get_absolute_url") for model in models)

    def content_ref(self, ref: str) -> str:
        """The ref names the row that is the entity "lesson"."""
        return ref if self.content.name == "lesson" else f"{ref}-content"

    def place_ref(self, ref: str) -> str:
        return ref if self.place.name == "lesson" else f"{ref}-place"

    def from_arguments(self, arguments: Mapping[str, Any]) -> Lesson:
        """What a model wrote, by the host's columns. Raises Refusal where they cannot hold it."""
        content, roles = self.content, self.content.roles
        values = {name: value for name, value in arguments.items() if name in content.fields}
        for column, value in values.items():
            clean_value(content, column, value)
        title, summary, body = (
            str(values.pop(roles.get(role, ""), None) or "")
            for role in ("title", "summary", "body")
        )
        if not body.strip():
            raise Refusal(f"{roles['body']} is empty. Write the lesson there.")
        return Lesson(title, body, summary=summary, extras=values)

    def operations(
        self, attributes: Mapping[str, Any], ref: str, containers: Mapping[Entity, Any]
    ) -> list[ChangeOperation]:
        """The row with the text comes first, and leads the item."""
        if not self.is_split:
            return placed_in(self.place, attributes, ref, containers)
        assert self.place.generic
        own = {
            name: value
            for name, value in attributes.items()
            if self.place.column_names.get(name) in self.place.fields
        }
        content = {
            name: value
            for name, value in attributes.items()
            if name not in own or self.content.column_names.get(name) in self.content.fields
        }
        title = content.get(self.content.roles.get("title", ""))
        if title and "title" in self.place.roles:
            own.setdefault(self.place.roles["title"], title)
        own[self.place.generic.name] = f"${self.content_ref(ref)}"
        return [
            ChangeOperation.create(self.content.name, content, self.content_ref(ref)),
            *placed_in(self.place, own, self.place_ref(ref), containers),
        ]
