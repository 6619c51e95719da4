"""How courses, lessons and questions are laid out over whichever entities the host has."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from teachers_aid.catalog.entity import Entity, EntityCatalog, Relation
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation


def root_entity(catalog: EntityCatalog) -> Entity:
    """What stands for the course: on a site that has only quizzes, the quiz."""
    for name in ("course", "module", "test"):
        if name in catalog.entities:
            return catalog.entities[name]
    raise Refusal("TEACHERS_AID['ENTITIES'] has no 'course', 'module' or 'test' to draft.")


def column_to(entity: Entity, target: Entity) -> str | None:
    links = {**entity.parents, **entity.links}
    return next((column for column, other in links.items() if other is target), None)


@dataclass(frozen=True)
class Joint:
    """A configured many-to-many link from a container to what it holds."""

    relation: Relation
    named_from: Entity
    inner: Entity

    @classmethod
    def between(cls, outer: Entity, inner: Entity) -> Joint | None:
        for entity, target in ((outer, inner), (inner, outer)):
            for relation in entity.relations.values():
                if relation.target is target:
                    return cls(relation, entity, inner)
        return None

    def operation(self, action: Any, outer_id: Any, inner_id: Any, **notes: Any) -> ChangeOperation:
        id, target = (inner_id, outer_id) if self.named_from is self.inner else (outer_id, inner_id)
        name, relation = self.named_from.name, self.relation.name
        return ChangeOperation(action, name, id, relation=relation, target=target, **notes)


def placed_in(
    entity: Entity, attributes: Mapping[str, Any], ref: str, containers: Mapping[Entity, Any]
) -> list[ChangeOperation]:
    """Create a row in the innermost of the containers (outermost first) that can hold it."""
    create = ChangeOperation.create(entity.name, attributes, ref)
    operations, placed = [create], False
    for container, id in reversed(list(containers.items())):
        column = column_to(entity, container)
        if column and (not placed or not entity.columns[column].null):
            create.attributes[column] = id
            placed = True
        elif not placed and (joint := Joint.between(container, entity)):
            operations.append(joint.operation("attach", id, f"${ref}"))
            placed = True
    for holder in entity.holders if entity.name == "test" and not placed else ():
        assert holder.generic
        if any(column_to(holder, container) for container in containers):
            link = {holder.generic.name: f"${ref}"}
            return operations + placed_in(holder, link, f"{ref}-place", containers)
    return operations


def can_hold(outer: Entity, inner: Entity) -> bool:
    return any(column_to(each, outer) for each in (inner, *inner.holders)) or bool(
        Joint.between(outer, inner)
    )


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

    def content_ref(self, ref: str) -> str:
        """The ref names the row that is the entity "lesson"."""
        return ref if self.content.name == "lesson" else f"{ref}-content"

    def place_ref(self, ref: str) -> str:
        return ref if self.place.name == "lesson" else f"{ref}-place"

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


@dataclass(frozen=True)
class QuestionLayout:
    question: Entity
    option: Entity
    # What questions go in: the test, or on a site without tests, the lesson, module or course.
    holder: Entity

    @classmethod
    def of(cls, catalog: EntityCatalog) -> QuestionLayout | None:
        return None if cls.obstacle(catalog) else cls._find(catalog)

    @classmethod
    def obstacle(cls, catalog: EntityCatalog) -> str:
        """Why questions cannot be written for this host, or nothing."""
        for name, roles in (("question", ["prompt"]), ("question_option", ["text", "is_correct"])):
            if name not in catalog.entities:
                return f"TEACHERS_AID['ENTITIES'] has no {name!r}."
            if missing := [role for role in roles if role not in catalog.entities[name].roles]:
                return f"TEACHERS_AID['ENTITIES'][{name!r}]['roles'] has no {missing[0]!r}."
        layout = cls._find(catalog)
        if layout is None:
            return (
                "Nothing links a question to a test. If they are linked many-to-many, list that "
                "link in TEACHERS_AID['RELATIONS']."
            )
        if not column_to(layout.option, layout.question):
            return "'question_option' has no link to 'question'."
        return ""

    @classmethod
    def _find(cls, catalog: EntityCatalog) -> QuestionLayout | None:
        question, option = catalog.entities["question"], catalog.entities["question_option"]
        names = ["test"] if "test" in catalog.entities else ["lesson", "module", "course"]
        holders = (catalog.entities[name] for name in names if name in catalog.entities)
        holder = next((holder for holder in holders if can_hold(holder, question)), None)
        return cls(question, option, holder) if holder else None
