"""The site's own words, and errors as sentences for a teacher."""

from __future__ import annotations

from django.core.exceptions import ImproperlyConfigured
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from teachers_aid.conf import get_config
from teachers_aid.errors import NotFound, Refusal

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


def explain(error: Exception) -> str:
    if isinstance(error, ImproperlyConfigured):
        # Its own message is for the log: it may quote the settings.
        return _(
            "The assistant is not fully set up on this site. Its administrator will find the "
            "cause in the server’s log."
        )
    # These are worded to follow a prefix. Others may open with a file's name, which must stay.
    is_fragment = isinstance(error, Refusal | NotFound)
    return str(capfirst(str(error).removeprefix("not_found: ")) if is_fragment else error)
