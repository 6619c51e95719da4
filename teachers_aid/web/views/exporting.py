"""Choose what to export and in which format, read what it leaves out, and download it."""

from __future__ import annotations

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from teachers_aid.catalog import Entity, ScopedRows, get_catalog
from teachers_aid.course import CourseMapping
from teachers_aid.errors import ExportError, ProposalError
from teachers_aid.exchange import FORMATS, Exports
from teachers_aid.exchange.form import ExportForm
from teachers_aid.exchange.selection import obstacle
from teachers_aid.proposals import Proposals
from teachers_aid.web import targets
from teachers_aid.web.door import EITHER, Invalid, Visit, door, valid

_SHOWN = 50


@door(*EITHER)
def export(visit: Visit) -> HttpResponse:
    given, entities = visit.request.GET, _entities()
    stated = next((kind for kind in entities if given.get(kind)), next(iter(entities)))
    kind = given["kind"] if given.get("kind") in entities else stated
    scoped = ScopedRows(get_catalog(), visit.scope, check_permissions=True)
    entity, query, chosen = entities[kind], given.get(f"find-{kind}", ""), given.get(kind)
    found = targets.search(scoped, entity, scoped.visible(entity), query, _SHOWN, chosen)
    context = {"entities": entities, "kind": kind, "query": query, "chosen": chosen, "found": found}
    return _answer(visit, kind, chosen, context)


@door(*EITHER)
def export_proposal(visit: Visit, id: int) -> HttpResponse:
    proposal = Proposals(visit.scope, check_permissions=True).find(id)
    if cause := obstacle(proposal):
        raise ProposalError(str(cause))
    return _answer(visit, "proposal", id, {"proposal": proposal})


def _entities() -> dict[str, Entity]:
    mapping = CourseMapping.of(get_catalog())
    holder = mapping.questions.holder if mapping.questions else mapping.root
    return {"course": mapping.root} | ({} if holder is mapping.root else {"test": holder})


def _answer(visit: Visit, kind: str, id: Any, context: dict[str, Any]) -> HttpResponse:
    given, file, error = visit.request.GET, None, None
    form = ExportForm(given if "format" in given else None)
    try:
        if form.is_bound and "search" not in given:
            valid(form)
            if not id:
                raise ExportError(_("Choose what to export from the list."))
            file = form.export(getattr(Exports(visit.scope), kind), id)
    except (Invalid, ExportError) as raised:
        error = raised
    if file and "download" in given:
        return file.response()
    download = f"{visit.request.get_full_path()}&download=1"

    def json() -> dict[str, Any]:
        return file.to_dict() | {"url": download} if file else {"formats": list(FORMATS)}

    context |= {"form": form, "file": file, "download": download}
    return visit.show("export.html", context, json, error)
