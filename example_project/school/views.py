"""What learners see: published courses, and nothing else."""

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django.views.static import serve

from school.forms import AttemptForm
from school.models import Attempt, Course, Curriculum, CurriculumCourse, Enrolment, Lesson, Test

COURSES = Course.objects.filter(is_published=True)
LESSONS = Lesson.objects.filter(module__course__in=COURSES)
TESTS = Test.objects.filter(
    Q(course__in=COURSES) | Q(module__course__in=COURSES) | Q(lesson__in=LESSONS)
)


def home(request: HttpRequest) -> HttpResponse:
    entries = CurriculumCourse.objects.filter(course__in=COURSES).select_related("course")
    curricula = Curriculum.objects.filter(is_published=True)
    context = {
        "courses": COURSES.all(),
        "curricula": curricula.prefetch_related(Prefetch("entries", entries)),
    }
    return render(request, "school/home.html", context)


def course(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(
        COURSES.prefetch_related("modules__lessons", "modules__tests"), slug=slug
    )
    context = {"course": found, "enrolled": _is_enrolled(request, found)}
    return render(request, "school/course.html", context)


@require_POST
@login_required
def enrol(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(COURSES, slug=slug)
    Enrolment.objects.get_or_create(course=found, learner_id=request.user.pk)
    return redirect(found)


def lesson(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(LESSONS.select_related("module__course"), pk=pk)
    owner = found.module.course
    in_order = Lesson.objects.filter(module__course=owner).only("title", "module")
    lessons = [None, *in_order.order_by("module__order", "module", "order", "pk"), None]
    previous, _, following = lessons[lessons.index(found) - 1 :][:3]
    context = {"lesson": found, "course": owner, "previous": previous, "next": following}
    return render(request, "school/lesson.html", context)


@login_required
def take_test(request: HttpRequest, pk: int) -> HttpResponse:
    test = get_object_or_404(TESTS, pk=pk)
    form = AttemptForm(test, request.POST if request.method == "POST" else None)
    owner = test.get_course()
    enrolled = _is_enrolled(request, owner)
    if enrolled and form.is_bound:
        is_complete = form.is_valid() and form.questions and not form.has_test_changed
        if earlier := form.earlier_attempt(request.user):
            return redirect(earlier)
        if is_complete:
            return redirect(form.save(request.user))
    context = {
        "test": test,
        "course": owner,
        "enrolled": enrolled,
        "form": form,
        "attempts": _attempts(request).filter(test=test),
    }
    return render(request, "school/test.html", context)


@login_required
def attempt(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(_attempts(request).prefetch_related("answers__question"), pk=pk)
    context = {"attempt": found, "course": found.test.get_course()}
    return render(request, "school/attempt.html", context)


@login_required
def results(request: HttpRequest) -> HttpResponse:
    return render(request, "school/results.html", {"attempts": _attempts(request)})


def media(request: HttpRequest, path: str) -> HttpResponseBase:
    """Lessons' pictures. On a real site, the web server or the storage serves them."""
    return serve(request, path, str(settings.MEDIA_ROOT))


def _attempts(request: HttpRequest) -> QuerySet[Attempt]:
    places = ("test__course", "test__module__course", "test__lesson__module__course")
    own = Attempt.objects.filter(learner_id=request.user.pk, test__in=TESTS)
    return own.select_related(*places)


def _is_enrolled(request: HttpRequest, course: Course) -> bool:
    user = request.user
    return user.is_authenticated and course.enrolments.filter(learner=user).exists()
