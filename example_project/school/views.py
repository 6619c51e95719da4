"""What learners see: published courses, and nothing else."""

from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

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
    return render(request, "school/lesson.html", {"lesson": found, "course": found.module.course})


@login_required
def take_test(request: HttpRequest, pk: int) -> HttpResponse:
    test = get_object_or_404(TESTS, pk=pk)
    form = AttemptForm(test, request.POST if request.method == "POST" else None)
    owner = test.get_course()
    enrolled = _is_enrolled(request, owner)
    if enrolled and form.questions and form.is_valid():
        return redirect(form.save(request.user))
    context = {"test": test, "course": owner, "enrolled": enrolled, "form": form}
    return render(request, "school/test.html", context)


@login_required
def attempt(request: HttpRequest, pk: int) -> HttpResponse:
    attempts = Attempt.objects.prefetch_related("answers__question")
    found = get_object_or_404(attempts, pk=pk, learner=request.user, test__in=TESTS)
    context = {"attempt": found, "course": found.test.get_course()}
    return render(request, "school/attempt.html", context)


def _is_enrolled(request: HttpRequest, course: Course) -> bool:
    user = request.user
    return user.is_authenticated and course.enrolments.filter(learner=user).exists()
