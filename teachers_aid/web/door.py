"""What every view has in common: who may come in, and how it answers."""

from __future__ import annotations

import logging
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ImproperlyConfigured
from django.db import connections, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_http_methods

from teachers_aid.conf import get_config
from teachers_aid.errors import (
    AlreadyApplied,
    LiveContentError,
    NotFound,
    ProposalError,
    ScopeError,
    TeachersAidError,
    explain,
)
from teachers_aid.models.base import APPROVE, AUTHOR
from teachers_aid.proposals.review import Overtaken
from teachers_aid.runs.control import TooManyRuns
from teachers_aid.scope import Scope
from teachers_aid.storable import json_without_overrides, without_overrides

logger = logging.getLogger("teachers_aid")

EITHER = (AUTHOR, APPROVE)
FAILURES = (TeachersAidError, ImproperlyConfigured)
_STATUSES: dict[type[Exception], int] = {
    NotFound: 404,
    ScopeError: 403,
    ProposalError: 409,
    AlreadyApplied: 409,
    LiveContentError: 409,
    TooManyRuns: 429,
    ImproperlyConfigured: 503,
}
_Form = TypeVar("_Form", bound=forms.Form)
View = Callable[..., HttpResponse]


class Invalid(TeachersAidError):
    """A form has errors."""

    def __init__(self, form: forms.Form) -> None:
        self.fields = {name: [str(each) for each in faults] for name, faults in form.errors.items()}
        labels = {name: f"{field.label or name}: " for name, field in form.fields.items()}
        # A file's error names the file itself.
        labels.pop("files", None)
        faults = (f"{labels.get(name, '')}{' '.join(each)}" for name, each in self.fields.items())
        super().__init__(" ".join(faults))


def valid(form: _Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Invalid(form)
    return form.cleaned_data


@dataclass(frozen=True)
class Visit:
    """A request from someone who may come in. It is answered as a page or as JSON."""

    request: HttpRequest
    scope: Scope

    @property
    def wants_json(self) -> bool:
        return _wants_json(self.request)

    @property
    def posted(self) -> Any:
        return self.request.POST if self.request.method == "POST" else None

    def show(
        self,
        template: str,
        context: Mapping[str, Any],
        json: Callable[[], dict[str, Any]],
        error: Exception | None = None,
    ) -> HttpResponse:
        """With an `error`, the page is shown again with what was typed."""
        if self.wants_json:
            return _refuse(self.request, error) if error else _json(json())
        return _render(self.request, template, context, error)

    def go(self, url: str, json: Mapping[str, Any]) -> HttpResponse:
        return _json({**json, "url": url}) if self.wants_json else HttpResponseRedirect(url)


def door(*permissions: str, methods: str = "GET") -> Callable[[View], View]:
    """The view gets a Visit from a user who has one of the permissions."""

    def decorate(view: View) -> View:
        @csrf_protect
        @require_http_methods([*methods.split(), *(["HEAD"] if "GET" in methods else [])])
        def admit(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not any(request.user.has_perm(permission) for permission in permissions):
                return _refuse(request, ScopeError(_("You do not have the permission for this.")))
            try:
                scope = Scope.from_request(request)
                # The page speaks the visitor's language, whatever the content's is.
                language = translation.get_language()
                with scope.tenant_context(), translation.override(language):
                    return view(Visit(request, scope), **arguments)
            except FAILURES as error:
                return _refuse(request, error)

        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            signed_in = request.user.is_authenticated
            response = admit(request, **arguments) if signed_in else _ask_to_sign_in(request)
            patch_vary_headers(response, ["Accept"])
            response["Content-Security-Policy"] = _policy()
            return response

        # Each action has its own transaction: one around a request would hide a run's progress.
        for alias in connections:
            transaction.non_atomic_requests(alias)(guarded)
        return guarded

    return decorate


def url(name: str, id: Any = None, **query: Any) -> str:
    stated = {key: value for key, value in query.items() if value}
    return reverse(f"teachers_aid:{name}", args=[] if id is None else [id], query=stated)


def _wants_json(request: HttpRequest) -> bool:
    try:
        return request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    except ValueError:
        # Django cannot read every Accept header.
        return False


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    is_page = request.method == "GET" and not _wants_json(request)
    response = redirect_to_login(request.get_full_path() if is_page else _came_from(request))
    if _wants_json(request):
        answer = {"error": _("You are signed out. Sign in again."), "sign_in": response.url}
        return JsonResponse(answer, status=401)
    return response


def _came_from(request: HttpRequest) -> str:
    """An action's own address has no page. On `#resume`, page.js puts back what was typed."""
    page = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(page, {request.get_host()}):
        return url("home")
    return urlsplit(page)._replace(scheme="", netloc="", fragment="resume").geturl()


def _refuse(request: HttpRequest, error: Exception) -> HttpResponse:
    if not _wants_json(request):
        match = request.resolver_match
        is_review = match and "proposals/<" in match.route and not isinstance(error, NotFound)
        back = url("review", match.kwargs["id"]) if match and is_review else url("home")
        return _render(request, "error.html", {"back": back}, error)
    answer: dict[str, Any] = {"error": explain(error)}
    if isinstance(error, Invalid):
        answer["fields"] = error.fields
    if isinstance(error, Overtaken):
        answer |= {
            "version": error.version,
            "changed_by": error.changed_by,
            "changes": error.changes,
        }
    return _json(answer, _report(error))


def _render(
    request: HttpRequest, template: str, context: Mapping[str, Any], error: Exception | None
) -> HttpResponse:
    shared = {
        "assistant": get_config().NAME,
        "user_name": request.user.get_username(),
        "may_author": request.user.has_perm(AUTHOR),
        "may_approve": request.user.has_perm(APPROVE),
        "error": explain(error) if error else "",
        # Names this copy of the page's forms, so that a form which is sent twice acts once.
        "form_id": uuid.uuid4().hex,
    }
    status = _report(error) if error else 200
    page = render_to_string(f"teachers_aid/{template}", {**shared, **context}, request)
    # The host's own rows may hold them, and so may what an older version stored.
    return HttpResponse(without_overrides(page), status=status)


def _json(answer: dict[str, Any], status: int = 200) -> HttpResponse:
    return JsonResponse(json_without_overrides(answer), status=status)


def _report(error: Exception) -> int:
    """Log it if it is the site's own fault, and give its HTTP status."""
    if isinstance(error, ImproperlyConfigured):
        logger.error("The workspace is not set up.", exc_info=error)
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def _policy() -> str:
    host = urlsplit(static("teachers_aid/base.css")).netloc
    own = f"'self' {host}".strip()
    return (
        f"default-src 'none'; script-src {own}; style-src {own}; img-src {own}; font-src {own}; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
    )
