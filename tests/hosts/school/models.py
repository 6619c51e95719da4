"""The plain host: every entity, with the usual names."""

from django.conf import settings
from django.db import models


class Titled(models.Model):
    title = models.CharField(max_length=120)

    class Meta:
        abstract = True

    def __str__(self):
        return self.title


class Course(Titled):
    slug = models.SlugField(unique=True)
    summary = models.TextField(blank=True)
    level = models.CharField(
        max_length=10, choices=[("basic", "Basic"), ("advanced", "Advanced")], default="basic"
    )
    is_published = models.BooleanField(default=True)
    enrolment_key = models.CharField(max_length=20, blank=True)
    students = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")


class Curriculum(Titled):
    is_published = models.BooleanField(default=False)
    courses = models.ManyToManyField(Course, through="CurriculumCourse", related_name="curricula")


class CurriculumCourse(models.Model):
    curriculum = models.ForeignKey(Curriculum, models.CASCADE)
    course = models.ForeignKey(Course, models.CASCADE)
    order = models.PositiveIntegerField(default=0)
    required = models.BooleanField(default=True)

    class Meta:
        unique_together = [("curriculum", "course")]

    def __str__(self):
        return f"{self.course} in {self.curriculum}"


class Module(Titled):
    course = models.ForeignKey(Course, models.CASCADE, related_name="modules")
    order = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["order", "pk"]


class Lesson(Titled):
    module = models.ForeignKey(Module, models.CASCADE, related_name="lessons")
    body = models.TextField(blank=True)
    order = models.PositiveIntegerField()

    class Meta:
        ordering = ["order"]
        unique_together = [("module", "order")]


class Test(Titled):
    __test__ = False

    course = models.ForeignKey(Course, models.CASCADE, null=True, blank=True, related_name="tests")
    module = models.ForeignKey(Module, models.CASCADE, null=True, blank=True, related_name="tests")
    lesson = models.ForeignKey(Lesson, models.CASCADE, null=True, blank=True, related_name="tests")
    pass_mark = models.PositiveIntegerField(default=70)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(pass_mark__lte=100), name="school_pass_mark")
        ]


class Question(models.Model):
    TYPES = ("multiple_choice", "multiple_select", "true_false", "short_answer")

    test = models.ForeignKey(Test, models.CASCADE, related_name="questions")
    prompt = models.TextField()
    type = models.CharField(max_length=20, choices=[(t, t) for t in TYPES], default=TYPES[0])
    explanation = models.TextField(blank=True)
    order = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["order", "pk"]

    def __str__(self):
        return self.prompt


class Option(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="options")
    text = models.CharField(max_length=500)
    is_correct = models.BooleanField(default=False)
    order = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["order", "pk"]

    def __str__(self):
        return self.text


class Attempt(models.Model):
    """A learner's record, and so outside ENTITIES."""

    test = models.ForeignKey(Test, models.CASCADE, related_name="attempts")
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self):
        return f"Attempt {self.pk}"


class Answer(models.Model):
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="answers")
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    option = models.ForeignKey(Option, models.SET_NULL, null=True, blank=True)
    text = models.TextField(blank=True)

    def __str__(self):
        return f"Answer {self.pk}"
