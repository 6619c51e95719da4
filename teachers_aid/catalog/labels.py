"""What a person reads for a column."""

from __future__ import annotations

from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext_lazy

from teachers_aid.catalog.entity import Entity

# For a column that its site has given no label.
_ROLES = {
    "title": gettext_lazy("Title"),
    "summary": gettext_lazy("Summary"),
    "body": gettext_lazy("Body"),
    "order": gettext_lazy("Position"),
    "prompt": gettext_lazy("Question"),
    "type": gettext_lazy("Kind"),
    "text": gettext_lazy("Answer"),
    "is_correct": gettext_lazy("Correct"),
    "explanation": gettext_lazy("Explanation"),
    "feedback": gettext_lazy("Feedback"),
    "pass_mark": gettext_lazy("Pass mark"),
}


def column_label(entity: Entity | None, column: str) -> Any:
    """Lazy, since it may be made while the content's language is active."""
    field = entity.columns.get(column) if entity else None
    plain = (field.name if field else column).replace("_", " ")
    if field and not (isinstance(field.verbose_name, str) and field.verbose_name == plain):
        return capfirst(field.verbose_name)
    roles = [role for role, name in entity.roles.items() if name == column] if entity else []
    return _ROLES[roles[0]] if roles else capfirst(plain)
