# ruff: noqa: DJ008
"""The right answer in one column, and the wrong ones in others."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()
    correct_answer = models.CharField(max_length=200)
    wrong_answer1 = models.CharField(max_length=200)
    wrong_answer2 = models.CharField(max_length=200, blank=True)
    wrong_answer3 = models.CharField(max_length=200, blank=True)
