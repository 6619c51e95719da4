"""The site's own words."""

from __future__ import annotations

from django.utils.translation import gettext_lazy, ngettext_lazy

from teachers_aid.conf import get_config

QUESTION_TYPES = {
    "multiple_choice": gettext_lazy("One right answer"),
    "multiple_select": gettext_lazy("Several right answers"),
    "true_false": gettext_lazy("True or false"),
    "short_answer": gettext_lazy("Typed answer"),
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
    return str(get_config().VOCABULARY.get(entity, usual))


def counted(entity: str, count: int) -> str:
    """Only a host knows the plural of its own word."""
    if entity in _USUAL and entity not in get_config().VOCABULARY:
        return str(_USUAL[entity][1] % count)
    return f"{count} × {word(entity)}"
