"""The check's refusals in a teacher's words. Those that only a program can cause have none."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.functional import lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.catalog.labels import column_label
from teachers_aid.errors import Advice, MayView, Refusal, explain
from teachers_aid.plan import ChangeOperation

_DROP = _("Drop this item, or have it proposed again.")
_LEAVE = _("Leave it as it is, or change it instead.")

BLANK = Advice(_("This cannot be left blank."))
NOT_VALID = Advice(_("The site cannot store this value."))
COULD_RUN = Advice(_("This has markup that could run, such as a script."), _("Take that out."))
GONE = Advice(_("Something that this needs is no longer on the site."), _DROP)
ANSWERED = Advice(_("Learners have used it in the meantime."), _DROP)
HAS_ANSWERS = Advice(
    _("Learners have answered this question, so changing it would change their results."),
    _("Leave them as they are, or add a new question."),
)
MAY_BE_OPEN = Advice(
    _("A learner may have this question open, so each of its answers must stay what it is."),
    _("Add a new question instead."),
)
DOUBLED = Advice(_("Its test has been given a question in these words in the meantime."), _DROP)
LINK_CHANGED = Advice(_("This link has been changed on the site in the meantime."), _DROP)
HAS_RECORDS = Advice(_("Learners’ records depend on it, so it cannot be deleted."), _LEAVE)
SHARED = Advice(_("It is also used in a course that is not yours to change."), _DROP)
NOT_KEPT = Advice(
    _("The site did not store it properly, so nothing was applied."),
    _("Tell the site’s administrator."),
)


@dataclass(frozen=True)
class _Name:
    entity: Entity
    label: str

    def worded(self, may_view: MayView) -> str:
        is_shown = self.label and may_view(self.entity)
        return f"“{self.label}”" if is_shown else gettext("another item")


def of_fields(entity: Entity, faults: Mapping[str, Refusal], missing: Iterable[str] = ()) -> Advice:
    causes = {c: fault.advice or Advice.of(explain(fault)) for c, fault in faults.items()}
    causes |= dict.fromkeys(missing, BLANK)
    return Advice.of(
        *(
            Advice("%(field)s: %(cause)s", field=_labels(entity, [column])[0], cause=cause)
            for column, cause in causes.items()
        )
    )


def of_validation(error: ValidationError) -> Advice:
    """Django's own messages, which are lazy until they are listed."""
    return Advice.of(lazy(lambda: " ".join(error.messages), str)())


def too_long(text: str, limit: int) -> Advice:
    cause = _("It has %(length)d characters, and there is room for %(limit)d.")
    return Advice(cause, length=len(text), limit=limit)


def changed(entity: Entity, columns: Iterable[str]) -> Advice:
    cause = _("It has been changed on the site in the meantime: %(fields)s.")
    labels = _labels(entity, (column for column in columns if column not in entity.draft))
    if not labels:
        return Advice(_("It has been published or hidden in the meantime."), _DROP)
    return Advice(cause, _DROP, fields=labels)


def taken(entity: Entity, columns: Iterable[str]) -> Advice:
    own = [c for c in (entity.column_names.get(n, n) for n in columns) if c not in entity.parents]
    cause = _("Another one already has this value: %(fields)s.")
    return Advice(cause, _("Change it."), fields=_labels(entity, own or columns))


def breaks_rule(entity: Entity, rule: Any) -> Advice:
    if rule.violation_error_message != rule.default_violation_error_message:
        return Advice.of(rule.violation_error_message)
    names = sorted(getattr(rule.condition, "referenced_base_fields", ()))
    cause = _("The site does not allow this value: %(fields)s.")
    return Advice(cause, _("Change it."), fields=_labels(entity, names))


def takes_more(row: Any) -> Advice:
    cause = _("Deleting it would also take %(row)s, which is new or has changed in the meantime.")
    return Advice(cause, _DROP, row=_Name(row.entity, row.label))


def held_by(row: Any) -> Advice:
    cause = _("It cannot be deleted while %(row)s depends on it.")
    return Advice(cause, _("Move or delete that first."), row=_Name(row.entity, row.label))


def site_says(words: Any) -> Advice:
    return Advice(_("The site does not allow this: %(words)s"), words=words)


def about(operation: ChangeOperation, cause: Advice | Refusal) -> Advice:
    """Away from its item, a cause has to say which one it is about."""
    entity = get_catalog().entities.get(operation.entity)
    label = entity.label(operation.values_after) if entity else ""
    if isinstance(cause, Refusal):
        cause = cause.advice or Advice.of(explain(cause))
    return Advice("“%(label)s”: %(cause)s", label=label, cause=cause) if label else cause


def _labels(entity: Entity, columns: Iterable[str]) -> list[Any]:
    return [column_label(entity, entity.column_names.get(each, each)) for each in columns]
