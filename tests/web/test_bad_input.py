"""Whatever is sent, the answer is the page or the refusal that it calls for."""

import pytest
from django import forms

from teachers_aid import TeachersAid
from teachers_aid.models import Proposal
from teachers_aid.models.workspace import Run
from teachers_aid.web.edit_form import _Decoder
from tests.support import markdown
from tests.web.support import small_course, upload, url

LONG = "9" * 5_000
NUMBERS = ["-1", "9" * 30]
ODD = ["", "\0", *NUMBERS, LONG, "²", "a\r\nb", "//example.org", "$c", "l9"]


@pytest.fixture
def review(api, propose):
    return api.get("review", propose(*small_course())["id"])


def stored():
    proposal = Proposal.objects.get()
    return proposal.status, proposal.version, proposal.digest


def test_an_odd_query_gets_the_first_page_of_everything(api, review):
    for value in ODD:
        query = dict.fromkeys(["page", "show", "at", "from", "version"], value)
        assert api.get("review", review["id"], **query) == review
        assert api.get("approve", review["id"], **query)["digest"] == review["digest"]


def test_an_odd_page_of_the_preview_is_its_first_or_its_last(api, review):
    for value in ODD:
        title = api.get("preview", review["id"], page=value)["page"]["title"]
        assert title == ("Quiz" if value in NUMBERS else "Fire safety")


@pytest.mark.parametrize("name", ["row", "edit", "add", "rewrite"])
def test_an_odd_item_is_not_found(api, review, name):
    for value in ODD:
        refusal = api.get(name, review["id"], expect=404, item=value)
        assert refusal == {"error": "The proposal has no such item."}


@pytest.mark.parametrize("name", ["review", "run", "conversation"])
def test_a_huge_id_is_not_found(api, name):
    api.get(name, 10**30, expect=404)


@pytest.mark.parametrize(
    ("name", "field", "usual", "others"),
    [
        ("keep", "item", 404, {"": 400, "\0": 400}),
        ("drop", "item", 404, {"": 400, "\0": 400}),
        *(
            (name, "version", 400, dict.fromkeys(NUMBERS, 409))
            for name in ("keep", "drop", "edit", "add", "rewrite", "approve", "apply", "reject")
        ),
        ("approve", "digest", 409, {"": 400, "\0": 400}),
        # One answer, and that is not a right one.
        ("edit", "answer", 400, {}),
        ("add", "answer", 400, {}),
    ],
)
def test_an_odd_decision_is_refused_and_changes_nothing(api, review, name, field, usual, others):
    data = {"item": "q1", "version": 1, "digest": review["digest"], "note": "No", "prompt": "Why?"}
    before = stored()
    for value in ODD:
        api.post(name, review["id"], others.get(value, usual), **data | {field: value})
    assert stored() == before


def test_an_odd_filter_to_come_back_to_is_forgotten(api, review):
    for value in ODD:
        response = api.client.post(
            url("keep", review["id"]), {"item": "q1", "version": 1, "show": value}
        )
        assert response["Location"] == f"{url('review', review['id'])}?at=q1#item-q1"


def test_an_odd_prompt_is_stored_as_typed_unless_it_is_blank_or_unstorable(api, review):
    for value in ODD:
        is_refused = value in ("", "\0")
        api.decide("edit", review, "q1", 400 if is_refused else 200, prompt=value)
        prompt = api.get("edit", review["id"], item="q1")["fields"]["prompt"]
        assert prompt == ("How do you leave?" if is_refused else value.replace("\r", ""))


@pytest.mark.parametrize(("name", "field"), [("rewrite", "note"), ("reject", "reason")])
def test_a_note_that_cannot_be_stored_is_refused_by_its_name(api, review, name, field):
    for value in ("\0", LONG):
        refusal = api.post(name, review["id"], 400, item="q1", version=1, **{field: value})
        assert list(refusal["fields"]) == [field]


def test_an_odd_change_to_an_outline_is_refused_and_changes_nothing(api):
    id = api.plan_draft()["id"]
    before = api.get("outline", id)["modules"]
    for verb in ("up", "merge", "remove", "restore"):
        for key in ("", "\0", "course", "m9"):
            api.post("outline", id, 400, action=f"{verb}:{key}")
    api.post("outline", id, 400, **{"title-l2": "\0"})
    assert api.get("outline", id)["modules"] == before


@pytest.mark.parametrize(("kind", "field"), [("import", "test"), ("revise", "course")])
def test_an_odd_id_to_start_from_is_refused(api, kind, field):
    for value in ODD:
        api.post("start", expect=400, kind=kind, files=upload(), **{field: value})


@pytest.mark.parametrize(
    "text", ["{", "NaN", "9" * 5_000, "[" * 900 + "]" * 900, "[" * 10**5], ids=len
)
def test_json_that_cannot_be_read_is_a_fields_error(text):
    field = forms.JSONField(decoder=_Decoder)
    assert field.clean('{"a": [1]}') == {"a": [1]}
    with pytest.raises(forms.ValidationError):
        field.clean(text)


def test_an_accept_header_that_django_cannot_read_gets_a_page(api):
    response = api.client.get(url("home"), headers={"Accept": "a/b;c*=x'y'%ff"})
    assert response.status_code == 200


def test_a_brief_is_stored_without_a_direction_override(api, scope):
    api.plan_draft(brief="Pass at \u202e08")
    plan = TeachersAid(scope).draft([markdown()], "Pass at \u202e08", "verbatim", 0).plan

    assert Run.objects.get().brief == plan.source.choices["brief"] == "Pass at 08"
