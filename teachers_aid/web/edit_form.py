"""A form for one item of a proposal. The plan's own checks judge what is typed."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms
from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic_core import from_json

from teachers_aid.catalog import ScopedRows
from teachers_aid.catalog.options import MAX_OPTIONS
from teachers_aid.course.proposed_questions import values_after
from teachers_aid.course.question import Question, infer_type
from teachers_aid.plan import to_json
from teachers_aid.proposals.review.edits import ItemEditor, title_column, titled_part
from teachers_aid.proposals.wording import QUESTION_TYPES, word
from teachers_aid.web.start_form import TextField

_SPARE_ANSWERS = 2
_MAX_LOOKUPS = 500


class _Decoder(json.JSONDecoder):
    """Python's own parser fails in other ways than a form expects on deep or huge values."""

    def decode(self, text: str, *arguments: Any) -> Any:
        try:
            return from_json(text, allow_inf_nan=False)
        except ValueError as error:
            raise json.JSONDecodeError(str(error), text, 0) from None


class EditForm(forms.Form):
    """A field that is not posted keeps its value."""

    def __init__(self, editor: ItemEditor, reader: ScopedRows, data: Any = None) -> None:
        super().__init__(data, label_suffix="", use_required_attribute=False)
        self._editor = editor
        self._reader = reader
        self._entity = editor.catalog.get(editor.lead.entity)
        self._values = values_after(editor.lead)
        self.old_question = editor.question()
        if self.old_question:
            self._add_question(self.old_question)
        self._columns = dict(self._column_fields())
        self.fields |= {f"field-{column}": field for column, field in self._columns.items()}

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"field-{column}"] for column in self._columns]

    def answers(self) -> list[tuple[str, bool]]:
        """A row for each answer, and some empty ones for more."""
        given = self._answers()
        return given + [("", False)] * min(_SPARE_ANSWERS, MAX_OPTIONS - len(given))

    def values(self) -> dict[str, Any]:
        changed = (column for column in self._columns if self._is_changed(f"field-{column}"))
        return {column: self._value(column) for column in changed}

    def question(self) -> Question | None:
        if self.old_question is None:
            return None
        names = (name for name in ("prompt", "type", "explanation") if self._is_changed(name))
        typed = {name: self.cleaned_data[name] for name in names}
        new = replace(self.old_question, options=tuple(self._answers()), **typed)
        if "type" not in self.fields:
            new = replace(new, type=infer_type(new.correct, new.wrong))
        return None if new == self.old_question else new

    def _answers(self) -> list[tuple[str, bool]]:
        assert self.old_question
        if "answer" not in self.data:
            return list(self.old_question.options)
        posted: Any = self.data
        texts = (text.replace("\r\n", "\n").strip() for text in posted.getlist("answer"))
        right = posted.getlist("correct")
        return [(text, str(index) in right) for index, text in enumerate(texts) if text]

    def clean(self) -> dict[str, Any]:
        if self.old_question and len(self._answers()) > MAX_OPTIONS:
            raise forms.ValidationError(_("There may be at most %d answers.") % MAX_OPTIONS)
        return self.cleaned_data

    def _is_changed(self, name: str) -> bool:
        return name in self.data and name in self.changed_data

    def _value(self, column: str) -> Any:
        value, field = self.cleaned_data[f"field-{column}"], self._entity.fields.get(column)
        is_text = field is None or isinstance(field, models.CharField | models.TextField)
        return None if value == "" and not is_text else value

    def _add_question(self, question: Question) -> None:
        entity = self._entity
        self.fields["prompt"] = _text(capfirst(word(entity.name)), question.prompt, 2)
        if "type" in entity.roles:
            kinds = [(kind, QUESTION_TYPES[kind]) for kind in entity.question_types]
            self.fields["type"] = _choice(_("Kind"), question.type, kinds)
        if "explanation" in entity.roles:
            self.fields["explanation"] = _text(_("Explanation"), question.explanation, 2)

    def _column_fields(self) -> Iterator[tuple[str, forms.Field]]:
        entity, catalog = self._entity, self._editor.catalog
        if holder := titled_part(catalog, self._editor.item):
            title = values_after(holder)[str(title_column(catalog, holder))]
            yield "title", _text(_("Title"), title, 1)
        asked = ("prompt", "type", "explanation") if self.old_question else ()
        fixed = {column for role, column in entity.roles.items() if role in (*asked, "order")}
        fixed |= {*entity.parents, *entity.draft, *entity.slugs}
        fixed |= set(entity.options.columns if entity.options and self.old_question else ())
        first = [entity.roles.get(role) for role in ("title", "summary", "body")]
        for column in dict.fromkeys([*filter(None, first), *entity.fields]):
            linked = entity.links.get(column)
            if (
                column in entity.fields
                and column not in fixed
                and not (linked and linked.containers)
            ):
                yield column, self._field_for(column)

    def _field_for(self, column: str) -> forms.Field:
        """Never the host's own form field, whose widget may need scripts of its own."""
        field = self._entity.fields[column]
        label = capfirst(str(field.verbose_name))
        default = self._entity.defaults.get(column, field.default)
        unknown = callable(default) or isinstance(default, models.Model)
        value = self._values.get(column, None if unknown else to_json(default))
        blank = [("", "—")] if field.blank or value is None else []
        if column in self._entity.links:
            return _choice(label, value, blank + self._lookups(column, value))
        if field.choices:
            return _choice(label, value, blank + [(to_json(k), v) for k, v in field.flatchoices])
        if isinstance(field, models.BooleanField):
            return _choice(label, value, [*blank, (True, _("Yes")), (False, _("No"))])
        if isinstance(field, models.JSONField) or isinstance(value, dict | list):
            area = forms.Textarea({"rows": 4})
            return forms.JSONField(
                label=label, initial=value, required=False, widget=area, decoder=_Decoder
            )
        if isinstance(field, models.TextField):
            return _text(label, value, 16 if column == self._entity.roles.get("body") else 3)
        return _text(label, value, 1)

    def _lookups(self, column: str, current: Any) -> list[tuple[Any, str]]:
        editor, target = self._editor, self._entity.links[column]
        with editor.author.tenant_context():
            rows = ScopedRows(editor.catalog, editor.author).in_scope(target).order_by("pk")
            rows = rows if self._reader.may_view(target) else rows.none()
            labels = {to_json(row.pk): target.label(vars(row)) for row in rows[:_MAX_LOOKUPS]}
        unlisted = {} if current is None else {current: _("As proposed")}
        return [(id, label or str(id)) for id, label in (unlisted | labels).items()]


def _text(label: Any, value: Any, rows: int) -> forms.Field:
    text = "" if value is None else str(value).replace("\r\n", "\n").strip()
    widget = forms.Textarea({"rows": rows}) if rows > 1 or "\n" in text else forms.TextInput()
    return TextField(label=label, initial=text, required=False, widget=widget)


def _choice(label: Any, value: Any, choices: list[tuple[Any, Any]]) -> forms.Field:
    return forms.ChoiceField(label=label, initial=value, choices=choices, required=False)
