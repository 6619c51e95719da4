"""The same request, sent twice, acts once and succeeds twice."""

import pytest

from teachers_aid import Proposals
from teachers_aid.models import Proposal
from teachers_aid.models.workspace import Run
from tests.hosts.school import models as school
from tests.support import plan_of
from tests.web.support import small_course


@pytest.fixture
def review(api, propose):
    return api.get("review", propose(*small_course())["id"])


def twice(api, name, review, **data):
    return [api.post(name, review["id"], version=1, **data) for _ in range(2)]


def actions():
    return list(Proposal.objects.last().events.values_list("action", flat=True))[1:]


@pytest.mark.parametrize(
    ("name", "data", "done"),
    [
        ("keep", {"item": "l1"}, ["kept"]),
        ("drop", {"item": "l1"}, ["dropped"]),
        ("edit", {"item": "l1", "field-title": "Doors"}, ["edited"]),
        ("edit", {"item": "l1", "place": "$m2"}, ["edited"]),
        ("edit", {"item": "q1", "answer": ["Walk", "Run", "Hop"], "correct": 0}, ["edited"]),
        ("add", {"item": "t", "prompt": "Who?", "answer": ["Al", "Bo"], "correct": 0}, ["added"]),
        ("reject", {}, ["withdrawn"]),
        ("approve", {}, ["approved"]),
        ("approve", {"apply": 1}, ["approved", "applied"]),
    ],
)
def test_a_step_is_taken_once(api, review, name, data, done):
    first, second = twice(api, name, review, digest=review["digest"], **data)
    assert first == second
    assert actions() == done


def test_an_apply_and_an_undo_are_made_once(api, review):
    api.post("approve", review["id"], version=1, digest=review["digest"])
    for name in ("apply", "undo"):
        first, second = twice(api, name, review)
        assert first == second
    assert (school.Course.objects.count(), Proposal.objects.count()) == (1, 2)


def test_a_plan_is_handed_in_once(api, scope):
    proposals = Proposals(scope)
    id = proposals.save_draft(proposals.start().pk, plan_of(*small_course())).pk
    twice(api, "submit", {"id": id})
    assert actions() == ["created"]


def test_a_rewrite_is_started_once(api, review):
    twice(api, "rewrite", review, item="l1", note="Shorter")
    assert Run.objects.count() == 1
    assert "A rewrite is still running" in api.page("approve", review["id"])


def test_what_someone_else_did_is_no_double_click(api, approver, review):
    approver.apply(review)
    api.post("approve", review["id"], 409, version=1, digest=review["digest"], apply=1)
    approver.post("approve", review["id"], 409, version=1, digest="another", apply=1)
