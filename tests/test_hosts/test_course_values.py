"""Rows, and plans, are read back as the same course on every host."""

from dataclasses import replace

import pytest
from django.db import connections, models
from django.test.utils import CaptureQueriesContext, isolate_apps

from teachers_aid import ChangeOperation, ChangePlan
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.course import CourseBuilder, CourseReader, Lesson, Picture
from teachers_aid.errors import Refusal
from teachers_aid.validation import PlanBuilder
from tests.support import HANDBOOK, markdown
from tests.test_hosts.option_shapes import OPTION_HOSTS
from tests.test_hosts.shapes import ACADEMY, HOSTS, SCHOOL, STUDIO
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases
EVERY = {"school": SCHOOL, **HOSTS, **OPTION_HOSTS}


def read(site, method, *arguments):
    with site.scope.tenant_context():
        return getattr(CourseReader(ScopedRows(get_catalog(), site.scope)), method)(*arguments)


def content(course):
    lessons = [(lesson.title, lesson.body.split()[:5]) for lesson in course.all_lessons()]
    return course.title, lessons, list(course.all_questions())


@on(EVERY)
def test_a_course_reads_as_its_plan_did_and_as_the_host_stores_it(site):
    plan = site.aid.draft([markdown()], workers=1).plan
    [proposed] = read(site, "proposed", plan.operations)
    site.review(plan)

    course = read(site, "course", site.root.pk)

    assert content(course) == content(proposed)
    assert course.title == "Workshop handbook"
    titles = [title for title, _ in site.host.lessons() or []]
    assert [lesson.title for lesson in course.all_lessons()] == titles
    asked = [(each.prompt, list(each.options)) for each in course.all_questions()]
    assert sorted(asked) == sorted(site.host.questions() or [])


@only(STUDIO)
def test_modules_are_read_in_the_order_that_django_keeps_for_them(site):
    site.drafted(questions=0)
    ids = sorted(site.root.get_section_order(), reverse=True)
    site.root.set_section_order(ids)

    modules = read(site, "course", site.root.pk).modules

    assert len(ids) > 1
    assert [module.id for module in modules] == [str(id) for id in ids]


@only(STUDIO)
@isolate_apps("tests.hosts.studio")
def test_rows_with_random_keys_and_no_position_are_read_oldest_first(site):
    class Note(models.Model):  # noqa: DJ008
        id = models.UUIDField(primary_key=True)
        made = models.DateTimeField(auto_now_add=True)

        class Meta:
            app_label = "studio"

    assert replace(get_catalog().entities["module"], model=Note).ordering == "made"


@on(EVERY)
def test_a_course_that_was_read_can_be_written_again(site):
    site.drafted()
    course = replace(read(site, "course", site.root.pk), title="A copy")
    builder = PlanBuilder(site.scope, ChangePlan())

    with site.scope.tenant_context():
        list(CourseBuilder(builder).add_course(course))

    assert content(*read(site, "proposed", builder.plan.operations)) == content(course)


@on({"school": SCHOOL, **HOSTS})
def test_a_longer_course_takes_no_more_queries(site):
    def queries(text):
        id = site.drafted(text)
        with CaptureQueriesContext(connections[get_catalog().database]) as captured:
            read(site, "course", next(iter(id.values())))
        return len(captured)

    assert queries(HANDBOOK.replace("Workshop", "Long")) <= queries(SHORT) <= 12


@only(SCHOOL)
def test_a_plan_is_read_with_the_course_that_it_changes(site):
    site.drafted()
    first, second, *others = site.rows("lesson")
    operations = [
        ChangeOperation.update("lesson", first.pk, {"title": "Turning"}),
        ChangeOperation.delete("lesson", second.pk),
    ]

    [course] = read(site, "proposed", operations)

    assert [each.title for each in course.all_lessons()] == ["Turning", *(o.title for o in others)]


@only(ACADEMY)
def test_a_strangers_course_is_not_found(site):
    site.drafted(SHORT)

    with pytest.raises(Refusal, match="There is no"):
        read(site.stranger(), "course", site.root.pk)


@only(SCHOOL.keys("lesson", markup={"body": "html"}))
def test_a_body_in_html_is_read_as_markdown(site):
    site.drafted(SHORT)
    site.rows("lesson").update(body="<h2>Rules</h2><ul><li>Wear <b>goggles</b></li></ul>")

    [lesson] = read(site, "lessons", [site.rows("lesson").get().pk])

    assert lesson.body == "## Rules\n\n- Wear **goggles**"


def test_a_lessons_pictures_are_those_of_its_body():
    lesson = Lesson("Lathe", "![The chuck](/media/chuck.png)\n\n`![code](no.png)`")

    assert lesson.pictures == [Picture("/media/chuck.png", "The chuck")]
