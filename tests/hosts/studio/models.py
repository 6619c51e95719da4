"""UUID keys behind a generic foreign key: lessons and quizzes are both blocks of a section, and
have no owner or flag of their own."""

import uuid

from django.conf import settings
from django.contrib.contenttypes.fields import GenericForeignKey, GenericRelation
from django.db import models
from django.db.models.functions import Lower


class Keyed(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)

    class Meta:
        abstract = True

    def __str__(self):
        return str(self.pk)


class Course(Keyed):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    title = models.CharField(max_length=30)
    state = models.IntegerField(choices=[(0, "Draft"), (1, "Live")], default=1)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("title"), name="studio_course_title")]


class Section(Keyed):
    course = models.ForeignKey(Course, models.CASCADE)
    title = models.CharField(max_length=30)

    class Meta:
        order_with_respect_to = "course"


class Block(Keyed):
    section = models.ForeignKey(Section, models.CASCADE)
    title = models.CharField(max_length=40)
    order = models.IntegerField(blank=True)
    content_type = models.ForeignKey("contenttypes.ContentType", models.CASCADE, related_name="+")
    object_id = models.CharField(max_length=40)
    target = GenericForeignKey()


class Article(Keyed):
    body = models.TextField()
    blocks = GenericRelation(Block)

    def __str__(self):
        return self.body


class Quiz(Keyed):
    title = models.CharField(max_length=20)
    blocks = GenericRelation(Block)


class Question(Keyed):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()
    number = models.IntegerField()

    class Meta:
        unique_together = [("quiz", "number")]


class Choice(Keyed):
    question = models.ForeignKey(Question, models.CASCADE)
    text = models.TextField()
    is_correct = models.BooleanField()
    rank = models.FloatField()


class Pick(Keyed):
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    choice = models.ForeignKey(Choice, models.CASCADE)
