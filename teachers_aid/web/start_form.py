"""What a teacher hands in: files, a brief, and what to do with them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from teachers_aid.agent.drafting.exam import MAX_EXAM
from teachers_aid.agent.drafting.material import MAX_FILES, Choices
from teachers_aid.agent.drafting.quotas import MAX_QUESTIONS
from teachers_aid.catalog import Entity, ScopedRows, get_catalog
from teachers_aid.catalog.labels import word
from teachers_aid.chat import Attachment
from teachers_aid.conf import get_config
from teachers_aid.course import QuestionLayout, root_entity
from teachers_aid.errors import ReadError, Refusal
from teachers_aid.models import CourseSource
from teachers_aid.models.workspace import Run
from teachers_aid.plan import to_json
from teachers_aid.reading.pipeline import admit
from teachers_aid.runs.kinds import KINDS
from teachers_aid.scope import Scope
from teachers_aid.storable import without_overrides
from teachers_aid.web import targets

Kind = Run.Kind
MAX_BRIEF_CHARS = 10_000


@dataclass(frozen=True)
class Offer:
    """A kind of run as the form offers it."""

    # May name %(course)s, %(question)s and %(assistant)s.
    heading: Any
    hint: Any
    # The `data-for` of the fields that it shows. start.css has a line for each.
    fields: tuple[str, ...]
    files: range = range(1, MAX_FILES + 1)
    # What the site must have for it: "course", "test" or nothing.
    needs: str = "course"
    # Whether its course must have been drafted from a file.
    needs_source: bool = False


OFFERS: dict[str, Offer] = {
    Kind.DRAFT: Offer(
        gettext_lazy("Draft a new %(course)s"),
        gettext_lazy("From handbooks, slides or notes"),
        ("brief", "exam", "check"),
    ),
    Kind.IMPORT: Offer(
        gettext_lazy("Import your %(question)s sheet"),
        gettext_lazy("Or an exam paper, or a bank from Moodle or Canvas"),
        ("test",),
        files=range(1, 2),
        needs="test",
    ),
    Kind.REVISE: Offer(
        gettext_lazy("Update an existing %(course)s"),
        gettext_lazy("From a new version of its file"),
        ("course", "replaces", "check"),
        files=range(1, 2),
        needs_source=True,
    ),
    Kind.AUDIT: Offer(
        gettext_lazy("Audit an existing %(course)s"),
        gettext_lazy("Find what its source, or a new file, contradicts"),
        ("course",),
        files=range(MAX_FILES + 1),
    ),
    Kind.ADAPT: Offer(
        gettext_lazy("Adapt an existing %(course)s"),
        gettext_lazy("Translate or simplify all of it"),
        ("course", "instruction", "copy", "check"),
        files=range(1),
    ),
    Kind.CHAT: Offer(
        gettext_lazy("Chat with %(assistant)s"),
        gettext_lazy("Ask for anything, with or without files"),
        ("message",),
        files=range(MAX_FILES + 1),
        needs="",
    ),
}


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return without_overrides(str(super().to_python(value))).replace("\r\n", "\n")


class MessageForm(forms.Form):
    brief = TextField(label=gettext_lazy("Message"), required=False, max_length=MAX_BRIEF_CHARS)
    files = forms.Field(required=False, widget=_ManyFiles)  # type: ignore[assignment]
    form = forms.SlugField(required=False, max_length=32)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not (self.errors or data["brief"] or data["files"]):
            raise forms.ValidationError(_("Write a message, or add a file."))
        return data

    def clean_files(self) -> list[Attachment]:
        """Only their sizes are looked at here. The run reads them."""
        uploads = self.cleaned_data["files"] or []
        if len(uploads) > MAX_FILES:
            raise forms.ValidationError(_("Add at most %d files.") % MAX_FILES)
        files, faults = [], []
        for upload in uploads:
            try:
                files.append(admit(Attachment.from_upload(upload)))
            except ReadError as error:
                faults.append(str(error))
        if faults:
            raise forms.ValidationError(faults)
        return files


class _CountField(forms.IntegerField):
    """Blank stands for "auto"."""

    def to_python(self, value: Any) -> int | None:
        return None if value == "auto" else super().to_python(value)

    def prepare_value(self, value: Any) -> Any:
        return None if value == "auto" else value


class ChoicesForm(forms.Form):
    lessons = forms.ChoiceField(
        label=gettext_lazy("Text"),
        required=False,
        choices=[
            ("rewritten", gettext_lazy("Rewritten for learners")),
            ("verbatim", gettext_lazy("Word for word")),
        ],
    )
    questions = _CountField(
        label=gettext_lazy("Questions"),
        required=False,
        min_value=0,
        max_value=MAX_QUESTIONS,
        widget=forms.NumberInput({"placeholder": gettext_lazy("As many as it needs")}),
    )
    exam = forms.IntegerField(
        label=gettext_lazy("Final exam questions"), required=False, min_value=0, max_value=MAX_EXAM
    )
    pass_mark = forms.FloatField(
        label=gettext_lazy("Pass mark, %"), required=False, min_value=1, max_value=100
    )
    design = forms.NullBooleanField(
        label=gettext_lazy("Outline"),
        widget=forms.Select(
            choices=[
                (True, gettext_lazy("Designed as a course, with objectives")),
                (False, gettext_lazy("As my own headings have it")),
            ]
        ),
    )
    check = forms.NullBooleanField(
        label=gettext_lazy("Second reading"),
        widget=forms.Select(
            choices=[
                (True, gettext_lazy("Each item, against the source")),
                (False, gettext_lazy("None: cheaper, but unchecked")),
            ]
        ),
    )

    def chosen(self) -> dict[str, Any]:
        given = {name: self.cleaned_data.get(name) for name in ChoicesForm.base_fields}
        emptied = {
            name: Choices.model_fields[name].default
            for name in ("questions", "exam", "pass_mark")
            if name in self.data and name in self.cleaned_data
        }
        return emptied | {name: value for name, value in given.items() if value not in (None, "")}


class StartForm(MessageForm, ChoicesForm):
    course = forms.CharField(required=False)
    copy = forms.BooleanField(required=False, initial=True)
    test = forms.CharField(required=False)
    replaces = TextField(required=False, max_length=1_000)
    # A refused run that this one takes the place of.
    again = forms.IntegerField(required=False)

    def __init__(
        self, scope: Scope, data: Any = None, files: Any = None, initial: Any = None
    ) -> None:
        super().__init__(data, files, initial=initial)
        catalog = get_catalog()
        self._scoped = ScopedRows(catalog, scope, check_permissions=True)
        self.entities: dict[str, Entity] = {}
        with suppress(Refusal):
            self.entities["course"] = root_entity(catalog)
        if layout := QuestionLayout.of(catalog):
            self.entities["test"] = layout.holder
        self.kinds = [str(k) for k, offer in OFFERS.items() if offer.needs in ("", *self.entities)]
        self.fields["kind"] = forms.ChoiceField(
            label=_("What to do"), choices=[(kind, kind) for kind in self.kinds]
        )
        self.fields["brief"].label = _("Brief")
        if self.initial.get("kind") not in self.kinds:
            self.initial["kind"] = self.kinds[0]

    def offers(self) -> list[dict[str, str]]:
        root = self.entities.get("course")
        words = {
            "course": word(root.name) if root else "",
            "question": word("question"),
            "assistant": get_config().NAME,
        }
        return [
            {
                "kind": kind,
                "heading": OFFERS[kind].heading % words,
                "hint": OFFERS[kind].hint,
                "shows": " ".join(
                    OFFERS[kind].fields
                    + ("files",) * bool(OFFERS[kind].files[-1])
                    + ("cost",) * KINDS[kind].is_planned_first
                ),
            }
            for kind in self.kinds
        ]

    def find(self, name: str, query: str, limit: int) -> targets.Found:
        """The courses or the tests to choose from."""
        if (entity := self.entities.get(name)) is None:
            return targets.Found([])
        rows, chosen = self._rows(name), self[name].value()
        return targets.search(self._scoped, entity, rows, query, limit, chosen)

    def options(self) -> dict[str, Any]:
        """For the run."""
        data = self.cleaned_data
        names = {"course", "test", "replaces", "copy"}.intersection(OFFERS[data["kind"]].fields)
        given = {name: data[name] for name in names if data[name] != ""}
        return {"check": True} | given | self.chosen()

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        offer = OFFERS[data["kind"]]
        if len(data["files"]) not in offer.files:
            fault = _("For this, add only one file.") if data["files"] else _("Add a file first.")
            fault = fault if offer.files[-1] else _("This takes no file.")
            raise forms.ValidationError({"files": fault})
        if "instruction" in offer.fields and not data["brief"]:
            raise forms.ValidationError({"brief": _("Say how it is to be adapted.")})
        for name in set(self.entities).intersection(offer.fields):
            data[name] = self._id_of(name)
        return super().clean() if "message" in offer.fields else data

    def _rows(self, name: str) -> QuerySet[Any]:
        entity = self.entities[name]
        rows = self._scoped.visible(entity)
        offer = OFFERS.get(self["kind"].value())
        if name == "test" or (offer and "course" in offer.fields and not offer.needs_source):
            return rows
        sources = CourseSource.objects.filter(applied__tenant_key=self._scoped.scope.tenant_key)
        ids = map(entity.parse_id, sources.values_list("course_key", flat=True).distinct())
        return rows.filter(pk__in=set(ids) - {None})

    def _id_of(self, name: str) -> Any:
        entity = self.entities[name]
        try:
            return to_json(self._scoped.get(entity, self.cleaned_data[name]).pk)
        except Refusal:
            for_file = _("Choose the %(word)s that this file is for.")
            message = for_file if self.cleaned_data["files"] else _("Choose the %(word)s.")
            raise forms.ValidationError(message % {"word": word(entity.name)}) from None
