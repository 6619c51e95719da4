import pytest
from django.apps import apps
from django.db.models.signals import post_save

from teachers_aid.testing import check_host
from tests.hosts.academy import models as academy
from tests.hosts.elearning import models as elearning
from tests.hosts.quizzes import models as quizzes
from tests.support import host_rows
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
