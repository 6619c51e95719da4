# ruff: noqa: DJ008
"""Options in columns, each beside a boolean that says whether it is right."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()
    option1 = models.CharField(max_length=200)
    option1_correct = models.BooleanField(default=False)
    option2 = models.CharField(max_length=200)
    option2_correct = models.BooleanField(default=False)
    option3 = models.CharField(max_length=200, blank=True)
    option3_correct = models.BooleanField(default=False)
    option4 = models.CharField(max_length=200, blank=True)
    option4_correct = models.BooleanField(default=False)
