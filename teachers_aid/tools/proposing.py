"""The tools that add to the plan, generated from the host's models."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from django.db import models

from teachers_aid.catalog import Entity
from teachers_aid.catalog.links import Joint
from teachers_aid.course import LessonLayout, QuestionLayout
from teachers_aid.course.placing import placed_in
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, is_reference
from teachers_aid.tools import schema
from teachers_aid.tools.asking import question_tool
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.filler import is_filled, without_filler
from teachers_aid.tools.grounding import ground, wording
from teachers_aid.tools.pictures import NO_REMOVAL, with_sound_pictures
from teachers_aid.tools.recording import Call, proposing_tool, recorded
from teachers_aid.tools.results import Recorded
from teachers_aid.tools.tool import Tool
from teachers_aid.validation.room import room_for

_UPDATE = "Propose new values for some fields of a row. A question is changed whole, by `replaces`."
_ONLY = {
    "type": "array",
    "items": schema.text(),
    "description": "If attributes holds fields that you do not mean to set: those that you do.",
}


def proposing_tools(desk: Desk) -> list[Tool]:
    proposer, catalog = _Proposer(desk), desk.builder.catalog
    named = (catalog.entities.get(n) for n in ("curriculum", "course", "module", "lesson", "test"))
    questions = QuestionLayout.of(catalog)
    return [
        *(proposer.named_tool(entity) for entity in named if entity and not entity.config.shared),
        *([question_tool(desk, questions)] if questions else ()),
        *proposer.generic_tools(),
    ]


class _Proposer:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._builder = desk.builder
        self._catalog = desk.builder.catalog
        self._lessons = LessonLayout.of(self._catalog)
        self._entities = [entity for entity in self._catalog if not entity.config.shared]
        self._relations = [each for e in self._entities for each in e.relations.values()]
        self._any_fields = schema.any_fields(self._entities)
        self._link_fields = schema.any_fields(relation.through for relation in self._relations)

    def named_tool(self, entity: Entity) -> Tool:
        properties: dict[str, schema.Schema] = {}
        required: dict[str, None] = {}
        for part in self._parts(entity):
            properties |= schema.fields(part)
            required |= dict.fromkeys(part.required)
            if part.generic and len(self._parts(entity)) > 1:
                del properties[part.generic.name]
        properties |= {
            name: schema.row_id(outer.word) for name, outer in self._joined(entity).items()
        }
        description = f"Propose a new {entity.word}."
        if entity.name == "test":
            places = " or ".join(dict.fromkeys(outer.word for outer in entity.containers))
            description += f" It hangs on one {places}." if places else ""
        tool = proposing_tool(
            self._desk,
            schema.tool_name(entity),
            description,
            properties,
            [column for column in required if column in properties],
            partial(self._create_named, entity),
        )
        return replace(tool, ignored=frozenset(entity.draft))

    def generic_tools(self) -> list[Tool]:
        entities, relations = self._entities, self._relations
        entity = {"entity": schema.text(choices=[entity.name for entity in entities])}
        row = entity | {"id": schema.row_id("row")}
        values = {"attributes": self._any_fields, "only": _ONLY}
        link = row | {
            "relation": schema.text(choices=dict.fromkeys(relation.name for relation in relations)),
            "target": schema.row_id("other row"),
        }
        link_values = {"attributes": self._link_fields}
        tools: tuple[tuple[str, str, Any, Any, Any], ...] = (
            ("create", "Propose a new row of any entity.", entity, values, self._create),
            ("update", _UPDATE, row, values, self._update),
            ("delete", "Propose to delete a row, and what it holds.", row, {}, self._delete),
            ("attach", "Propose a link between two rows.", link, link_values, self._attach),
            ("detach", "Propose to remove a link. Both rows stay.", link, {}, self._detach),
        )
        return [
            proposing_tool(self._desk, f"propose_{name}", text, needed | optional, [*needed], run)
            for name, text, needed, optional, run in tools
        ]

    def _parts(self, entity: Entity) -> list[Entity]:
        """The entities whose rows make up one of these, the one that is placed first."""
        if entity.name == "lesson" and self._lessons and self._lessons.is_split:
            return [self._lessons.place, self._lessons.content]
        return [entity]

    def _joined(self, entity: Entity) -> dict[str, Entity]:
        """The containers that hold it many-to-many, each named like a foreign key."""
        outer = (group.target for group in entity.groups if Joint.between(group.target, entity))
        return {f"{container.name}_id": container for container in outer}

    def _create_named(self, entity: Entity, call: Call) -> Recorded:
        values = _decoded(entity, call.arguments)
        values = with_sound_pictures(self._desk, self._parts(entity)[-1], values)[0]
        joined = {outer: values.pop(n) for n, outer in self._joined(entity).items() if n in values}
        places = [column for column in entity.parents if column not in entity.defaults]
        if len(places) > 1 and not (joined or values.keys() & places):
            raise Refusal(f"a {entity.word} needs one of {', '.join(places)}.")
        ref = call.ref or self._builder.new_ref(entity)
        if entity.name == "lesson" and self._lessons:
            item = self._lessons.operations(values, ref, joined)
        else:
            item = placed_in(entity, values, ref, joined)
        return self._add(call, item, ref_of=entity.name)

    def _create(self, call: Call) -> Recorded:
        entity = self._catalog.get(call.arguments["entity"])
        ref = call.ref or self._builder.new_ref(entity)
        values = _values(entity, call, self._any_fields, entity.required)
        values = with_sound_pictures(self._desk, entity, values)[0]
        return self._add(call, [ChangeOperation.create(entity.name, values, ref)])

    def _update(self, call: Call) -> Recorded:
        entity, id = self._catalog.get(call.arguments["entity"]), call.arguments["id"]
        values = _values(entity, call, self._any_fields)
        if not values:
            raise Refusal(
                f"attributes needs new values for some of: {', '.join(entity.fields)}. To make a "
                "field empty, 0 or false, also name it in `only`."
            )
        values, lost_one = with_sound_pictures(self._desk, entity, values, id)
        answer = self._change(call, entity, id, values)
        return replace(answer, note=f"{answer.note} {NO_REMOVAL}") if lost_one else answer

    def _change(self, call: Call, entity: Entity, id: Any, values: dict[str, Any]) -> Recorded:
        update, creator = ChangeOperation.update(entity.name, id, values), self._creator(entity, id)
        # Siblings can make room only for what comes after them in the plan.
        if creator and not room_for(self._builder.checker.projection, [update]):
            # Amending the new row spares the reviewer a draft of it and then its correction.
            with suppress(Refusal):
                self._amend(
                    creator,
                    {entity.column_names.get(k, k): v for k, v in values.items()},
                    call.quote,
                )
                return Recorded(f'the proposed {entity.word} "{id}" now has these values.')
        return self._add(call, [update])

    def _delete(self, call: Call) -> Recorded:
        entity, id = self._catalog.get(call.arguments["entity"]), call.arguments["id"]
        if creator := self._creator(entity, id):
            count = len(self._builder.drop(creator.key))
            return Recorded(f"it is out of the plan, with what needed it ({count} operations).")
        return self._add(call, [ChangeOperation.delete(entity.name, id)])

    def _attach(self, call: Call) -> Recorded:
        entity = self._catalog.get(call.arguments["entity"])
        id, relation, target = (call.arguments[name] for name in ("id", "relation", "target"))
        link = entity.relations.get(str(relation))
        values = _values(link.through if link else entity, call, self._link_fields)
        return self._add(
            call, [ChangeOperation.attach(entity.name, id, str(relation), target, values)]
        )

    def _detach(self, call: Call) -> Recorded:
        entity = self._catalog.get(call.arguments["entity"])
        id, relation, target = (call.arguments[name] for name in ("id", "relation", "target"))
        link = ("attach", entity.name, str(id), relation, str(target))
        for op in self._builder.plan.operations:
            if (op.action, op.entity, str(op.id), op.relation, str(op.target)) == link:
                self._builder.drop(op.key)
                return Recorded("that link is out of the plan.")
        return self._add(call, [ChangeOperation.detach(entity.name, id, str(relation), target)])

    def _add(
        self, call: Call, item: Sequence[ChangeOperation], ref_of: str | None = None
    ) -> Recorded:
        added = self._builder.add(*call.label(item), make_room=True)
        ground(self._desk, added, call.quote)
        return recorded(added, ref_of)

    def _creator(self, entity: Entity, id: Any) -> ChangeOperation | None:
        if not is_reference(id):
            return None
        self._builder.checker.projection.find(entity, id)
        return self._desk.index.by_ref[id[1:]]

    def _amend(self, creator: ChangeOperation, values: dict[str, Any], quote: str) -> None:
        lead = creator.part_of or creator.key
        amended = replace(creator, attributes=creator.attributes | values)
        item = [amended if op is creator else op for op in self._builder.item(lead)]
        item = self._builder.replace(lead, *item)
        # Its verdict and its citations were for other words.
        if item[0].second_reading and not values.keys().isdisjoint(wording(self._desk, creator)):
            quote = quote or next((each.quote for each in item[0].citations), "")
            ground(self._desk, item, quote, whole=False)


def _values(
    entity: Entity, call: Call, offered: schema.Schema, needed: Collection[str] = ()
) -> dict[str, Any]:
    """The schema offers the fields of every entity, so filler here is mostly of other ones."""
    values = _from_json(call.arguments.get("attributes", {}))
    if not isinstance(values, dict):
        raise Refusal("attributes must be an object, of fields and their values.")
    own, properties = schema.fields(entity), offered["properties"]
    only = call.arguments.get("only", [])
    if not isinstance(only, list) or not all(name in values for name in map(str, only)):
        raise Refusal("`only` must be a list of names that are in attributes.")
    if only:
        return _decoded(entity, {name: values[name] for name in map(str, only)})
    foreign = {name: values[name] for name in properties if name in values and name not in own}
    if foreign and (is_filled(values, properties) or not any(foreign.values())):
        values = {name: value for name, value in values.items() if name not in foreign}
        values = without_filler(values, properties, needed, filled=True)
    return _decoded(entity, values)


def _decoded(entity: Entity, values: dict[str, Any]) -> dict[str, Any]:
    """The schema asks for a JSON field as text, which every provider can send."""
    return {
        name: _from_json(value) if isinstance(entity.fields.get(name), models.JSONField) else value
        for name, value in values.items()
    }


def _from_json(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise Refusal("a value that starts like JSON is not valid JSON.") from None
    return value
