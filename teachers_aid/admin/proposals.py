"""Proposals in the admin: read-only, apart from the decisions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from teachers_aid.admin import decisions
from teachers_aid.admin.exporting import export
from teachers_aid.admin.read_only import ReadOnlyMixin
from teachers_aid.errors import NotFound, TeachersAidError, explain
from teachers_aid.models import Proposal
from teachers_aid.models.base import APPROVE, AUTHOR
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.pictures import picture_response
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.presenter.printout import Printout
from teachers_aid.proposals.wording import moment
from teachers_aid.scope import Scope
from teachers_aid.storable import storable, without_overrides

Status = Proposal.Status


@admin.register(Proposal)
class ProposalAdmin(ReadOnlyMixin, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["id", "title", "standing", "author_name", "created", "approved_by"]
    list_display_links = ["id", "title"]
    list_filter = ["status"]
    search_fields = ["summary", "author_name"]
    actions = ["approve", "reject", "apply", "undo", export]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Proposal]:
        return _proposals(request).all().defer("coverage")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        permissions = ("teachers_aid.view_proposal", AUTHOR, APPROVE)
        return any(request.user.has_perm(permission) for permission in permissions)

    def has_approve_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(APPROVE)

    @admin.display(description=_("summary"), ordering="summary")
    def title(self, proposal: Proposal) -> str:
        return Truncator(str(proposal)).chars(100)

    @admin.display(description=_("status"), ordering="status")
    def standing(self, proposal: Proposal) -> str:
        return proposal.get_status_display()

    @admin.display(description=_("created"), ordering="created_at")
    def created(self, proposal: Proposal) -> str:
        return moment(proposal.created_at)

    @admin.action(description=_("Approve selected proposals"), permissions=["approve"])
    def approve(self, request: HttpRequest, selected: QuerySet[Proposal]) -> HttpResponse | None:
        # The list shows no plan, and nobody approves what they have not been shown.
        if "confirmed" not in request.POST and selected.filter(status=Status.PENDING).exists():
            return self._confirm(request, "approve", _("Approve these plans?"), selected)
        self._decide(request, decisions.approve, selected)
        return None

    @admin.action(description=_("Reject selected proposals"), permissions=["approve"])
    def reject(self, request: HttpRequest, selected: QuerySet[Proposal]) -> None:
        self._decide(request, decisions.reject, selected)

    @admin.action(description=_("Apply approved plans"), permissions=["approve"])
    def apply(self, request: HttpRequest, selected: QuerySet[Proposal]) -> HttpResponse | None:
        approved = selected.filter(status=Status.APPROVED)
        if "confirmed" not in request.POST and any(map(_is_live, approved)):
            return self._confirm(request, "apply", _("Apply these plans?"), selected)
        self._decide(request, decisions.apply, selected.order_by("pk"))
        return None

    @admin.action(description=_("Undo applied proposals"), permissions=["approve"])
    def undo(self, request: HttpRequest, selected: QuerySet[Proposal]) -> None:
        self._decide(request, decisions.undo, selected)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.picture_view)
        own = path("<int:id>/pictures/<slug:key>/", view, name="teachers_aid_proposal_picture")
        return [own, *super().get_urls()]

    def picture_view(self, request: HttpRequest, id: int, key: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        proposals = _proposals(request)
        try:
            return picture_response(proposals.scope, proposals.find(id), key)
        except NotFound as error:
            raise Http404(error) from None

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        proposals = _proposals(request)
        try:
            proposal = proposals.find(object_id)
        except NotFound as error:
            raise Http404(error) from None
        may_decide = self.has_approve_permission(request)
        if request.method == "POST":
            decision = decisions.BY_NAME.get(request.POST.get("action", ""))
            if not (may_decide and decision):
                raise PermissionDenied
            self._decide(request, decision, [proposal])
            return HttpResponseRedirect(request.get_full_path())
        context = {
            "title": _("Proposal %(id)s") % {"id": proposal.pk},
            "proposal": proposal,
            "printout": Printout(PresentedPlan(proposals, proposal)),
            "is_author": proposals.is_author(proposal),
            "may_decide": may_decide,
        }
        return self._page(request, "detail", context | (extra_context or {}))

    def _decide(
        self, request: HttpRequest, decision: decisions.Decision, selected: Iterable[Proposal]
    ) -> None:
        proposals = _proposals(request)
        for proposal in selected:
            try:
                message = decision(proposals, proposal, request.POST)
            except TeachersAidError as error:
                self.message_user(
                    request, storable(f"#{proposal.pk}: {explain(error)}"), messages.ERROR
                )
            else:
                self.message_user(request, message, messages.SUCCESS)

    def _confirm(
        self, request: HttpRequest, action: str, title: Any, selected: Iterable[Proposal]
    ) -> HttpResponse:
        proposals = _proposals(request)
        printouts = [Printout(PresentedPlan(proposals, proposal)) for proposal in selected]
        context = {"title": title, "action": action, "printouts": printouts}
        return self._page(request, "confirm", context)

    def _page(self, request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
        request.current_app = self.admin_site.name
        breadcrumbs = {"opts": self.opts, "has_view_permission": True, "original": context["title"]}
        context = {**self.admin_site.each_context(request), **breadcrumbs, **context}
        response = TemplateResponse(request, f"admin/teachers_aid/proposal/{name}.html", context)
        response.add_post_render_callback(_clean)
        return response


def _clean(response: Any) -> None:
    """A host's rows, and an older proposal, may hold direction overrides."""
    response.content = without_overrides(response.text)


def _proposals(request: HttpRequest) -> Proposals:
    return Proposals(Scope.from_request(request), check_permissions=True)


def _is_live(proposal: Proposal) -> bool:
    return any(operation.live for operation in proposal.plan.operations)
