"""Sites that create or store in their own way, and what is read back after an apply."""

import pytest
from django.db import connection
from django.db.models.signals import post_save, pre_save

from teachers_aid import ChangeOperation
from teachers_aid.checks import check_settings
from teachers_aid.errors import PlanError
from tests.hosts.polyglot import models as polyglot
from tests.hosts.school import models as school
from tests.support import plan_of
from tests.test_hosts.shapes import SCHOOL, Host
from tests.test_hosts.site import SHORT, only, receiving

pytestmark = pytest.mark.django_db


def by_language(encode, decode="teachers_aid.hooks.languages.decode"):
    return {"title": {"encode": f"teachers_aid.hooks.languages.{encode}", "decode": decode}}


POLYGLOT = Host(
    "polyglot",
    {
        "ENTITIES": {
            "course": {"model": "polyglot.Course", "codecs": by_language("encode")},
            "lesson": {"model": "polyglot.Lesson", "codecs": by_language("encode_as_text")},
        }
    },
    lambda: None,
    lambda: None,
)


def through_a_service(row, parent, scope):
    return parent.lessons.create(title=f"{row.title} by {scope.name}", body=row.body, order=9)


def shouting(row, parent, scope):
    row.title = row.title.upper()
    row.save()


def publishing(row, parent, scope):
    row.is_published = True
    row.save()


def idle(row, parent, scope):
    pass


def undecodable(stored):
    return stored["xx"]


@only(POLYGLOT)
def test_titles_by_language_are_text_to_a_plan_and_json_to_the_site(site):
    site.drafted(SHORT, questions=0)
    course, lesson = polyglot.Course.objects.get(), polyglot.Lesson.objects.get()

    assert check_settings() == []
    assert (course.title, course.slug) == ({"en": "Workshop handbook"}, "workshop-handbook")
    found = site.read("catalog_search", entity="lesson", query=lesson.title_in("en"))
    assert [row["title"] for row in found] == [lesson.title_in("en")]


@only(POLYGLOT.but(CONTENT_LANGUAGE="fr"))
def test_an_update_and_its_undo_keep_the_other_languages(site):
    course = polyglot.Course.objects.create(title={"en": "Fire", "fr": "Feu"})
    site.record("propose_update", entity="course", id=course.pk, attributes={"title": "Incendie"})
    assert site.plan.operations[0].before["title"] == "Feu"

    proposal = site.review()
    assert polyglot.Course.objects.get().title == {"en": "Fire", "fr": "Incendie"}

    site.undo(proposal)
    assert polyglot.Course.objects.get().title == course.title


@only(POLYGLOT)
def test_text_that_would_not_fit_once_encoded_is_refused_when_proposed(site):
    course = polyglot.Course.objects.create()

    answer = site.run("propose_lesson", course_id=course.pk, title="x" * 55, body="Text")

    assert "at most 60 characters" in answer


@only(POLYGLOT.keys("course", codecs=by_language("encode", f"{__name__}.undecodable")))
def test_a_value_that_cannot_be_decoded_fails_the_plan(site):
    with pytest.raises(PlanError, match="cannot be read again"):
        site.review(plan_of(ChangeOperation.create("course", {"title": "Fire"})))

    assert not polyglot.Course.objects.exists()


@only(SCHOOL.keys("lesson", create=f"{__name__}.through_a_service", update=f"{__name__}.shouting"))
def test_hooks_create_and_update_the_row(site):
    site.drafted(SHORT, questions=0)
    lesson = school.Lesson.objects.get()
    site.record("propose_update", entity="lesson", id=lesson.pk, attributes={"title": "New"})
    site.review()

    assert lesson.title.endswith(" by teacher")
    assert school.Lesson.objects.get().title == "NEW"


@pytest.mark.parametrize(
    ("site", "cause"),
    [
        (SCHOOL.keys("course", create=f"{__name__}.publishing"), "own code published a course"),
        (SCHOOL.keys("course", create=f"{__name__}.idle"), "idle neither saved"),
    ],
    indirect=["site"],
)
def test_a_hook_that_publishes_or_does_nothing_fails_the_plan(site, cause):
    with pytest.raises(PlanError, match=cause):
        site.drafted(SHORT, questions=0)

    assert not school.Course.objects.exists()


@only(SCHOOL)
def test_the_site_may_change_a_value_and_may_not_lose_it(site):
    def keep(count):
        return lambda instance, **kwargs: setattr(instance, "body", instance.body[:count])

    with receiving(pre_save, school.Lesson, keep(0)), pytest.raises(PlanError, match="body was"):
        site.drafted(SHORT, questions=0)
    with receiving(pre_save, school.Lesson, keep(5)):
        site.drafted(SHORT, questions=0)

    assert len(school.Lesson.objects.get().body) == 5


@only(SCHOOL)
def test_many_rows_are_written_and_read_back_in_few_queries(site, django_assert_max_num_queries):
    module = school.Course.objects.create(is_published=False).modules.create()
    rows = [{"module": module.pk, "title": str(n)} for n in range(200)]
    proposal = site.proposals.create(plan_of(*(ChangeOperation.create("lesson", r) for r in rows)))
    site.proposals.approve(proposal.id, proposal.digest)
    # MySQL cannot tell the keys of rows that it inserts together.
    inserts = 0 if connection.features.can_return_rows_from_bulk_insert else 200

    with django_assert_max_num_queries(45 + inserts):
        site.proposals.apply(proposal.id)

    stored = module.lessons.order_by("pk").values_list("title", "order")
    assert list(stored) == [(str(n), n + 1) for n in range(200)]


@only(SCHOOL)
def test_a_model_with_a_receiver_is_saved_row_by_row(site):
    saved = []
    courses = (ChangeOperation.create("course", {"title": str(n)}) for n in range(20))

    with receiving(post_save, school.Course, lambda **kwargs: saved.append(1)):
        site.review(plan_of(*courses))

    assert len(saved) == 20


@only(SCHOOL)
def test_the_row_of_a_batch_that_the_database_refuses_is_named(site):
    course = school.Course.objects.create(is_published=False)
    rows = [
        {"course": course.pk, "title": "T", "pass_mark": 101 if n == 12 else 1} for n in range(20)
    ]

    with pytest.raises(PlanError, match=r"Operation 13 \(create test\).*school_pass_mark"):
        site.review(plan_of(*(ChangeOperation.create("test", row) for row in rows)))

    assert not school.Test.objects.exists()
