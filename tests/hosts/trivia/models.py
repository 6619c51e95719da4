# ruff: noqa: DJ008
"""The right answer in a column, and a list of the wrong ones."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()
    correct_answer = models.CharField(max_length=200)
    incorrect_answers = models.JSONField(default=list)
    explanation = models.TextField(blank=True)
