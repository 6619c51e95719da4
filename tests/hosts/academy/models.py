"""A site for many schools: UUID keys, a thread-local tenant manager, owners with colleagues, status
choices, and a visibility that defaults to published."""

import threading
import uuid
from contextlib import contextmanager

from django.conf import settings
from django.db import models

_current = threading.local()


@contextmanager
def activate(organisation):
    previous, _current.organisation = getattr(_current, "organisation", None), organisation
    try:
        yield
    finally:
        _current.organisation = previous


class TenantManager(models.Manager):
    # Sites differ in what they do outside a request: "raise", "nothing", "null" or "everything".
    when_unset = "raise"

    def get_queryset(self):
        rows, organisation = super().get_queryset(), getattr(_current, "organisation", None)
        if organisation is not None or self.when_unset == "null":
            return rows.filter(organisation=organisation)
        if self.when_unset == "raise":
            raise RuntimeError("No organisation is active.")
        return rows.none() if self.when_unset == "nothing" else rows


class Organisation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100)

    def __str__(self):
        return self.name


class Tenanted(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="+")

    objects = TenantManager()
    everywhere = models.Manager()  # noqa: DJ012

    class Meta:
        abstract = True

    def __str__(self):
        return str(self.pk)


class Course(Tenanted):
    class Status(models.TextChoices):
        DRAFT = "D", "Draft"
        REVIEW = "R", "In review"
        PUBLISHED = "P", "Published"

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    editors = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    name = models.CharField(max_length=80)
    slug = models.SlugField()
    status = models.CharField(max_length=1, choices=Status, default=Status.PUBLISHED)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organisation", "slug"], name="academy_course_slug")
        ]


class Chapter(Tenanted):
    course = models.ForeignKey(Course, models.CASCADE)
    name = models.CharField(max_length=80)
    position = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "position"], name="academy_chapter_position")
        ]


class Page(Tenanted):
    chapter = models.ForeignKey(Chapter, models.CASCADE)
    name = models.CharField(max_length=80)
    html = models.TextField()
    position = models.PositiveIntegerField(default=0)


class Exam(Tenanted):
    chapter = models.OneToOneField(Chapter, models.CASCADE)
    name = models.CharField(max_length=80)
    visibility = models.CharField(
        max_length=10, choices=[("public", "Everyone"), ("staff", "Staff only")], default="public"
    )
    questions = models.ManyToManyField("Question", through="ExamQuestion")


class Question(Tenanted):
    stem = models.TextField()
    kind = models.IntegerField(choices=[(1, "Single choice"), (2, "Multiple answers"), (3, "Text")])


class ExamQuestion(Tenanted):
    exam = models.ForeignKey(Exam, models.CASCADE)
    question = models.ForeignKey(Question, models.CASCADE)
    position = models.PositiveIntegerField()
    points = models.PositiveIntegerField(default=1)


class Alternative(Tenanted):
    question = models.ForeignKey(Question, models.CASCADE)
    label = models.CharField(max_length=200)
    is_right = models.BooleanField()
    position = models.PositiveIntegerField(default=0)


class Response(Tenanted):
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    alternative = models.ForeignKey(Alternative, models.CASCADE)


def tenant_context(scope):
    return activate(scope.tenant)


def editable_courses(scope):
    mine = models.Q(author=scope.user) | models.Q(editors=scope.user)
    return Course.everywhere.filter(mine, organisation=scope.tenant).distinct()


def every_course(scope):
    return Course.everywhere.all()
