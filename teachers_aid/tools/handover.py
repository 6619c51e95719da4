"""Work on a whole course is too much for a turn. The model names it, and the teacher starts it."""

from __future__ import annotations

from typing import Any

from teachers_aid.errors import Refusal
from teachers_aid.plan import to_json
from teachers_aid.storable import storable
from teachers_aid.tools import schema
from teachers_aid.tools.desk import Adaptation, Desk
from teachers_aid.tools.tool import Tool

_MAX_CHARS = 2_000


def handover_tools(desk: Desk) -> list[Tool]:
    if desk.mapping is None:
        return []
    root = desk.mapping.root

    def hand_over(arguments: dict[str, Any]) -> str:
        course = desk.builder.scoped.get(root, arguments["course_id"])
        instruction = storable(str(arguments["instruction"])).strip()
        if not 0 < len(instruction) <= _MAX_CHARS:
            raise Refusal(f"instruction must have from 1 to {_MAX_CHARS:,} characters.")
        copy = str(arguments["copy"]).lower() != "false"
        desk.adaptations[course.pk] = Adaptation(
            to_json(course.pk), root.label(vars(course)), instruction, copy
        )
        return "The teacher is offered this job, to see its cost and start it. Do none of it here."

    properties = {
        "course_id": schema.text(f"The {root.word}'s id."),
        "instruction": schema.text("Such as: In plain Spanish."),
        "copy": {"type": "boolean", "description": "True keeps the original as it is."},
    }
    description = (
        f"Hand over one instruction for a whole {root.word}, such as translating or simplifying "
        "all of it, to a job that can finish it. Never do such work row by row."
    )
    parameters = schema.arguments(properties, properties)
    return [Tool("adapt_course", description, parameters, hand_over, desk.builder.scope)]
