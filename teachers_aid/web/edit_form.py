"""A form for one item of a proposal. The plan's own checks judge what is typed."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from django import forms
from django.db import models
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic_core import from_json

from teachers_aid.catalog import ScopedRows
from teachers_aid.plan import to_json
from teachers_aid.proposals.review.edits import ItemEditor, title_column, titled_part
from teachers_aid.proposals.wording import field_label
from teachers_aid.web.question_form import ANSWER_FIELDS, QuestionForm, choice_field, text_field

_MAX_LOOKUPS = 500


class _Decoder(json.JSONDecoder):
    """Python's own parser fails in other ways than a form expects on deep or huge values."""

    def decode(self, text: str, *arguments: Any) -> Any:
        try:
            return from_json(text, allow_inf_nan=False)
        except ValueError as error:
            raise json.JSONDecodeError(str(error), text, 0) from None


class EditForm(QuestionForm):
    def __init__(self, editor: ItemEditor, reader: ScopedRows, data: Any = None) -> None:
        super().__init__(editor.question(), data)
        self._editor = editor
        self._reader = reader
        self._entity = editor.catalog.get(editor.lead.entity)
        self._values = editor.lead.values_after
        self._columns = dict(self._column_fields())
        self.fields |= {f"field-{column}": field for column, field in self._columns.items()}
        here, places = editor.places()
        if here and len(places) > 1:
            choices = [(place.id, capfirst(place.label)) for place in places]
            self.fields["place"] = choice_field(_("Belongs to"), here.id, choices)
        for first in list(self.fields.values())[:1]:
            first.widget.attrs["autofocus"] = True

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"field-{column}"] for column in self._columns]

    def values(self) -> dict[str, Any]:
        changed = (column for column in self._columns if self.is_changed(f"field-{column}"))
        return {column: self._value(column) for column in changed}

    def place(self) -> str | None:
        """Where the item is to go, if it is to move."""
        return self.cleaned_data["place"] if self.is_changed("place") else None

    def changes(self) -> QueryDict:
        """What was posted, less all that is as this form gave it out."""
        names = [name for name in self.fields if self.is_changed(name)]
        posted: Any = self.data
        changes = QueryDict(mutable=True)
        for name in (*names, *(ANSWER_FIELDS if self.has_other_answers() else ())):
            changes.setlist(name, posted.getlist(name))
        return changes

    def fill_in(self) -> None:
        """To show a refused form again: what was not typed is shown as the item has it now."""
        shown: Any = self.data
        for name, field in self.fields.items():
            if name not in shown:
                value = field.prepare_value(field.initial)
                shown[name] = "" if value is None else value

    def _value(self, column: str) -> Any:
        value, field = self.cleaned_data[f"field-{column}"], self._entity.fields.get(column)
        is_text = field is None or isinstance(field, models.CharField | models.TextField)
        return None if value == "" and not is_text else value

    def _column_fields(self) -> Iterator[tuple[str, forms.Field]]:
        entity, catalog = self._entity, self._editor.catalog
        if holder := titled_part(catalog, self._editor.item):
            title = holder.values_after[str(title_column(catalog, holder))]
            yield "title", text_field(_("Title"), title, 1)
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
        label = field_label(self._entity, column)
        default = self._entity.defaults.get(column, field.default)
        unknown = callable(default) or isinstance(default, models.Model)
        value = self._values.get(column, None if unknown else to_json(default))
        blank = [("", "—")] if field.blank or value is None else []
        if column in self._entity.links:
            return choice_field(label, value, blank + self._lookups(column, value))
        if field.choices:
            return choice_field(
                label, value, blank + [(to_json(k), v) for k, v in field.flatchoices]
            )
        if isinstance(field, models.BooleanField):
            return choice_field(label, value, [*blank, (True, _("Yes")), (False, _("No"))])
        if isinstance(field, models.JSONField) or isinstance(value, dict | list):
            area = forms.Textarea({"rows": 4})
            return forms.JSONField(
                label=label, initial=value, required=False, widget=area, decoder=_Decoder
            )
        if isinstance(field, models.TextField):
            return text_field(label, value, 16 if column == self._entity.roles.get("body") else 3)
        return text_field(label, value, 1)

    def _lookups(self, column: str, current: Any) -> list[tuple[Any, str]]:
        editor, target = self._editor, self._entity.links[column]
        with editor.author.tenant_context():
            rows = ScopedRows(editor.catalog, editor.author).in_scope(target).order_by("pk")
            rows = rows if self._reader.may_view(target) else rows.none()
            labels = {to_json(row.pk): target.label(vars(row)) for row in rows[:_MAX_LOOKUPS]}
        unlisted = {} if current is None else {current: _("As proposed")}
        return [(id, label or str(id)) for id, label in (unlisted | labels).items()]
