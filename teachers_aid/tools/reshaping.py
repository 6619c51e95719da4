"""propose_to_move and propose_to_split, which change a course's shape and none of its words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from teachers_aid.catalog import Entity
from teachers_aid.catalog.links import Joint, column_to
from teachers_aid.course import LessonLayout
from teachers_aid.course.columns import extras_of
from teachers_aid.course.cutting import cut
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, to_json
from teachers_aid.tools import schema
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.grounding import cite_parts, ground, values_of
from teachers_aid.tools.recording import Call, proposing_tool, recorded
from teachers_aid.tools.results import Recorded
from teachers_aid.tools.tool import Tool
from teachers_aid.validation import Row
from teachers_aid.validation.room import siblings_at
from teachers_aid.validation.uniqueness import sibling_columns


def reshaping_tools(desk: Desk) -> list[Tool]:
    entities = [entity for entity in desk.builder.catalog if not entity.config.shared]
    movable = [entity.name for entity in entities if entity.containers]
    holders = dict.fromkeys(outer.name for entity in entities for outer in entity.containers)
    tools = []
    if movable:
        move = {
            "entity": schema.text(choices=movable),
            "id": schema.row_id("row"),
            "into_entity": schema.text("What is to hold it, if that changes.", holders),
            "into_id": schema.row_id("new holder"),
            "position": {
                "type": "integer",
                "description": "Among its siblings, from 1. Default: last.",
            },
        }
        about = "Propose to move a row. Its siblings make room."
        tools.append(
            proposing_tool(
                desk, "propose_to_move", about, move, ["entity", "id"], partial(_move, desk)
            )
        )
    if desk.mapping and (layout := desk.mapping.lessons):
        word = layout.place.word
        split = {
            "id": schema.row_id(layout.content.word),
            "at": schema.text("The first words of the heading or paragraph that opens the rest."),
            "title": schema.text(f"Of the new {word}."),
            "first_title": schema.text("A new title for the first part, if it needs one."),
        }
        about = (
            f"Propose to cut a {word} in two, word for word. The rest becomes a new {word} after "
            "it. For more parts, split that one too."
        )
        run = partial(_split, desk, layout)
        tools.append(
            proposing_tool(desk, "propose_to_split", about, split, ["id", "at", "title"], run)
        )
    return tools


def _move(desk: Desk, call: Call) -> Recorded:
    arguments, projection = call.arguments, desk.builder.checker.projection
    row = projection.find(desk.builder.catalog.get(arguments["entity"]), arguments["id"])
    row = row.holder or row
    entity, target = row.entity, _target(desk, row, arguments)
    column = column_to(entity, target.entity) if target else None
    if not (column or (entity.parents and target is None)):
        if "position" in arguments or target is None:
            raise Refusal(
                f"a {entity.word} is linked to what holds it. For a position, use propose_detach "
                "and then propose_attach with the link's attributes."
            )
        return recorded(desk.builder.add(*call.label(_relinked(desk, row, target))))
    place = {each: _held(desk, row, each) for each in entity.parents}
    if column and target:
        # A test that hung on a module hangs on a lesson instead, not on both.
        optional = (c for c in place if entity.columns[c].null and entity.parents[c] is not entity)
        outer = {each.entity: each for each in _around(desk, target)}
        place = {c: outer.get(entity.parents[c], held) for c, held in place.items()}
        place |= dict.fromkeys(optional) | {column: target}
    values = {c: new and new.id for c, new in place.items() if new is not _held(desk, row, c)}
    values |= _position(desk, row, place, arguments.get("position"))
    if not values:
        raise Refusal("it is there already. Give into_id or another position.")
    item = [ChangeOperation.update(entity.name, row.id, values)]
    return recorded(desk.builder.add(*call.label(item), make_room=True))


def _target(desk: Desk, row: Row, arguments: dict[str, Any]) -> Row | None:
    if "into_id" not in arguments:
        return None
    kinds = {outer.name: outer for outer in row.entity.containers}
    name = next(iter(kinds)) if len(kinds) == 1 else str(arguments.get("into_entity"))
    if name not in kinds or arguments.get("into_entity", name) != name:
        raise Refusal(f"into_entity must be what can hold a {row.entity.word}: {', '.join(kinds)}.")
    return desk.builder.checker.projection.find(kinds[name], arguments["into_id"])


def _relinked(desk: Desk, row: Row, target: Row) -> list[ChangeOperation]:
    joint = Joint.between(target.entity, row.entity)
    now = [each for each in _containers(desk, row) if each.entity is target.entity]
    if joint is None or len(now) > 1:
        raise Refusal("it is not held by just one row. Use propose_detach and propose_attach.")
    leaving = [joint.operation("detach", each.id, row.id) for each in now]
    return [joint.operation("attach", target.id, row.id), *leaving]


def _position(desk: Desk, row: Row, place: dict[str, Row | None], wanted: Any) -> dict[str, Any]:
    """That of the sibling whose place it takes. In a new holder, the last needs none."""
    entity, column = row.entity, row.entity.roles.get("order", "")
    if wanted is not None and (column not in entity.fields or not str(wanted).isdecimal()):
        raise Refusal(
            f"position is a number from 1, for what has an order. A {entity.word} may not."
        )
    if column not in entity.fields:
        return {}
    shared = {each: place[each] for each in sibling_columns(entity) if each in place}
    siblings = siblings_at(desk.builder.checker.projection, entity, shared)
    index = len(siblings) if wanted is None else max(int(wanted), 1) - 1
    if index >= len(siblings) and row not in siblings:
        return {}
    taken = siblings[min(index, len(siblings) - 1)]
    return {} if taken is row else {column: to_json(taken.value(column))}


def _split(desk: Desk, layout: LessonLayout, call: Call) -> Recorded:
    builder, content, roles = desk.builder, layout.content, layout.content.roles
    row = builder.checker.projection.find(content, call.arguments["id"])
    place, old = row.holder or row, values_of(row)
    first, rest = cut(str(old[roles["body"]] or ""), str(call.arguments["at"]))
    new = extras_of(content, old) | {c: old[c] for c in content.required if c in old}
    new = {column: value for column, value in new.items() if column not in content.slugs}
    title = str(call.arguments["title"])
    new |= _titled(content, title) or _titled(layout.place, title)
    ref = call.ref or builder.new_ref(builder.catalog.get("lesson"))
    around = {each.entity: each.id for each in _containers(desk, place)}
    item = layout.operations(new | {roles["body"]: rest}, ref, around)
    order = place.entity.roles.get("order", "")
    if order in place.entity.fields and place.value(order) is not None:
        item[layout.is_split].attributes[order] = to_json(place.value(order) + 1)
    kept = {roles["body"]: first} | _titled(content, str(call.arguments.get("first_title", "")))
    # One item, so that a reviewer cannot keep the cut and drop the rest.
    item.append(ChangeOperation.update(content.name, row.id, kept))
    item = builder.add(*call.label(item), make_room=True)
    if _is_written_here(desk, row):
        ground(desk, item, "", whole=False)
    else:
        cite_parts(desk, item, row)
    if item[-1].live and not item[0].live:
        builder.plan.needs_action.append(
            f"Publish the new {layout.place.word} “{title}”: learners lose its text until you do."
        )
    note = f"{recorded(item, 'lesson').note} It has the rest. The first part keeps its own id."
    return Recorded(note if order else f"{note} The rest comes last, as this site keeps no order.")


def _is_written_here(desk: Desk, row: Row) -> bool:
    """Whether the plan gives it words that are due a second reading."""
    return any(
        each.second_reading
        and each.entity == row.entity.name
        and str(row.id) in (str(each.id), f"${each.ref}")
        for each in desk.builder.plan.operations
    )


def _titled(entity: Entity, title: str) -> dict[str, str]:
    column = entity.roles.get("title")
    return {column: entity.from_plain(column, title)} if column and title else {}


def _held(desk: Desk, row: Row, column: str) -> Row | None:
    held = row.value(column)
    if held is None or isinstance(held, Row):
        return held
    return desk.builder.checker.projection.stored(row.entity.parents[column], held)


def _containers(desk: Desk, row: Row) -> Sequence[Row]:
    return list(filter(None, desk.builder.checker.projection.containers(row, planned=True)))


def _around(desk: Desk, row: Row) -> list[Row]:
    """All that holds the row, however far out."""
    found = [row]
    for each in found:
        found += (outer for outer in _containers(desk, each) if outer not in found)
    return found[1:]
