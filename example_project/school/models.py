"""Ordinary models: nothing here knows about teachers-aid."""

from __future__ import annotations

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse


class Titled(models.Model):
    title = models.CharField(max_length=200)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title


class Course(Titled):
    slug = models.SlugField(unique=True)
    summary = models.TextField(blank=True)
    is_published = models.BooleanField(default=False)

    class Meta:
        ordering = ["title"]

    def get_absolute_url(self) -> str:
        return reverse("school:course", args=[self.slug])


class Curriculum(Titled):
    summary = models.TextField(blank=True)
    is_published = models.BooleanField(default=False)
    courses = models.ManyToManyField(Course, through="CurriculumCourse", related_name="curricula")

    class Meta:
        ordering = ["title"]
        verbose_name_plural = "curricula"


class CurriculumCourse(models.Model):
    curriculum = models.ForeignKey(Curriculum, models.CASCADE, related_name="entries")
    course = models.ForeignKey(Course, models.CASCADE, related_name="entries")
    order = models.PositiveIntegerField(default=0)
    required = models.BooleanField(default=True)

    class Meta:
        ordering = ["order", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["curriculum", "course"], name="course_listed_once")
        ]

    def __str__(self) -> str:
        return f"{self.course} in {self.curriculum}"


class Module(Titled):
    course = models.ForeignKey(Course, models.CASCADE, related_name="modules")
    order = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["order", "pk"]


class Lesson(Titled):
    module = models.ForeignKey(Module, models.CASCADE, related_name="lessons")
    body = models.TextField(blank=True, help_text="Markdown")
    order = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["order", "pk"]

    def get_absolute_url(self) -> str:
        return reverse("school:lesson", args=[self.pk])


class Test(Titled):
    course = models.ForeignKey(Course, models.CASCADE, null=True, blank=True, related_name="tests")
    module = models.ForeignKey(Module, models.CASCADE, null=True, blank=True, related_name="tests")
    lesson = models.ForeignKey(Lesson, models.CASCADE, null=True, blank=True, related_name="tests")
    pass_mark = models.PositiveSmallIntegerField(
        default=70, validators=[MaxValueValidator(100)], help_text="Per cent"
    )

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(course__isnull=False, module=None, lesson=None)
                | Q(course=None, module__isnull=False, lesson=None)
                | Q(course=None, module=None, lesson__isnull=False),
                name="test_has_one_place",
                violation_error_message="A test belongs to one course, one module or one lesson.",
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("school:test", args=[self.pk])

    def get_course(self) -> Course:
        module = self.lesson.module if self.lesson else self.module
        course = module.course if module else self.course
        assert course
        return course


class Question(models.Model):
    class Type(models.TextChoices):
        MULTIPLE_CHOICE = "multiple_choice"
        MULTIPLE_SELECT = "multiple_select"
        TRUE_FALSE = "true_false"
        SHORT_ANSWER = "short_answer"

    # Empty once the question is retired: it leaves its test, and learners' answers stay.
    test = models.ForeignKey(Test, models.CASCADE, null=True, blank=True, related_name="questions")
    prompt = models.TextField()
    type = models.CharField(max_length=20, choices=Type, default=Type.MULTIPLE_CHOICE)
    explanation = models.TextField(blank=True)
    order = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["order", "pk"]

    def __str__(self) -> str:
        return self.prompt


class Option(models.Model):
    """For a short answer, each option is an accepted answer."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="options")
    text = models.TextField()
    is_correct = models.BooleanField(default=False)
    feedback = models.TextField(blank=True, help_text="Shown to a learner who chose this option")
    order = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["order", "pk"]

    def __str__(self) -> str:
        return self.text


class Enrolment(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="enrolments")
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="enrolments")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "learner"], name="enrolled_once")]

    def __str__(self) -> str:
        return f"{self.learner} in {self.course}"


class Attempt(models.Model):
    test = models.ForeignKey(Test, models.PROTECT, related_name="attempts")
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attempts")
    score = models.PositiveSmallIntegerField(default=0, help_text="Per cent")
    passed = models.BooleanField(default=False)
    # One opening of the test.
    sitting = models.UUIDField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["test", "learner", "sitting"], name="handed_in_once")
        ]

    def __str__(self) -> str:
        return f"Attempt {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("school:attempt", args=[self.pk])


class Answer(models.Model):
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="answers")
    question = models.ForeignKey(Question, models.PROTECT, related_name="answers")
    # What the learner typed, or the words of the options that they chose.
    text = models.TextField(blank=True)
    is_correct = models.BooleanField(default=False)
    # That of the chosen options, as it read then.
    feedback = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Answer {self.pk}"
