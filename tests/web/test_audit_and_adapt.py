import pytest

from teachers_aid.models import Proposal
from tests import second_reader
from tests.core.test_audit import corrector
from tests.hosts.school import models as school
from tests.support import HANDBOOK
from tests.web.support import upload


@pytest.fixture
def course(api, model, monkeypatch):
    api.apply(api.draft(lessons="verbatim", questions=0))
    monkeypatch.setattr(model, "reads", True)
    return school.Course.objects.get()


def test_an_audit_is_estimated_run_in_slices_and_reported(api, model, course, one_call_a_request):
    model.respond = second_reader.model(corrector)
    file = upload(HANDBOOK.replace("20 minutes", "30 minutes"))

    run = api.finish(api.post("start", kind="audit", course=course.pk, files=file))
    assert "4 model calls" in api.page("outline", run["id"])
    run = api.finish(api.post("start_run", run["id"]))

    assert run["status"] == "done", run["error"]
    assert [item["verdict"] for item in run["items"]] == ["disputed", "agreed", "agreed", "agreed"]
    assert len(model.requests) == 4 + 2
    assert "running water for 30 minutes" in api.page("run", run["id"])
    assert run["url"] in api.page("home")
    assert Proposal.objects.get(pk=run["proposal"]).plan.operations == []


def test_an_audit_with_no_source_leads_back_to_the_form(api, site):
    run = api.finish(api.post("start", kind="audit", course=site.course.pk))

    assert run["is_refused"]
    assert "Give the handbook" in api.page("home", again=run["id"])


def test_a_course_is_adapted_as_a_copy(api, model, course):
    model.respond = second_reader.model(second_reader.shout)
    api.post("start", expect=400, kind="adapt", course=course.pk)

    run = api.finish(api.post("start", kind="adapt", course=course.pk, brief="Louder.", copy="on"))
    assert "9 model calls" in api.page("outline", run["id"])
    run = api.finish(api.post("start_run", run["id"]))
    api.apply({"id": run["proposal"]})

    assert school.Course.objects.exclude(pk=course.pk).get().title == "¡Workshop handbook"


@pytest.mark.parametrize(("choice", "calls"), [({}, 12), ({"check": "False"}, 4)])
def test_the_start_form_can_turn_the_second_reading_off(api, model, monkeypatch, choice, calls):
    monkeypatch.setattr(model, "reads", True)

    assert api.get("outline", api.plan_draft(**choice)["id"])["estimate"]["calls"] == calls
