"""What a teacher hands in: files, a brief, and what to do with them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from teachers_aid.agent.drafting.material import MAX_FILES
from teachers_aid.catalog import Entity, ScopedRows, get_catalog
from teachers_aid.catalog.layout import QuestionLayout, root_entity
from teachers_aid.chat import Attachment
from teachers_aid.drivers import get_driver
from teachers_aid.errors import ReadError, Refusal
from teachers_aid.models import CourseSource
from teachers_aid.models.workspace import Run, Upload
from teachers_aid.plan import to_json
from teachers_aid.proposals.wording import word
from teachers_aid.reading import AttachmentPipeline
from teachers_aid.reading.questions import find_questions
from teachers_aid.scope import Scope

Kind = Run.Kind
MAX_BRIEF_CHARS = 10_000
_MAX_CHOICES = 1_000


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class MessageForm(forms.Form):
    brief = TextField(label=gettext_lazy("Message"), required=False, max_length=MAX_BRIEF_CHARS)
    files = forms.Field(required=False, widget=_ManyFiles)  # type: ignore[assignment]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not (self.errors or data["brief"] or data["files"]):
            raise forms.ValidationError(_("Write a message, or add a file."))
        return data

    def clean_files(self) -> list[Upload]:
        files = self.cleaned_data["files"] or []
        if len(files) > MAX_FILES:
            raise forms.ValidationError(_("Add at most %d files.") % MAX_FILES)
        uploads, faults = [], []
        for file in files:
            try:
                uploads.append(self._read(Attachment.from_upload(file)))
            except ReadError as error:
                faults.append(str(error))
        if faults:
            raise forms.ValidationError(faults)
        return uploads

    def _is_chat(self) -> bool:
        return True

    def _read(self, file: Attachment) -> Upload:
        # In a chat, a model may read for itself what we cannot, such as a photo.
        native = get_driver().native_mime_types() if self._is_chat() else ()
        document = AttachmentPipeline(native).prepare(file).document
        return Upload(
            name=file.name,
            mime_type=file.mime_type,
            data=file.data,
            document=document.to_dict() if document else None,
            has_questions=document is not None and find_questions(file) is not None,
        )


class ChoicesForm(forms.Form):
    lessons = forms.ChoiceField(
        label=gettext_lazy("Text"),
        required=False,
        choices=[
            ("rewritten", gettext_lazy("Rewritten for learners")),
            ("verbatim", gettext_lazy("Word for word")),
        ],
    )
    questions = forms.IntegerField(
        label=gettext_lazy("Questions"), required=False, min_value=0, max_value=20
    )

    def chosen(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in ("lessons", "questions")}
        return {name: value for name, value in given.items() if value not in (None, "")}


class StartForm(MessageForm, ChoicesForm):
    kind = forms.ChoiceField(label=gettext_lazy("What to do"))
    course = forms.CharField(required=False)
    test = forms.CharField(required=False)
    replaces = forms.CharField(required=False)

    field_order = ["kind"]

    def __init__(self, scope: Scope, *arguments: Any) -> None:
        super().__init__(*arguments)
        catalog = get_catalog()
        self._scoped = ScopedRows(catalog, scope, check_permissions=True)
        layout = QuestionLayout.of(catalog)
        self.holder = layout.holder if layout else None
        try:
            self.root: Entity | None = root_entity(catalog)
        except Refusal:
            self.root = None
        possible = {Kind.DRAFT: self.root, Kind.IMPORT: self.holder, Kind.REVISE: self.root}
        self.kinds = [kind.value for kind, entity in possible.items() if entity] + [Kind.CHAT.value]
        self.fields["kind"] = forms.ChoiceField(
            label=_("What to do"), choices=[(kind, kind) for kind in self.kinds]
        )
        self.initial["kind"] = self.kinds[0]
        self.fields["brief"].label = _("Brief")

    def courses(self) -> list[tuple[str, str]]:
        """Those that were drafted from a file."""
        if self.root is None:
            return []
        sources = CourseSource.objects.filter(applied__tenant_key=self._scoped.scope.tenant_key)
        ids = map(self.root.parse_id, sources.values_list("course_key", flat=True).distinct())
        return _choices(self.root, self._scoped.visible(self.root).filter(pk__in=set(ids) - {None}))

    def tests(self) -> list[tuple[str, str]]:
        return _choices(self.holder, self._scoped.visible(self.holder)) if self.holder else []

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors or self._is_chat():
            return super().clean()
        if not data["files"]:
            raise forms.ValidationError({"files": _("Add a file first.")})
        if data["kind"] != Kind.DRAFT:
            if len(data["files"]) > 1:
                raise forms.ValidationError({"files": _("For this, add only one file.")})
            is_import = data["kind"] == Kind.IMPORT
            self._find(*(("test", self.holder) if is_import else ("course", self.root)))
        return data

    def _find(self, name: str, entity: Any) -> None:
        try:
            self.cleaned_data[name] = to_json(self._scoped.get(entity, self.cleaned_data[name]).pk)
        except Refusal:
            message = _("Choose the %(word)s that this file is for.") % {"word": word(entity.name)}
            raise forms.ValidationError(message) from None

    def _is_chat(self) -> bool:
        return self.cleaned_data.get("kind") == Kind.CHAT


def _choices(entity: Entity, rows: QuerySet[Any]) -> list[tuple[str, str]]:
    """The newest first. Rows of one name are told apart by their ids."""
    columns = [entity.label_column] if entity.label_column else []
    found: Iterable[Any] = rows.order_by("-pk").values("pk", *columns)[:_MAX_CHOICES]
    labels = {str(row["pk"]): entity.label(row) for row in found}
    names = Counter(labels.values())
    return [
        (id, label if label and names[label] == 1 else f"{label} (#{id})".strip())
        for id, label in labels.items()
    ]
