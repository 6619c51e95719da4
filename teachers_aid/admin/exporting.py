"""The action that exports a proposal, or a course or a test from the host's own admin."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext, gettext_lazy

from teachers_aid.catalog import get_catalog
from teachers_aid.course import CourseMapping
from teachers_aid.errors import TeachersAidError, explain
from teachers_aid.exchange import Export, Exports
from teachers_aid.exchange.form import ExportForm
from teachers_aid.models import Proposal
from teachers_aid.scope import Scope
from teachers_aid.storable import storable


@admin.action(description=gettext_lazy("Export for another system"), permissions=["view"])
def export(model_admin: Any, request: HttpRequest, selected: QuerySet[Any]) -> HttpResponse | None:
    row, *others = selected[:2] or [None]
    if row is None or others:
        model_admin.message_user(request, gettext("Select one at a time."), messages.ERROR)
        return None
    form, file = ExportForm(request.POST if "format" in request.POST else None), None
    try:
        if form.is_valid():
            file = form.export(_method(Exports(Scope.from_request(request)), row), row.pk)
    except TeachersAidError as error:
        model_admin.message_user(request, storable(explain(error)), messages.ERROR)
        return None
    if file and "download" in request.POST:
        add_never_cache_headers(response := file.response())
        return response
    request.current_app = model_admin.admin_site.name
    context = model_admin.admin_site.each_context(request) | {
        "title": storable(gettext("Export “%s”") % row),
        "opts": model_admin.opts,
        "has_view_permission": True,
        "original": gettext("Export"),
        "row": row,
        "form": form,
        "file": file,
    }
    return TemplateResponse(request, "admin/teachers_aid/export.html", context)


def _method(exports: Exports, row: Any) -> Callable[..., Export]:
    if isinstance(row, Proposal):
        return exports.proposal
    mapping, entity = CourseMapping.of(get_catalog()), get_catalog().for_model(type(row))
    if entity is mapping.root:
        return exports.course
    if mapping.questions and entity is mapping.questions.holder:
        return exports.test
    raise ImproperlyConfigured(
        f"The export action is for the admin of a course or a test, not of {row._meta.label}."
    )
