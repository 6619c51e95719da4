from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from automations.graph import edge_faults
from automations.kinds import NodeError, configure
from automations.models import Edge, Flow, Node, Run


class NodeForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_config(self) -> Any:
        config = self.cleaned_data["config"] or {}
        if kind := self.cleaned_data.get("kind"):
            try:
                configure(kind, config)
            except NodeError as error:
                raise forms.ValidationError(str(error)) from None
        return config


class EdgeFormSet(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        for end in {"source", "target"} & set(form.fields):
            form.fields[end].queryset = Node.objects.filter(flow_id=self.instance.pk)

    def clean(self) -> None:
        super().clean()
        if any(self.errors):
            return
        nodes = Node.objects.filter(flow_id=self.instance.pk).values()
        kept = (form for form in self.forms if form.cleaned_data.get("DELETE") is False)
        edges = [vars(form.instance) for form in kept]
        if faults := list(edge_faults({str(node["id"]): node for node in nodes}, edges)):
            raise forms.ValidationError(faults)


class NodeInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Node
    form = NodeForm
    extra = 0


class EdgeInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Edge
    formset = EdgeFormSet
    extra = 0


@admin.register(Flow)
class FlowAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["name", "tutor", "is_active"]
    list_select_related = ["tutor"]
    inlines = [NodeInline, EdgeInline]


@admin.register(Run)
class RunAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "flow", "status", "created_at"]
    list_filter = ["status", "flow"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
