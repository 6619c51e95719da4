# ruff: noqa: DJ008
"""Two to four options in columns, and a key that is a letter."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)
    pass_mark = models.PositiveSmallIntegerField(default=50)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE, null=True, blank=True)
    order = models.PositiveIntegerField(default=0)
    text = models.TextField()
    option_a = models.CharField(max_length=200)
    option_b = models.CharField(max_length=200)
    option_c = models.CharField(max_length=200, blank=True)
    option_d = models.CharField(max_length=200, blank=True, null=True)  # noqa: DJ001
    correct_option = models.CharField(max_length=1, choices=[(c, c.upper()) for c in "abcd"])


class Response(models.Model):
    question = models.ForeignKey(Question, models.CASCADE)
    chosen = models.CharField(max_length=1)
