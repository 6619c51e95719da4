import re

import pytest

from teachers_aid import ChangeOperation, PlanApplier, Proposals
from tests.pictures.conftest import media  # noqa: F401
from tests.pictures.support import image, lesson_plan, link
from tests.support import plan_of
from tests.web.support import Api

pytestmark = pytest.mark.usefixtures("media")
RED, BLUE = image("red"), image("blue")


def addresses(page):
    return list(dict.fromkeys(re.findall(r'<img [^>]*src="(?!/static/)([^"]+)"', page)))


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_the_review_and_the_preview_show_a_picture_within_scope(
    api, scope, site, make_user, client, configure, markup
):
    configure(lesson={"markup": {"body": markup}})
    id = Proposals(scope).create(lesson_plan(site, RED)).pk
    other = Api(make_user("bob", "school.*", "teachers_aid.add_proposal", is_staff=True))

    [address] = addresses(api.page("review", id, show="all"))
    [in_admin] = addresses(api.client.get(f"/admin/teachers_aid/proposal/{id}/change/").text)

    assert address in api.page("preview", id, page=3)
    for each in (address, in_admin):
        response = api.client.get(each)
        assert (response.content, response["Content-Type"]) == (RED.data, "image/png")
        assert (other.client.get(each).status_code, client.get(each).status_code) == (404, 302)


def test_one_proposal_does_not_open_anothers_picture(api, scope, site):
    first, second = (Proposals(scope).create(lesson_plan(site, each)).pk for each in (RED, BLUE))
    [address] = addresses(api.page("review", first, show="all"))

    assert api.client.get(address.replace(f"/{first}/", f"/{second}/")).status_code == 404


def test_a_changed_picture_is_shown_beside_the_old_one(api, scope, site):
    id = PlanApplier(scope).apply(lesson_plan(site, RED))["l"]
    plan = plan_of(ChangeOperation.update("lesson", id, {"body": f"Look.\n\n{link(BLUE)}"}))
    plan.pictures[BLUE.key] = BLUE

    page = api.page("review", Proposals(scope).create(plan).pk, show="all")

    assert [api.client.get(each).content for each in addresses(page)] == [RED.data, BLUE.data]


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_a_diff_names_a_picture_by_its_description(api, scope, site, configure, markup):
    configure(lesson={"markup": {"body": markup}})
    plan = lesson_plan(site, RED)
    body = plan.operations[0].attributes["body"]
    id = PlanApplier(scope).apply(plan)["l"]
    change = plan_of(ChangeOperation.update("lesson", id, {"body": f"{body} Soon."}))

    [item] = api.get("review", Proposals(scope).create(change).pk)["items"]

    assert "Picture: " in item["diff_html"]
    assert RED.key not in item["diff_html"]


def test_a_reviewers_edit_keeps_the_pictures_that_it_leaves_in(api, scope, site):
    review = {"id": Proposals(scope).create(lesson_plan(site, RED, BLUE)).pk}

    api.decide("edit", review, "op1", **{"field-body": f"See.\n\n{link(BLUE)}"})

    assert Proposals(scope).find(review["id"]).plan.shown_pictures() == [BLUE.key]
