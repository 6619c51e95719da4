"""Delegations, read-only, and only those that the signed-in person's scope can see."""

from __future__ import annotations

from typing import TYPE_CHECKING

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from teachers_aid.admin.read_only import ReadOnlyMixin
from teachers_aid.models.delegation import Delegation
from teachers_aid.scope import Scope

if TYPE_CHECKING:
    _ModelAdmin = admin.ModelAdmin[Delegation]
else:
    _ModelAdmin = admin.ModelAdmin


@admin.register(Delegation)
class DelegationAdmin(ReadOnlyMixin, _ModelAdmin):
    list_display = ["__str__", "created_at", "author_name", "is_tainted", "proposal", "outcome"]
    list_filter = ["tainted_by", "proposal__status"]
    list_select_related = ["proposal"]
    search_fields = ["author_name"]
    fields = readonly_fields = (
        "parent_session",
        "author_name",
        "tenant",
        "created_at",
        "closed_at",
        "is_tainted",
        "tainted_by",
        "tools",
        "proposal",
        "draft",
        "outcome",
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delegation]:
        rows: QuerySet[Delegation] = Delegation.objects.visible_to(Scope.from_request(request))
        return rows

    @admin.display(description=_("tenant"))
    def tenant(self, delegation: Delegation) -> str:
        return delegation.tenant_key or self.get_empty_value_display()

    @admin.display(description=_("tainted"))
    def is_tainted(self, delegation: Delegation) -> str:
        return str(_("Yes") if delegation.tainted else _("No"))

    @admin.display(description=_("tools called"))
    def tools(self, delegation: Delegation) -> str:
        refused = _("%(tool)s (refused)")
        return self._list([refused % c if c["refused"] else c["tool"] for c in delegation.calls])

    @admin.display(description=_("draft"))
    def draft(self, delegation: Delegation) -> str:
        operations = delegation.draft.operations
        return self._list([op.description for op in operations if not op.part_of])

    def _list(self, lines: list[str]) -> str:
        if not lines:
            return self.get_empty_value_display()
        return format_html("<ol>{}</ol>", format_html_join("", "<li>{}</li>", zip(lines)))
