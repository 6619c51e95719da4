"""Whatever is sent, the answer is one of our pages or a refusal."""

import pytest
from django import forms

from teachers_aid.models import Proposal
from teachers_aid.web.edit_form import _Decoder
from tests.support import HANDBOOK
from tests.web.support import items, upload, url

ODD = ["", "\0", "-1", "9" * 30, "9" * 5_000, "²", "a\r\nb", "//example.org", "$c", "l9"]


def answered(response):
    assert response.status_code < 500
    assert response.get("Location", url("home")).startswith(url("home"))


@pytest.fixture
def review(api):
    return api.draft(HANDBOOK[: HANDBOOK.index("### The drill press")], questions=1)


@pytest.mark.parametrize("name", ["review", "row", "edit", "rewrite", "approve"])
def test_an_odd_query_is_answered(api, review, name):
    for value in ODD:
        query = dict.fromkeys(["item", "page", "show", "at", "version"], value)
        answered(api.client.get(url(name, review["id"]), query))


@pytest.mark.parametrize("name", ["review", "run", "conversation"])
def test_a_huge_id_is_not_found(api, name):
    api.get(name, 10**30, expect=404)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("keep", "item version show"),
        ("edit", "version prompt answer"),
        ("rewrite", "note"),
        ("approve", "digest"),
        ("reject", "reason"),
    ],
)
def test_an_odd_decision_is_answered(api, review, name, fields):
    key = items(review, "question")[0]["key"]
    for field in fields.split():
        for value in ODD:
            data = {"item": key, "version": Proposal.objects.get().version, "correct": 0}
            answered(api.client.post(url(name, review["id"]), data | {field: value}))


def test_an_odd_change_to_an_outline_is_answered(api):
    address = url("outline", api.plan_draft()["id"])
    for verb in ("up", "merge", "remove", "restore"):
        for key in ("", "\0", "course", "l1", "m1", "m9"):
            answered(api.client.post(address, {"action": f"{verb}:{key}", "title-l2": key}))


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
