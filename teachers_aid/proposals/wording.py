"""The site's own words."""

from __future__ import annotations

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext, gettext_lazy, gettext_noop

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.catalog.labels import column_label, word
from teachers_aid.plan import ChangeOperation, Flag

QUESTION_TYPES = {
    "multiple_choice": gettext_lazy("One right answer"),
    "multiple_select": gettext_lazy("Several right answers"),
    "true_false": gettext_lazy("True or false"),
    "short_answer": gettext_lazy("Typed answer"),
}
MARKS = {
    "stale": gettext_lazy("Cannot be applied"),
    "live": gettext_lazy("Visible to learners"),
    "delete": gettext_lazy("Removes something"),
    "replace": gettext_lazy("Replacement"),
    "flagged": gettext_lazy("Flagged"),
    "uncited": gettext_lazy("No source found"),
}
VERDICTS = {
    "disputed": gettext_lazy("Disputed"),
    "not_in_source": gettext_lazy("Not in the source"),
    "unchecked": gettext_lazy("No second reading"),
    "agreed": gettext_lazy("Second reading agreed"),
}
DIFFERENCES = {
    "changed": gettext_lazy("Changed"),
    "dropped": gettext_lazy("Missing from the lesson"),
    "invented": gettext_lazy("Not in the source"),
    "language": gettext_lazy("Wrong language"),
}
# Flags are stored in English, with their particulars. These are for every other language.
_FLAGS = {
    "longest_is_key": gettext_noop("The correct answer is much longer than every wrong one."),
    "all_or_none": gettext_noop("An answer only points at the others."),
    "unsorted_numbers": gettext_noop("The numbers are out of order."),
    "lettered_options": gettext_noop("The answers start with letters of their own."),
    "label_for_answer": gettext_noop("The correct answer is only a letter."),
    "names_a_position": gettext_noop("The explanation names an answer by its place."),
    "blank_in_stem": gettext_noop("The question is a sentence with a blank."),
    "negative_stem": gettext_noop("The question turns on a negative, which is easy to miss."),
    "answer_in_stem": gettext_noop("The question contains its own answer."),
    "refers_to_source": gettext_noop("The question refers to a text that learners cannot see."),
    "wrong_language": gettext_noop("It is not in the language that was asked for."),
    "not_rewritten": gettext_noop("The model did not write this. It is the original text."),
    "edited_since": gettext_noop("A person has edited this since it was drafted."),
    "namesake": gettext_noop("The test already has a question in these words."),
    "guessed": gettext_noop("A value that the site requires was guessed."),
}
_DEEDS = {
    "create": gettext_lazy("Create %(thing)s"),
    "update": gettext_lazy("Update %(thing)s"),
    "delete": gettext_lazy("Delete %(thing)s"),
}


def named(entity: str, label: str) -> str:
    """A label such as "Test: Knives" says for itself what it is."""
    says_it = label.casefold().startswith(f"{word(entity).casefold()}:")
    pattern = gettext("“%(label)s”") if says_it else gettext("%(word)s “%(label)s”")
    return pattern % {"word": word(entity), "label": label}


def field_label(entity: Entity | None, column: str) -> str:
    if entity and column in entity.links:
        return str(capfirst(word(entity.links[column].name)))
    return str(column_label(entity, column))


def removes(operation: ChangeOperation) -> bool:
    """Also where it only takes a row out of what holds it."""
    entity, values = get_catalog().entities.get(operation.entity), operation.attributes
    if operation.action == "update" and entity and values:
        return all(column in entity.parents and value is None for column, value in values.items())
    return operation.action in ("delete", "detach")


def deed(operation: ChangeOperation) -> str:
    """What an operation does, in the reader's language and without the names of columns."""
    entity = get_catalog().entities.get(operation.entity)
    label = entity.label(operation.values_after) if entity else ""
    if not label or operation.action not in _DEEDS:
        return operation.description
    values = {"thing": named(operation.entity, label)}
    if entity and operation.action == "update" and removes(operation):
        holders = ", ".join(word(entity.parents[column].name) for column in operation.attributes)
        return gettext("Take %(thing)s out of its %(holder)s") % (values | {"holder": holders})
    return str(_DEEDS[operation.action] % values)


def moment(at: datetime) -> str:
    """With its time zone: a record is read in other places, and years later."""
    local = timezone.localtime(at) if timezone.is_aware(at) else at
    return f"{date_format(local, 'DATETIME_FORMAT')} {date_format(local, 'T')}"


def flag_text(flag: Flag) -> str:
    general = _FLAGS.get(flag.code, flag.message)
    return translated if general and (translated := gettext(general)) != general else flag.message
