"""What a person reads for an entity or a column."""

from __future__ import annotations

from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext_lazy, ngettext_lazy

from teachers_aid.catalog.entity import Entity
from teachers_aid.conf import get_config
from teachers_aid.translation import persons_language, speaking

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
_USUAL = {
    "curriculum": (gettext_lazy("curriculum"), ngettext_lazy("%d curriculum", "%d curricula")),
    "course": (gettext_lazy("course"), ngettext_lazy("%d course", "%d courses")),
    "module": (gettext_lazy("module"), ngettext_lazy("%d module", "%d modules")),
    "lesson": (gettext_lazy("lesson"), ngettext_lazy("%d lesson", "%d lessons")),
    "test": (gettext_lazy("test"), ngettext_lazy("%d test", "%d tests")),
    "question": (gettext_lazy("question"), ngettext_lazy("%d question", "%d questions")),
    "question_option": (gettext_lazy("answer"), ngettext_lazy("%d answer", "%d answers")),
}


def word(entity: str) -> str:
    usual = _USUAL[entity][0] if entity in _USUAL else entity.replace("_", " ")
    with speaking(persons_language()):
        return str(get_config().VOCABULARY.get(entity, usual))


def counted(entity: str, count: int) -> str:
    """Only a host knows the plural of its own word."""
    if entity not in _USUAL or entity in get_config().VOCABULARY:
        return f"{count} × {word(entity)}"
    with speaking(persons_language()):
        return str(_USUAL[entity][1] % count)


def column_label(entity: Entity | None, column: str) -> Any:
    """Lazy, since it may be made while the content's language is active."""
    field = entity.columns.get(column) if entity else None
    plain = (field.name if field else column).replace("_", " ")
    if field and not (isinstance(field.verbose_name, str) and field.verbose_name == plain):
        return capfirst(field.verbose_name)
    roles = [role for role, name in entity.roles.items() if name == column] if entity else []
    return _ROLES[roles[0]] if roles else capfirst(plain)
