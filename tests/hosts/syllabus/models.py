"""Keys that are slugs, a tenant in a plain column, modules that courses share, and lessons and
quizzes that are rows of one table, with one run of slugs and positions."""

from django.conf import settings
from django.db import models


class Printed(models.Model):
    class Meta:
        abstract = True

    def __str__(self):
        return f"{type(self).__name__} {self.pk}"


class Course(Printed):
    slug = models.SlugField(primary_key=True)
    tenant_id = models.CharField(max_length=40)
    title = models.CharField(max_length=50)
    is_published = models.BooleanField(default=True)
    modules = models.ManyToManyField("Module")


class Module(Printed):
    title = models.CharField(max_length=50)
    code = models.SlugField(unique=True, editable=False)


class Activity(Printed):
    module = models.ForeignKey(Module, models.CASCADE, to_field="code")
    title = models.CharField(max_length=50)
    slug = models.SlugField(unique=True)
    position = models.PositiveIntegerField()
    visibility = models.CharField(
        max_length=10, default="published", choices=[("hidden", "No"), ("published", "Yes")]
    )

    class Meta:
        unique_together = [("module", "position")]


class Lesson(Activity):
    body = models.TextField()


class Quiz(Activity):
    questions = models.ManyToManyField("Question")


class Question(Printed):
    text = models.TextField()


class ChoiceQuestion(Question):
    shuffle = models.BooleanField(default=False)


class Option(Printed):
    question = models.ForeignKey(ChoiceQuestion, models.CASCADE)
    text = models.TextField()
    correct = models.BooleanField(default=False)


class Result(Printed):
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    quiz = models.ForeignKey(Quiz, models.CASCADE)
