import gzip

import pytest
from django.apps import apps
from django.db.models.signals import post_save
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from teachers_aid.testing import check_host
from tests.hosts.academy import models as academy
from tests.hosts.college import models as college
from tests.hosts.elearning import models as elearning
from tests.hosts.quizzes import models as quizzes
from tests.hosts.school import models as school
from tests.support import host_rows
from tests.test_hosts.option_shapes import OPTION_HOSTS
from tests.test_hosts.shapes import ACADEMY, COLLEGE, ELEARNING, QUIZZES, SCHOOL, SPELLINGS, rows
from tests.test_hosts.site import both_databases, on, only, receiving

pytestmark = both_databases


def every_quiz(scope):
    return quizzes.Quiz.objects.all()


def published_quizzes(scope):
    return quizzes.Quiz.objects.filter(author=scope.user, draft=False)


def everything_stored():
    ours = apps.get_app_config("teachers_aid").get_models()
    return host_rows(), {model: model.objects.count() for model in ours}


@on({"academy": ACADEMY, "routed": SPELLINGS["another database"]})
def test_a_sound_site_passes_and_nothing_is_left_behind(site):
    other = site.stranger()
    before = everything_stored()

    check_host(site.scope, other.scope)

    assert everything_stored() == before


@pytest.mark.parametrize(
    ("site", "cause"),
    [
        (QUIZZES.keys("test", queryset=f"{__name__}.every_quiz"), "same rows.*Narrow .*every_quiz"),
        (SCHOOL, "same rows.*'owner' or a 'tenant'"),
        (QUIZZES.keys("test", draft={"draft": False}), "'draft' the value False"),
        (QUIZZES.keys("test", draft={}), "draft=False, which reads as published"),
        (ACADEMY.keys("course", draft={}), "status='P', which reads as published"),
        (QUIZZES.keys("test", queryset=f"{__name__}.published_quizzes"), "must include drafts"),
        (QUIZZES.but(RELATIONS={}), "incomplete.*RELATIONS"),
        (COLLEGE.keys("course", defaults=...), "needs code, level"),
    ],
    indirect=["site"],
)
def test_a_leaky_or_unworkable_site_fails_with_the_cause(site, cause):
    other = site.stranger()
    before = everything_stored()

    with pytest.raises(AssertionError, match=f"(?s){cause}"):
        check_host(site.scope, other.scope)

    assert everything_stored() == before


@only(ACADEMY)
def test_a_signal_that_publishes_fails(site):
    def publish(instance, **kwargs):
        rows(academy.Course).filter(pk=instance.chapter.course_id).update(status="P")

    with (
        receiving(post_save, academy.Page, publish),
        pytest.raises(AssertionError, match="own code published a course"),
    ):
        check_host(site.scope, site.stranger().scope)


@only(ELEARNING)
def test_an_empty_lookup_table_is_named(site):
    elearning.Subject.objects.all().delete()

    with pytest.raises(AssertionError, match="there is no subject that you can see"):
        check_host(site.scope, None)


@on(OPTION_HOSTS)
def test_the_trial_question_fits_however_options_are_kept(site):
    check_host(site.scope, None)


def listing(rows, column):
    return lambda request: JsonResponse({"rows": [getattr(row, column) for row in rows.all()]})


def course_page(request, slug):
    return HttpResponse(get_object_or_404(school.Course, slug=slug, is_published=True).title)


def lesson_page(request, pk):
    is_allowed = request.user.is_authenticated
    return HttpResponse(school.Lesson.objects.get(pk=pk).body if is_allowed else "Sign in")


def average(request):
    return JsonResponse({c.pk: 1 / c.students.count() for c in school.Course.objects.all()})


def packed(encoding):
    def view(request):
        titles = gzip.compress(school.Course.objects.get().title.encode() * 9)
        return HttpResponse(titles, headers={"Content-Encoding": encoding} if encoding else {})

    return view


urlpatterns = [
    path("gzip/", packed("gzip")),
    path("all.gz", packed("")),
    path("brotli/", packed("br")),
    path("courses/", listing(school.Course.objects.filter(is_published=True), "title")),
    path("courses/<slug>/", course_page),
    path("any/<slug>/", lambda request, slug: HttpResponse(school.Course.objects.get().title)),
    path("all/", listing(school.Course.objects, "title")),
    path("options/", listing(school.Option.objects, "text")),
    path("lessons/<int:pk>/", lesson_page),
    path("average/", average),
    path("down/", lambda request: HttpResponse(status=503)),
    path("lectures/", listing(college.Lecture.objects, "notes")),
    path("questions/", listing(college.Question.objects, "content")),
]


@only(SCHOOL)
@pytest.mark.urls(__name__)
def test_pages_that_leave_drafts_out_pass(site, django_user_model):
    before = everything_stored(), django_user_model.objects.count()

    check_host(site.scope, None, urls=["/courses/", "/courses/{course.slug}/"])

    assert (everything_stored(), django_user_model.objects.count()) == before


@only(SCHOOL)
@pytest.mark.urls(__name__)
@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("/all/", "/all/ shows a learner the title of a draft"),
        ("/any/{course.slug}/", "the title of a draft"),
        ("/gzip/", "the title of a draft"),
        ("/all.gz", "the title of a draft"),
        ("/brotli/", "'br', which cannot be searched"),
        ("/options/", "shows a learner an answer"),
        ("/lessons/{lesson.pk}/", "shows a learner the text of a lesson"),
        ("/average/", "fails for a learner.*ZeroDivisionError"),
        ("/down/", "with 503"),
        ("/corses/", "not one of the site's URLs"),
        ("/courses/{corse.slug}/", "Use a field of one of"),
    ],
)
def test_a_page_that_shows_a_draft_or_breaks_on_one_fails(site, url, cause):
    with pytest.raises(AssertionError, match=cause):
        check_host(site.scope, None, urls=["/courses/", url])

    assert not school.Course.objects.exists()


@only(COLLEGE)
@pytest.mark.urls(__name__)
def test_a_page_may_show_only_what_the_site_has_no_way_to_hide(site):
    check_host(site.scope, None, urls=["/lectures/"])

    with pytest.raises(AssertionError, match="a question of a draft"):
        check_host(site.scope, None, urls=["/questions/"])
