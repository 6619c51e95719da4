"""What becomes of the pictures in a lesson that a model writes in a chat."""

from __future__ import annotations

from typing import Any

from teachers_aid.catalog import Entity
from teachers_aid.course.lost_pictures import with_pictures_of
from teachers_aid.pictures import links, storage
from teachers_aid.tools.desk import Desk

NO_REMOVAL = "Its pictures were put back: only a person can take one out, by editing the lesson."


def with_sound_pictures(
    desk: Desk, entity: Entity, values: dict[str, Any], id: Any = None
) -> tuple[dict[str, Any], bool]:
    """With all that the row's body had and none that was made up, and whether one was lost."""
    column = entity.roles.get("body", "")
    if not (isinstance(body := values.get(column), str) and body.strip()):
        return values, False
    row = None if id is None else desk.builder.checker.projection.find(entity, id)
    earlier, shown = str(row.value(column) or "") if row else "", links.shown_in(body)
    # A key is tried when the operation is added.
    allowed = (p for p in shown if p.key or _is_a_persons(desk, entity, p.address))
    kept = {picture.address for picture in shown}
    lost_one = any(picture.address not in kept for picture in links.shown_in(earlier))
    body = with_pictures_of(earlier, body, "\n".join(picture.markup for picture in allowed))
    body = body if storage.is_switched_off() else links.without_placeholders(body)
    return values | {column: body}, lost_one


def _is_a_persons(desk: Desk, entity: Entity, address: str) -> bool:
    """Whether the teacher has typed the address, or a row that they can see has it."""
    column, rows = entity.roles["body"], desk.builder.scoped.visible(entity)
    if any(address in text for text in desk.said):
        return True
    return column not in entity.codecs and rows.filter(**{f"{column}__contains": address}).exists()
