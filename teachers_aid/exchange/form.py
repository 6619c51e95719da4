"""The choice of a format, on the workspace's page and in the admin."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from teachers_aid.exchange.formats import FORMATS, MAX_VERSIONS
from teachers_aid.exchange.service import Export


class ExportForm(forms.Form):
    formats = FORMATS

    format = forms.ChoiceField(
        label=_("Format"), choices=[(name, each.label) for name, each in FORMATS.items()]
    )
    versions = forms.IntegerField(
        label=_("Shuffled versions of the paper"),
        min_value=1,
        max_value=MAX_VERSIONS,
        required=False,
        widget=forms.NumberInput({"placeholder": "1"}),
    )

    def export(self, method: Callable[..., Export], id: Any) -> Export:
        """Of a valid form. `method` is one of `Exports`."""
        format, versions = self.cleaned_data["format"], self.cleaned_data["versions"]
        return method(id, format, versions=versions if versions and format == "paper" else 1)
