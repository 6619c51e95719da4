# ruff: noqa: DJ008
"""Options in rows, with a boolean that marks the wrong ones."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()


class Choice(models.Model):
    question = models.ForeignKey(Question, models.CASCADE)
    text = models.CharField(max_length=200)
    is_incorrect = models.BooleanField(default=False)


class Response(models.Model):
    choice = models.ForeignKey(Choice, models.CASCADE)
