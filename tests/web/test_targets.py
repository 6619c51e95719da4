"""The start form finds a test or a course among any number."""

import pytest

from tests.hosts.school import models as school
from tests.web.support import Api, url


@pytest.fixture
def tests(site):
    course = school.Course.objects.create(title="École de sécurité", slug="ecole")
    module = school.Module.objects.create(course=course, title="Chimie", order=1)
    many = (school.Test(module=module, title=f"Quiz {number}") for number in range(1_100))
    school.Test.objects.bulk_create(many)


def found(api, words):
    listed = api.get("home", **{"find-test": words})["tests"]
    return [(each["within"], each["title"]) for each in listed]


def test_what_is_not_listed_is_counted_and_found_by_its_own_or_its_courses_title(api, tests):
    assert api.get("home")["more"]["tests"] == 101
    assert "There are 1051 more" in api.page("home")
    assert found(api, "LAB fire") == [("Lab safety › Fire", "Fire test")]
    assert found(api, "école quiz 1099")[0] == ("École de sécurité › Chimie", "Quiz 1099")
    assert found(api, "lab quiz") == []


def test_only_tests_of_one_name_in_one_place_get_their_ids(api, site):
    twin = school.Test.objects.create(module=site.module, title="Fire test")
    other = school.Module.objects.create(course=site.course, title="Drills", order=2)
    school.Test.objects.create(module=other, title="Fire test")
    titles = [title for _within, title in found(api, "")]
    assert titles == ["Fire test", f"Fire test (#{twin.pk})", f"Fire test (#{site.test.pk})"]


def test_a_course_that_the_user_may_not_view_is_neither_named_nor_searched(site, make_user):
    api = Api(make_user("bo", "teachers_aid.add_proposal", "school.view_test"))
    assert found(api, "") == [("", "Fire test")]
    assert found(api, "lab") == []


def test_a_search_without_scripts_keeps_the_form(api, site, tests):
    data = {"kind": "import", "search": 1, "find-test": "quiz 1099", "test": site.test.pk}
    page = api.client.post(url("start"), data)
    assert page.status_code == 200
    assert ">Quiz 1099</option>" in page.text
    assert f'value="{site.test.pk}" selected>Fire test' in page.text
